package corpus

import "testing"

// The values are those of FIPS 197, appendices A.1 and B.
func TestAesFollowsItsStandard(t *testing.T) {
	keys := [44]uint32{0x2b7e1516, 0x28aed2a6, 0xabf71588, 0x09cf4f3c}
	r := newTrial("aes").out("checksums", "uint", 2).scalar("per_item", "uint", uint32(1)).
		in("table", "uint", make([]uint32, 256)).in("round_keys", "uint4", keys).
		in("counter", "uint4", []uint32{0x3243f6a8, 0x885a308d, 0x313198a2, 0xe0370734 - 1})
	var want uint32
	for _, word := range []uint32{0x3925841d, 0x02dc09fb, 0xdc118597, 0x196a0b32} {
		want = want*31 + word
	}
	if got := answer[uint32](t, r, "checksums")[1]; got != want {
		t.Errorf("got the checksum %#x, want %#x", got, want)
	}

	device := &view{data: r.data}
	if got := input[uint32](device, "round_keys")[43]; got != 0xb6630ca6 {
		t.Errorf("the expanded key ends in %#x", got)
	}
	if table := input[uint32](device, "table"); table[0] != 0xc66363a5 || table[0x53] != 0xc1eded2c {
		t.Errorf("the table has %#x for 0x00 and %#x for 0x53", table[0], table[0x53])
	}
}
