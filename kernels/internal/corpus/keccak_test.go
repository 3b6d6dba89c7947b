package corpus

import (
	"encoding/hex"
	"math"
	"testing"
)

func TestKeccakHashesZerosTwice(t *testing.T) {
	const want = "3ffcf92d9c820def681c81ab1dffa44c3166539addb445c7731921af69bce8c7" // from Python's hashlib
	r := newTrial("keccak").out("digests", "ulong4", 2).scalar("links", "uint", uint32(2)).
		in("seed", "ulong4", []uint64{math.MaxUint64, 0, 0, 0}) // zeros for the second work-item
	_, digest := encode("ulong", answer[uint64](t, r, "digests")[4:])
	if got := hex.EncodeToString(digest); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
