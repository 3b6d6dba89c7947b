package bench

import (
	"bytes"
	"fmt"

	"github.com/clgap/clgap/internal/spec"
)

// firstDifference returns the first offset at which a and b differ, or -1.
func firstDifference(a, b []byte) int {
	if bytes.Equal(a, b) {
		return -1
	}
	at := 0
	for a[at] == b[at] {
		at++
	}
	return at
}

// holdingPoison marks the components of got whose every byte is poison. It
// returns nil if there is none.
func holdingPoison(d *spec.Data, got []byte, poison byte) []bool {
	var held []bool
	pattern := bytes.Repeat([]byte{poison}, 8)
	shortest := len(pattern)
	for _, c := range d.Type.Components {
		shortest = min(shortest, c.Scalar.Size())
	}
	perElement := len(d.Type.Components)
	for element := 0; element < d.Count; element++ {
		next := bytes.Index(got[element*d.Type.Size:], pattern[:shortest])
		if next < 0 {
			break
		}
		element += next / d.Type.Size
		for n, c := range d.Type.Components {
			if bytes.HasPrefix(got[element*d.Type.Size+c.Offset:], pattern[:c.Scalar.Size()]) {
				if held == nil {
					held = make([]bool, d.Count*perElement)
				}
				held[element*perElement+n] = true
			}
		}
	}
	return held
}

// componentName writes the n-th component of a buffer as the kernel would.
func componentName(d *spec.Data, n int) string {
	perElement := len(d.Type.Components)
	return fmt.Sprintf("%s[%d]%s", d.Name, n/perElement, d.Type.Components[n%perElement].Name)
}

// describeChange names the input component that holds the byte at offset, with
// its old and new value.
func describeChange(d *spec.Data, offset int, got []byte) string {
	element := offset / d.Type.Size
	for i := range d.Type.Components {
		n := element*len(d.Type.Components) + i
		if s, at := d.Type.At(n); at <= offset && offset < at+s.Size() {
			return fmt.Sprintf("%s, from %s to %s",
				componentName(d, n), s.Format(s.Load(d.Initial[at:])), s.Format(s.Load(got[at:])))
		}
	}
	return fmt.Sprintf("the padding of %s[%d]", d.Name, element)
}
