package corpus

import (
	"github.com/agnivade/levenshtein"

	"github.com/clgap/clgap/kernels/internal/parallel"
)

func init() { register("levenshtein", kernel{reference: levenshteinDistances}) }

// levenshteinDistances needs ASCII letters, since the library compares runes.
func levenshteinDistances(v *view) {
	letters, lengths := input[uint8](v, "letters"), input[uint32](v, "lengths")
	query, distances := string(input[uint8](v, "query")), output[uint32](v, "distances")
	parallel.For(len(distances), func(item int) {
		word := make([]byte, lengths[item])
		for j := range word {
			word[j] = letters[j*len(distances)+item]
		}
		distances[item] = uint32(levenshtein.ComputeDistance(query, string(word)))
	})
}
