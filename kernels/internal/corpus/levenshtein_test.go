package corpus

import (
	"slices"
	"testing"
)

func TestLevenshteinFromKitten(t *testing.T) {
	words := []string{"sitting", "kitten", "", "mitten", "kit"}
	letters, lengths := make([]byte, 7*len(words)), make([]uint32, len(words))
	for i, word := range words {
		lengths[i] = uint32(len(word))
		for j, letter := range []byte(word) {
			letters[j*len(words)+i] = letter
		}
	}
	r := newTrial("levenshtein").out("distances", "uint", len(words)).
		in("letters", "uchar", letters).in("lengths", "uint", lengths).in("query", "uchar", []byte("kitten"))
	if got, want := answer[uint32](t, r, "distances"), []uint32{3, 0, 6, 1, 3}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
