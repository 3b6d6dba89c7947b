package compare

import (
	"bytes"
	"fmt"

	"github.com/clgap/clgap/internal/spec"
)

// mostly is the share of an output from which a check that any constant would pass is weak.
const mostly = 0.95

// Weakness tests the check of an output itself. It says which useless output would pass
// it, or very nearly, and what to do about that. It returns "" if it finds none.
func Weakness(d *spec.Data) string {
	if d.Want == nil || d.Count == 0 {
		return ""
	}
	some := sampleOf(d)
	values := some.Count * len(d.Type.Components)
	if d.Access == spec.InOut && Output(some, some.Initial).Count == 0 && Output(d, d.Initial).Count == 0 {
		return fmt.Sprintf("%s is left as it was, or within the tolerance of that, so a kernel that does nothing "+
			`would pass; give inputs that make the kernel change it, or set access = "in"`, d.Name)
	}
	if n := notFinite(some); 2*n > values {
		return fmt.Sprintf("%s of %s is NaN or infinite, so the check proves little; "+
			"give inputs that suit the kernel, with min and max or a file", share(n, values), d.Name)
	}
	// One element in the middle and one at each end: a value that most have is nearly always among them.
	constants := [][]byte{make([]byte, d.Type.Size)}
	if d.Count >= 4 {
		for _, e := range []int{0, some.Count / 2, some.Count - 1} {
			constants = append(constants, some.Want[e*d.Type.Size:][:d.Type.Size])
		}
	}
	for _, constant := range constants {
		if n := values - Output(some, bytes.Repeat(constant, some.Count)).Count; float64(n) >= mostly*float64(values) {
			return fmt.Sprintf("%s of %s has the same value, or is within the tolerance of it, so the check proves "+
				"little; give inputs that suit the kernel, or a tighter check", share(n, values), d.Name)
		}
	}
	return ""
}

// sampleOf returns a buffer of some of d's elements.
func sampleOf(d *spec.Data) *spec.Data {
	some := *d
	some.Want, some.Initial, some.Count = nil, nil, min(d.Count, probes)
	for _, e := range sample(d.Count) {
		some.Want = append(some.Want, d.Want[e*d.Type.Size:][:d.Type.Size]...)
		if d.Initial != nil {
			some.Initial = append(some.Initial, d.Initial[e*d.Type.Size:][:d.Type.Size]...)
		}
	}
	return &some
}

func notFinite(d *spec.Data) (n int) {
	for i := range d.Count * len(d.Type.Components) {
		if s, at := d.Type.At(i); s.IsFloat() && !isFinite(s.Float(s.Load(d.Want[at:]))) {
			n++
		}
	}
	return n
}

func share(n, of int) string {
	if n == of {
		return "every element"
	}
	return fmt.Sprintf("%d%%", 100*n/of)
}
