package intercept

import (
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"sync/atomic"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite/result"
)

// A guard says which launches a winner serves. Zero allows any. shim.h has the same layout.
type guard struct {
	only                     geometry
	dimensions               uint64
	global, local, regrouped [3]uint64
	noOffset, smallIDs       uint64
	apart, aligned, pinned   uint64 // one bit for each argument
	values                   [spec.AssumedArgs]uint64
}

// Restrict keeps the kernel's winner to launches of one geometry.
func (t *Tally) Restrict(l result.Launch) {
	t.guard.only = geometry{uint64(len(l.Global)), [3][3]uint64{inThree(l.Global), inThree(l.Local), inThree(l.Offset)}}
}

func inThree(sizes []int) (three [3]uint64) {
	for dim := range min(len(sizes), len(three)) {
		three[dim] = uint64(sizes[dim])
	}
	return three
}

// Assume keeps the kernel's winner to the launches that meet an assumption.
func (t *Tally) Assume(a result.Assumption) error {
	g := &t.guard
	var args uint64
	for _, i := range a.Args {
		if i < 0 || i >= spec.AssumedArgs {
			return fmt.Errorf("its winner assumes something of argument %d, which cannot be checked", i)
		}
		value, _ := hex.DecodeString(a.Value) // a damaged one matches no launch, or another
		if args |= 1 << i; a.Kind == spec.Pinned {
			g.values[i] = binary.LittleEndian.Uint64(padded(value, max(len(value), 8)))
		}
	}
	if a.Sizes != nil {
		g.dimensions = uint64(len(a.Sizes))
	}
	switch a.Kind {
	case spec.NoOverlap:
		g.apart |= args
	case spec.Aligned:
		g.aligned |= args
	case spec.Pinned:
		g.pinned |= args
	case spec.GlobalSize:
		g.global = inThree(a.Sizes)
	case spec.LocalSize:
		g.local = inThree(a.Sizes)
	case spec.Regrouped:
		g.regrouped = inThree(a.Sizes)
	case spec.NoOffset:
		g.noOffset = 1
	case spec.SmallIDs:
		g.smallIDs = 1
	default:
		return fmt.Errorf("its winner assumes that %s, which only a later release can check", a.Text)
	}
	return nil
}

// bits has the bits of a value that have been 1 in some launch, and those that have been 0.
type bits struct{ ones, zeros atomic.Uint64 }

func vary(values []bits) bool {
	for i := range values {
		if values[i].ones.Load()&values[i].zeros.Load() != 0 {
			return true
		}
	}
	return false
}

// Varying names the scalars and the sizes of a step that have had other values in other timed launches.
func (t *Tally) Varying(step *spec.Step) (names []string) {
	for i, name := range []string{"global", "local", "offset"} {
		if vary(t.geometry[1+3*i:][:3]) {
			names = append(names, name)
		}
	}
	for i, arg := range step.Args[:min(len(step.Args), spec.AssumedArgs)] {
		if arg.Kind == spec.ScalarArg && vary(t.arguments[i:][:1]) {
			names = append(names, arg.Name)
		}
	}
	return names
}
