package corpus

import (
	"crypto/sha3"
	"encoding/binary"

	"github.com/clgap/clgap/kernels/internal/parallel"
)

func init() { register("keccak", kernel{reference: keccak}) }

func keccak(v *view) {
	seed, links, digests := input[uint64](v, "seed"), scalar[uint32](v, "links"), output[uint64](v, "digests")
	parallel.For(len(digests)/4, func(item int) {
		var digest [32]byte
		for i, lane := range [4]uint64{seed[0] + uint64(item), seed[1], seed[2], seed[3]} {
			binary.LittleEndian.PutUint64(digest[8*i:], lane)
		}
		for range links {
			digest = sha3.Sum256(digest[:])
		}
		for i := range 4 {
			digests[4*item+i] = binary.LittleEndian.Uint64(digest[8*i:])
		}
	})
}
