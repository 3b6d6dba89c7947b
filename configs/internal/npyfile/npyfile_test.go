package npyfile

import (
	"encoding/binary"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/spec"
)

func npyFile(version byte, descr, body string) string {
	header := "{'descr': " + descr + ", 'fortran_order': False, 'shape': (3,), }\n"
	length := binary.LittleEndian.AppendUint32(nil, uint32(len(header)))
	if version == 1 {
		length = length[:2]
	}
	return magic + string([]byte{version, 0}) + string(length) + header + body
}

func TestRead(t *testing.T) {
	const little, big, padded = "\x01\x00\x02\x00\x03\x00", "\x00\x01\x00\x02\x00\x03",
		"\x01\x00\x02\x00\x03\x00\x00\x00"
	short3, _ := spec.ParseType("short3")
	mixed := spec.Type{Name: "struct pair", Size: 8,
		Components: []spec.Component{{Scalar: spec.Short}, {Scalar: spec.Int, Offset: 4}}}
	for _, c := range []struct {
		name, file  string
		t           spec.Type
		want, fault string
	}{
		{"1.npy", npyFile(1, "'<i2'", little), short3, padded, ""},
		{"2.NPY", npyFile(2, "'>i2'", big), short3, padded, ""},
		{"3.bin", npyFile(3, "'<i2'", little), short3, padded, ""},
		{"4.npy", npyFile(4, "'<i2'", little), short3, "", "version 4"},
		{"long.npy", magic + "\x02\x00\xff\xff\xff\xff", short3, "", "not a .npy file"},
		{"cut.npy", magic, short3, "", "not a .npy file"},
		{"fields.npy", npyFile(1, "[('a', '<i2')]", little), short3, "", "structured dtype"},
		{"mixed.npy", npyFile(1, "'<i2'", little), mixed, "", "several types"},
		{"raw.npy", padded, short3, "", "not a .npy file"},
		{"x.dat", padded, short3, padded, ""},
		{"x", padded, mixed, padded, ""},
		{"floats.f32", "\xa4\x70\x9d\x3f\xcd\xcc\x4c\x3e", mixed, "\xa4\x70\x9d\x3f\xcd\xcc\x4c\x3e", ""},
		{"words.bin", "a phrase", short3, "a phrase", ""},
		{"x.bin", little, short3, "", "6 bytes, which is no multiple of the 8"},
		{"x.bin", "", short3, "", "is empty"},
		{"x.CSV", padded, short3, "", "is text"},
		{"x.dat", "1.5 2.5\n", short3, "", "is text"},
		{"x.dat", "\xff\xfe1\x00,\x002\x00", short3, "", "is text"},
		{"x.npz", padded, short3, "", "does not unpack"},
	} {
		got, err := Read(c.name, []byte(c.file), c.t)
		if string(got) != c.want || (err == nil) != (c.fault == "") ||
			err != nil && !strings.Contains(err.Error(), c.fault) {
			t.Errorf("%s %q: got %q, %v; want %q, %q", c.name, c.file, got, err, c.want, c.fault)
		}
	}
}
