// Package compare checks a kernel's output against the right answer.
package compare

import (
	"bytes"
	"fmt"
	"math"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/kernels/internal/parallel"
)

// shown is the number of wrong values that a mismatch spells out.
const shown = 3

// partLen is the number of elements that one goroutine compares at a time.
const partLen = 1 << 16

// Output compares got with d.Want under d.Check.
func Output(d *spec.Data, got []byte) spec.Mismatch {
	if d.Want == nil || bytes.Equal(got, d.Want) {
		return spec.Mismatch{}
	}
	if len(got) != d.Size() || len(d.Want) != d.Size() {
		return spec.Mismatch{
			Count: max(1, d.Count*len(d.Type.Components)),
			Detail: fmt.Sprintf("%s: got %d bytes and want %d, where %d of %s take %d",
				d.Name, len(got), len(d.Want), d.Count, d.Type.Name, d.Size()),
		}
	}
	if d.Check.Unordered {
		d, got = alignElements(d, got)
	}
	parts, lanes := make([]comparison, (d.Count+partLen-1)/partLen), lanesOf(d)
	parallel.For(len(parts), func(i int) {
		part := comparison{data: d, got: got}
		part.walk(lanes, i*partLen, min(d.Count, (i+1)*partLen))
		parts[i] = part
	})
	c := comparison{data: d, got: got}
	for _, part := range parts {
		c.add(part)
	}
	c.Detail = c.describe()
	return c.Mismatch
}

// A comparison gathers a Mismatch.
type comparison struct {
	spec.Mismatch
	data  *spec.Data
	got   []byte
	first []int // flat indices of the first wrong components
	// smallErrors counts the components that are wrong only as judged by their change.
	smallErrors int
}

// add takes in the comparison of later elements.
func (c *comparison) add(later comparison) {
	c.Count, c.smallErrors = c.Count+later.Count, c.smallErrors+later.smallErrors
	c.MaxAbs, c.MaxRel, c.MaxULP = max(c.MaxAbs, later.MaxAbs), max(c.MaxRel, later.MaxRel), max(c.MaxULP, later.MaxULP)
	c.first = append(c.first, later.first[:min(len(later.first), shown-len(c.first))]...)
}

func (c *comparison) walk(lanes []func() *lane, from, to int) {
	for d, e := c.data, from; e < to; e++ {
		for i, part := range d.Type.Components {
			s, at := part.Scalar, e*d.Type.Size+part.Offset
			g, w := s.Load(c.got[at:]), s.Load(d.Want[at:])
			if g == w {
				continue
			}
			var initial uint64
			if d.Initial != nil {
				initial = s.Load(d.Initial[at:])
			}
			if s.IsFloat() && !c.near(s, g, w, initial, lanes[i]()) || !s.IsFloat() && !c.adjacent(s, g, w) {
				c.reject(e*len(d.Type.Components) + i)
			}
		}
	}
}

// adjacent reports whether one integer passes for another.
func (c *comparison) adjacent(s spec.Scalar, got, want uint64) bool {
	if s.IsSigned() { // this keeps the order and the distances
		sign := uint64(1) << (8*s.Size() - 1)
		got, want = got^sign, want^sign
	}
	steps := max(got, want) - min(got, want)
	if steps > c.data.Check.Steps {
		return false
	}
	c.MaxULP = max(c.MaxULP, steps)
	return true
}

// near reports whether the bits of one floating-point value pass for those of another, and records the error.
func (c *comparison) near(s spec.Scalar, gotBits, wantBits, initialBits uint64, l *lane) bool {
	got, want := s.Float(gotBits), s.Float(wantBits)
	if !isFinite(got) || !isFinite(want) {
		return got == want || math.IsNaN(got) && math.IsNaN(want)
	}
	if l.SignedZeros && got == 0 && want == 0 {
		return math.Signbit(got) == math.Signbit(want)
	}
	diff, size, ulps := math.Abs(got-want), math.Abs(want), distance(gotBits, wantBits, 8*s.Size())
	if diff > c.MaxAbs {
		c.MaxAbs = min(diff, math.MaxFloat64)
	}
	typical := l.values.of(size)
	if scale := max(size, typical); scale != 0 && diff/scale > c.MaxRel {
		c.MaxRel = min(diff/scale, math.MaxFloat64)
	}
	c.MaxULP = max(c.MaxULP, ulps)
	passes := ulps <= l.ULP || diff <= l.allowed(want, typical, s.Float(initialBits))
	if !passes && l.byChange && diff <= l.rel*(size+typical) {
		c.smallErrors++
	}
	return passes
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// distance counts the steps between two floating-point values of the given
// width in bits. The two zeros are one value.
func distance(a, b uint64, width int) uint64 {
	sign := uint64(1) << (width - 1)
	if (a^b)&sign != 0 {
		return a&^sign + b&^sign
	}
	return max(a, b) - min(a, b)
}

func (c *comparison) reject(index int) {
	c.Count++
	if len(c.first) < shown {
		c.first = append(c.first, index)
	}
}

func (c *comparison) describe() string {
	if c.Count == 0 {
		return ""
	}
	d, lanes := c.data, len(c.data.Type.Components)
	examples := make([]string, len(c.first))
	for i, index := range c.first {
		s, at := d.Type.At(index)
		examples[i] = fmt.Sprintf("%s[%d]%s = %s, want %s", d.Name, index/lanes, d.Type.Components[index%lanes].Name,
			s.Format(s.Load(c.got[at:])), s.Format(s.Load(d.Want[at:])))
	}
	verb := "are"
	if c.Count == 1 {
		verb = "is"
	}
	order := ""
	if d.Check.Unordered {
		order = " after sorting"
	}
	if c.smallErrors == c.Count {
		examples = append(examples, "that is little beside the values, but not beside their change; "+
			"if it is the rounding of a long sum, give the buffer a check")
	}
	return fmt.Sprintf("%s: %d of %d values %s wrong%s: %s",
		d.Name, c.Count, d.Count*lanes, verb, order, strings.Join(examples, "; "))
}
