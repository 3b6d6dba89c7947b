package corpus

import (
	"crypto/aes"
	"encoding/binary"
	"math/bits"

	"github.com/clgap/clgap/kernels/internal/parallel"
)

func init() { register("aes", kernel{inputs: aesTables, reference: aesChecksums}) }

// aesTables writes the T-table, and expands the key that is the first four
// words of round_keys. The reference uses neither result.
func aesTables(v *view) {
	box := aesSBox()
	table := input[uint32](v, "table")
	for i, s := range box {
		table[i] = binary.BigEndian.Uint32([]byte{aesDouble(s), s, s, aesDouble(s) ^ s})
	}
	w, roundConstant := input[uint32](v, "round_keys"), byte(1)
	for i := 4; i < len(w); i++ {
		word := w[i-1]
		if i%4 == 0 {
			b := binary.BigEndian.AppendUint32(nil, word)
			word = binary.BigEndian.Uint32([]byte{box[b[1]] ^ roundConstant, box[b[2]], box[b[3]], box[b[0]]})
			roundConstant = aesDouble(roundConstant)
		}
		w[i] = w[i-4] ^ word
	}
}

// aesDouble multiplies by 2 in the field of FIPS 197.
func aesDouble(b byte) byte { return b<<1 ^ (b>>7)*0x1b }

// aesSBox inverts each byte in the field, which 3 generates, and applies the affine map.
func aesSBox() (box [256]byte) {
	powers := [256]byte{1}
	for i := range 255 {
		powers[i+1] = aesDouble(powers[i]) ^ powers[i]
	}
	box[0] = 0x63
	for i, b := range powers {
		box[b] = 0x63
		for turn := range 5 {
			box[b] ^= bits.RotateLeft8(powers[255-i], turn)
		}
	}
	return box
}

func aesChecksums(v *view) {
	keys, counter := input[uint32](v, "round_keys"), input[uint32](v, "counter")
	perItem, checksums := scalar[uint32](v, "per_item"), output[uint32](v, "checksums")
	var key, first [aes.BlockSize]byte
	for i := range 4 {
		binary.BigEndian.PutUint32(key[4*i:], keys[i])
		binary.BigEndian.PutUint32(first[4*i:], counter[i])
	}
	cipher, err := aes.NewCipher(key[:])
	if err != nil {
		panic(disagree("%v", err))
	}
	parallel.For(len(checksums), func(item int) {
		var block [aes.BlockSize]byte
		var checksum uint32
		for n := range perItem {
			block = first
			binary.BigEndian.PutUint32(block[12:], counter[3]+uint32(item)*perItem+n)
			cipher.Encrypt(block[:], block[:])
			for at := 0; at < len(block); at += 4 {
				checksum = checksum*31 + binary.BigEndian.Uint32(block[at:])
			}
		}
		checksums[item] = checksum
	})
}
