package corpus

import (
	"crypto/sha256"
	"encoding/binary"
	"math"

	"github.com/clgap/clgap/kernels/internal/parallel"
)

func init() { register("sha256d", kernel{reference: sha256d}) }

func sha256d(v *view) {
	words, perItem := input[uint32](v, "header"), scalar[uint32](v, "per_item")
	best, checksums := output[uint32](v, "best"), output[uint32](v, "checksums")
	parallel.For(len(checksums), func(item int) {
		var header [80]byte
		for i, word := range words {
			binary.LittleEndian.PutUint32(header[4*i:], word)
		}
		first := words[19] + uint32(item)*perItem
		least, winner, checksum := uint32(math.MaxUint32), first, uint32(0)
		for n := range perItem {
			binary.LittleEndian.PutUint32(header[76:], first+n)
			inner := sha256.Sum256(header[:])
			digest := sha256.Sum256(inner[:])
			for at := 0; at < len(digest); at += 4 {
				checksum = checksum*31 + binary.BigEndian.Uint32(digest[at:])
			}
			// Proof of work reads the digest as one little-endian number.
			if top := binary.LittleEndian.Uint32(digest[28:]); top < least {
				least, winner = top, first+n
			}
		}
		best[2*item], best[2*item+1], checksums[item] = least, winner, checksum
	})
}
