package corpus

import (
	"math/big"
	"slices"
	"testing"
)

func TestModmul256MultipliesInMontgomerysForm(t *testing.T) {
	modulus, _ := new(big.Int).SetString(modmul256Modulus, 16)
	form := func(numbers ...int64) []uint32 {
		limbs := make([]uint32, 8*len(numbers))
		for i, n := range numbers {
			x := big.NewInt(n)
			x.Mod(x.Lsh(x, 256), modulus)
			for at := i; at < len(limbs); at += len(numbers) {
				limbs[at] = uint32(x.Uint64())
				x.Rsh(x, 32)
			}
		}
		return limbs
	}
	// The chains are 2, -3, -6, 18, -108 and -3, 2, -6, -12, 72.
	r := newTrial("modmul256").out("ends", "uint", 16).in("starts", "uint", form(2, -3)).
		scalar("links", "uint", uint32(3))
	if got, want := answer[uint32](t, r, "ends"), form(-108, 72); !slices.Equal(got, want) {
		t.Errorf("got %x, want %x", got, want)
	}
}
