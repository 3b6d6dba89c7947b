package corpus

import "testing"

// The block is that of RFC 8439, section 2.3.2, whose counter is 1.
func TestChacha20MakesTheBlockOfItsRFC(t *testing.T) {
	key := make([]byte, 32)
	for i := range key {
		key[i] = byte(i)
	}
	var want uint32
	for _, word := range []uint32{
		0xe4e7f110, 0x15593bd1, 0x1fdd0f50, 0xc47120a3, 0xc7f4d1c7, 0x0368c033, 0x9aaa2204, 0x4e6cd4c3,
		0x466482d2, 0x09aa9f07, 0x05d7c214, 0xa2028bd9, 0xd19c12b5, 0xb94e16de, 0xe883d0cb, 0x4e3c50a2,
	} {
		want = want*31 + word
	}
	r := newTrial("chacha20").out("checksums", "uint", 2).scalar("per_item", "uint", uint32(1)).
		in("key", "uint", key).in("nonce", "uint", []uint32{0x09000000, 0x4a000000, 0})
	if got := answer[uint32](t, r, "checksums")[1]; got != want {
		t.Errorf("got %#x, want %#x", got, want)
	}
}
