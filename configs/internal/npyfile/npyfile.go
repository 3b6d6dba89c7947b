// Package npyfile reads NumPy's .npy files into device memory's layout.
package npyfile

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"codeberg.org/sbinet/npyio/npy"

	"github.com/clgap/clgap/internal/spec"
)

var errFormat = errors.New("is not a .npy file; write it with numpy.save")

// Decode returns the array in file as elements of t. Its shape is ignored: the
// numbers are t's components, flat. Errors read on from the file's name.
func Decode(file []byte, t spec.Type) ([]byte, error) {
	header, body, err := split(file)
	if err != nil {
		return nil, err
	}
	scalar := t.Components[0].Scalar
	width, lanes := scalar.Size(), len(t.Components)
	descr := strings.Trim(header.Descr.Type, `'"`)
	if code, name := dtype(scalar); strings.TrimLeft(descr, "<>|=") != code {
		return nil, fmt.Errorf("has dtype %s, but %s needs %s; save it with astype(%q), or change the buffer's type", descr, t.Name, name, name)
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
		return nil, errors.New(`is in Fortran order; save a.ravel("C") for rows first, or a.ravel("F") for columns first`)
	case size.Cmp(big.NewInt(int64(len(body)))) != 0:
		return nil, fmt.Errorf("has %d bytes of data where its shape needs %v; write it again", len(body), size)
	case n == 0 || n%lanes != 0:
		return nil, fmt.Errorf("holds %d numbers; give %d for each %s, and at least one element", n, lanes, t.Name)
	}
	bigEndian := strings.HasPrefix(descr, ">")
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
	rest := bytes.NewBuffer(file)
	reader, err := npy.NewReader(rest)
	if err != nil {
		return header, nil, errFormat
	}
	return reader.Header, rest.Bytes(), nil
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
