package compare

import (
	"math"
	"sync"

	"github.com/clgap/clgap/internal/spec"
)

// A precision holds the constants of the default tolerance for one floating-point type.
type precision struct {
	rel       float64 // of a value
	relChange float64 // of the change of an inout value
	epsilon   float64 // the largest relative step between two values
	smallest  float64 // the smallest normal value; a device may flush anything below it to zero
}

var precisions = map[spec.Scalar]precision{
	spec.Half:   {1e-2, 1e-1, 0x1p-10, 0x1p-14},
	spec.BFloat: {4e-2, 2e-1, 0x1p-7, 0x1p-126},
	spec.Float:  {1e-4, 1e-2, 0x1p-23, 0x1p-126},
	spec.Double: {1e-10, 1e-5, 0x1p-52, 0x1p-1022},
}

// So many roundings of an inout value are forgiven however small its change is, and so many at
// most. A long sum needs more than the fewest, and gets them up to a quarter of its change.
const fewestRoundings, mostRoundings = 8, 64

// A lane is one component of a buffer's type, with the tolerance for it.
type lane struct {
	spec.Tolerance
	precision
	values, changes scales
	// byChange says that the buffer's first content is what the kernel updates.
	byChange bool
}

// lanesOf returns a function for each lane of d, which studies that lane only when it is first asked for.
func lanesOf(d *spec.Data) (lanes []func() *lane) {
	for _, c := range d.Type.Components {
		lanes = append(lanes, sync.OnceValue(func() *lane { return newLane(d, c) }))
	}
	return lanes
}

func newLane(d *spec.Data, c spec.Component) *lane {
	l := &lane{Tolerance: d.Check, precision: precisions[c.Scalar]}
	at := func(data []byte, element int) float64 {
		return c.Scalar.Float(c.Scalar.Load(data[element*d.Type.Size+c.Offset:]))
	}
	l.values = scalesOf(d.Count, l.epsilon, func(e int) float64 { return at(d.Want, e) })
	if l.byChange = l.Default && !l.Unordered && d.Access == spec.InOut && d.Initial != nil; l.byChange {
		l.changes = scalesOf(d.Count, l.epsilon, func(e int) float64 { return at(d.Want, e) - at(d.Initial, e) })
	}
	return l
}

// allowed returns the largest error that passes for want. typical is the scale of the
// values like it, which forgives cancellation in a reordered sum.
func (l *lane) allowed(want, typical, initial float64) float64 {
	size := math.Abs(want)
	if !l.Default {
		return l.Abs + l.Rel*size
	}
	most := l.rel*size + l.rel*typical
	if change := math.Abs(want - initial); l.byChange && isFinite(change) {
		rounding := l.epsilon * max(size, math.Abs(initial))
		change += l.changes.of(change)
		most = min(most, l.relChange*change+min(max(change/4, fewestRoundings*rounding), mostRoundings*rounding))
	}
	return max(most, l.smallest)
}
