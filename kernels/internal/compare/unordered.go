package compare

import (
	"cmp"
	"slices"

	"github.com/clgap/clgap/internal/spec"
)

// searchWindow is how far from its sorted place an element's match is sought.
const searchWindow = 256

// alignElements reorders the elements of d and got, so that matching elements have the same index.
func alignElements(d *spec.Data, got []byte) (*spec.Data, []byte) {
	gots, wants := sorted(d.Type, got), sorted(d.Type, d.Want)
	lined := *d
	lined.Want = slices.Concat(wants...)
	// Rounding can swap elements whose first floats nearly tie, and whose later ones differ.
	if len(d.Type.Components) > 1 {
		lanes := lanesOf(&lined)
		for i, want := range wants {
			window := gots[i:min(len(gots), i+searchWindow)]
			if j := slices.IndexFunc(window, func(g []byte) bool { return matches(d.Type, g, want, lanes) }); j > 0 {
				window[0], window[j] = window[j], window[0]
			}
		}
	}
	return &lined, slices.Concat(gots...)
}

// sorted returns the elements of data in order: by their integers, which are exact, and then by their floats.
func sorted(t spec.Type, data []byte) [][]byte {
	var integers, floats []spec.Component
	for _, c := range t.Components {
		if c.Scalar.IsFloat() {
			floats = append(floats, c)
		} else {
			integers = append(integers, c)
		}
	}
	return slices.SortedFunc(slices.Chunk(data, t.Size), func(a, b []byte) int {
		for _, c := range integers {
			if order := cmp.Compare(c.Scalar.Load(a[c.Offset:]), c.Scalar.Load(b[c.Offset:])); order != 0 {
				return order
			}
		}
		for _, c := range floats {
			x, y := c.Scalar.Load(a[c.Offset:]), c.Scalar.Load(b[c.Offset:])
			if order := cmp.Compare(c.Scalar.Float(x), c.Scalar.Float(y)); order != 0 {
				return order
			} else if c.Scalar.Float(x) == 0 && x != y && len(t.Components) == 1 { // the two zeros
				return cmp.Compare(y, x)
			}
		}
		return 0
	})
}

func matches(t spec.Type, got, want []byte, lanes []func() *lane) bool {
	var trial comparison // whose errors count for nothing
	for i, c := range t.Components {
		s := c.Scalar
		g, w := s.Load(got[c.Offset:]), s.Load(want[c.Offset:])
		if g != w && (!s.IsFloat() || !trial.near(s, g, w, 0, lanes[i]())) {
			return false
		}
	}
	return true
}
