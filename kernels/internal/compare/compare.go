// Package compare checks a kernel's output against the right answer.
package compare

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"strings"

	"github.com/clgap/clgap/internal/spec"
)

// shown is the number of wrong values that a mismatch spells out.
const shown = 3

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
	c := comparison{data: d, got: got}
	if isPackedFloat(d.Type) {
		c.packedFloats()
	} else {
		c.anyType()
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
}

func isPackedFloat(t spec.Type) bool {
	for i, c := range t.Components {
		if c.Scalar != spec.Float || c.Offset != 4*i {
			return false
		}
	}
	return t.Size == 4*len(t.Components)
}

// packedFloats does what anyType does, several times faster, for the commonest layout.
func (c *comparison) packedFloats() {
	limit := tolerance(c.data, spec.Float)
	got, want := c.got, c.data.Want
	for at := 0; at < len(want); at += 4 {
		g, w := binary.LittleEndian.Uint32(got[at:]), binary.LittleEndian.Uint32(want[at:])
		if g == w {
			continue
		}
		ulps := distance(uint64(g), uint64(w), 32)
		if !c.near(float64(math.Float32frombits(g)), float64(math.Float32frombits(w)), ulps, &limit) {
			c.reject(at / 4)
		}
	}
}

func (c *comparison) anyType() {
	t := c.data.Type
	limits := limitsOf(c.data)
	for e := range c.data.Count {
		for i, part := range t.Components {
			s, at := part.Scalar, e*t.Size+part.Offset
			g, w := s.Load(c.got[at:]), s.Load(c.data.Want[at:])
			if g == w {
				continue
			}
			if !s.IsFloat() || !c.near(s.Float(g), s.Float(w), distance(g, w, 8*s.Size()), &limits[i]) {
				c.reject(e*len(t.Components) + i)
			}
		}
	}
}

// near reports whether got passes for want, and records the error.
func (c *comparison) near(got, want float64, ulps uint64, limit *bounds) bool {
	if !isFinite(got) || !isFinite(want) {
		return got == want || math.IsNaN(got) && math.IsNaN(want)
	}
	if limit.SignedZeros && got == 0 && want == 0 {
		return math.Signbit(got) == math.Signbit(want)
	}
	diff, size := math.Abs(got-want), math.Abs(want)
	if diff > c.MaxAbs {
		c.MaxAbs = min(diff, math.MaxFloat64)
	}
	if scale := max(size, limit.typical); scale != 0 && diff/scale > c.MaxRel {
		c.MaxRel = min(diff/scale, math.MaxFloat64)
	}
	c.MaxULP = max(c.MaxULP, ulps)
	return diff <= limit.Abs+limit.Rel*size || ulps <= limit.ULP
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
	return fmt.Sprintf("%s: %d of %d values %s wrong%s: %s",
		d.Name, c.Count, d.Count*lanes, verb, order, strings.Join(examples, "; "))
}
