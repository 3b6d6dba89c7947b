package corpus

import (
	"encoding/binary"
	"math/big"

	"github.com/clgap/clgap/kernels/internal/parallel"
)

func init() { register("modmul256", kernel{reference: modmul256}) }

const modmul256Modulus = "fffffffffffffffffffffffffffffffebaaedce6af48a03bbfd25e8cd0364141"

// modmul256 converts out of Montgomery form, multiplies and reduces by plain division, and converts back.
func modmul256(v *view) {
	starts, links, ends := input[uint32](v, "starts"), scalar[uint32](v, "links"), output[uint32](v, "ends")
	modulus, _ := new(big.Int).SetString(modmul256Modulus, 16)
	radix := new(big.Int).Lsh(big.NewInt(1), 256)
	inverse := new(big.Int).ModInverse(radix, modulus)
	items := len(ends) / 8
	parallel.For(items, func(item int) {
		var digits [32]byte
		var product, quotient big.Int
		multiply := func(x, by *big.Int) *big.Int {
			quotient.QuoRem(product.Mul(x, by), modulus, x)
			return x
		}
		start := func(i int) *big.Int {
			for limb := range 8 {
				binary.BigEndian.PutUint32(digits[28-4*limb:], starts[limb*items+i])
			}
			return multiply(new(big.Int).SetBytes(digits[:]), inverse)
		}
		a, b := start(item), start(item^1)
		for range links {
			a, b = b, multiply(a, b)
		}
		multiply(b, radix).FillBytes(digits[:])
		for limb := range 8 {
			ends[limb*items+item] = binary.BigEndian.Uint32(digits[28-4*limb:])
		}
	})
}
