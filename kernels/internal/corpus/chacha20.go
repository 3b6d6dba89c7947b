package corpus

import (
	"encoding/binary"
	"slices"

	"golang.org/x/crypto/chacha20"

	"github.com/clgap/clgap/kernels/internal/parallel"
)

func init() { register("chacha20", kernel{reference: chacha20Checksums}) }

func chacha20Checksums(v *view) {
	var secret []byte
	for _, word := range slices.Concat(input[uint32](v, "key"), input[uint32](v, "nonce")) {
		secret = binary.LittleEndian.AppendUint32(secret, word)
	}
	fresh, err := chacha20.NewUnauthenticatedCipher(secret[:chacha20.KeySize], secret[chacha20.KeySize:])
	if err != nil {
		panic(disagree("%v", err))
	}
	perItem, checksums := scalar[uint32](v, "per_item"), output[uint32](v, "checksums")
	parallel.For(len(checksums), func(item int) {
		stream, checksum := *fresh, uint32(0)
		stream.SetCounter(uint32(item) * perItem)
		for range perItem {
			var block [64]byte
			stream.XORKeyStream(block[:], block[:])
			for at := 0; at < len(block); at += 4 {
				checksum = checksum*31 + binary.LittleEndian.Uint32(block[at:])
			}
		}
		checksums[item] = checksum
	})
}
