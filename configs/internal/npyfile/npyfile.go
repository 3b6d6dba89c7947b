// Package npyfile reads NumPy's .npy files, and raw ones, into device memory's layout.
package npyfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"codeberg.org/sbinet/npyio/npy"

	"github.com/clgap/clgap/internal/spec"
)

var errFormat = errors.New("is not a .npy file; write it with numpy.save")

const magic = "\x93NUMPY"

// Read returns the data in the file of that name as elements of t. A file
// without NumPy's magic is raw: little-endian, and laid out as on the device.
// The result may share file's memory. Errors read on from the file's name.
func Read(name string, file []byte, t spec.Type) ([]byte, error) {
	if !bytes.HasPrefix(file, []byte(magic)) {
		return decodeRaw(name, file, t)
	}
	return decode(file, t)
}

// decode reads a .npy file. Its shape is ignored: the numbers are t's components, flat.
func decode(file []byte, t spec.Type) ([]byte, error) {
	header, body, err := split(file)
	if err != nil {
		return nil, err
	}
	scalar := t.Components[0].Scalar
	if slices.ContainsFunc(t.Components, func(c spec.Component) bool { return c.Scalar != scalar }) {
		return nil, fmt.Errorf("is a .npy file, but %s has fields of several types; "+
			"write a raw file with tofile, from a dtype with align=True", t.Name)
	}
	width, lanes := scalar.Size(), len(t.Components)
	descr := strings.Trim(header.Descr.Type, `'"`)
	if strings.HasPrefix(header.Descr.Type, "[") {
		return nil, errors.New("has a structured dtype; write a raw file with tofile, from a dtype with align=True")
	}
	if code, name := dtype(scalar); strings.TrimLeft(descr, "<>|=") != code {
		return nil, fmt.Errorf("has dtype %s, but %s needs %s; save it with astype(%q), or change the buffer's type",
			descr, t.Name, name, name)
	}
	size, longAxes := big.NewInt(int64(width)), 0
	for _, extent := range header.Descr.Shape {
		size.Mul(size, big.NewInt(int64(extent)))
		if extent > 1 {
			longAxes++
		}
	}
	n := len(body) / width
	switch {
	case header.Descr.Fortran && longAxes > 1:
		return nil, errors.New(`is in Fortran order; ` +
			`save a.ravel("C") for rows first, or a.ravel("F") for columns first`)
	case size.Cmp(big.NewInt(int64(len(body)))) != 0:
		return nil, fmt.Errorf("has %d bytes of data where its shape needs %v; write it again", len(body), size)
	case n == 0 || n%lanes != 0:
		return nil, fmt.Errorf("holds %d numbers; give %d for each %s, and at least one element", n, lanes, t.Name)
	}
	bigEndian := strings.HasPrefix(descr, ">")
	if !bigEndian && t.Size == lanes*width {
		return body, nil
	}
	data := make([]byte, n/lanes*t.Size)
	for i := range n {
		_, offset := t.At(i)
		component := data[offset : offset+width]
		copy(component, body[i*width:])
		if bigEndian {
			slices.Reverse(component)
		}
	}
	return data, nil
}

// split parses the header only: npyio cannot decode float16.
func split(file []byte) (header npy.Header, body []byte, err error) {
	defer func() {
		if recover() != nil { // npyio slices a damaged header out of range
			err = errFormat
		}
	}()
	// Version 3 is version 2 with a header in UTF-8. npyio does not know it, and
	// allocates whatever length a header claims.
	const lengthAt = len(magic) + 2
	version, end := file[len(magic)], 0
	switch version {
	case 1:
		end = lengthAt + 2 + int(binary.LittleEndian.Uint16(file[lengthAt:]))
	case 2, 3:
		end = lengthAt + 4 + int(binary.LittleEndian.Uint32(file[lengthAt:]))
	default:
		return header, nil, fmt.Errorf("has .npy format version %d, and clgap reads 1 to 3; write it with numpy.save",
			version)
	}
	if end > min(len(file), 1<<16) {
		return header, nil, errFormat
	}
	head := bytes.Clone(file[:end])
	head[len(magic)] = min(version, 2)
	reader, err := npy.NewReader(bytes.NewReader(head))
	if err != nil {
		return header, nil, errFormat
	}
	return reader.Header, file[end:], nil
}

// dtype returns NumPy's code and name for s, such as "f4" and "float32".
func dtype(s spec.Scalar) (code, name string) {
	family := "uint"
	if s.IsFloat() {
		family = "float"
	} else if s.IsSigned() {
		family = "int"
	}
	return fmt.Sprint(family[:1], s.Size()), fmt.Sprint(family, 8*s.Size())
}
