package compare

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/clgap/clgap/internal/spec"
)

var defaultRel = map[spec.Scalar]float64{spec.Half: 1e-2, spec.Float: 1e-4, spec.Double: 1e-10}

// bounds are a tolerance, with the typical magnitude of the values that it applies to.
type bounds struct {
	spec.Tolerance
	typical float64
}

// tolerance returns the bounds for d's components of type s, with the default
// spelled out. Its absolute part forgives cancellation in a reordered sum; it
// follows the median so that one huge value cannot excuse all the others.
func tolerance(d *spec.Data, s spec.Scalar) bounds {
	b := bounds{d.Check, medianMagnitude(d, s)}
	if d.Check.Default {
		b.Rel, b.Abs, b.ULP = defaultRel[s], defaultRel[s]*b.typical, 0
	}
	return b
}

// limitsOf returns the bounds of each component of d's type.
func limitsOf(d *spec.Data) []bounds {
	byScalar := map[spec.Scalar]bounds{}
	limits := make([]bounds, len(d.Type.Components))
	for i, part := range d.Type.Components {
		if _, known := byScalar[part.Scalar]; !known && part.Scalar.IsFloat() {
			byScalar[part.Scalar] = tolerance(d, part.Scalar)
		}
		limits[i] = byScalar[part.Scalar]
	}
	return limits
}

const (
	probes     = 1 << 14 // a buffer with more components is sampled
	enoughHits = 1 << 8  // a sample with fewer useful values gives way to a full scan
)

// medianMagnitude returns the median magnitude of the finite, non-zero wanted
// values of type s (the lower of two middle ones), or 0 if there are none.
func medianMagnitude(d *spec.Data, s spec.Scalar) float64 {
	var magnitudes []float64
	visit := func(index int) {
		if scalar, at := d.Type.At(index); scalar == s {
			if x := math.Abs(s.Float(s.Load(d.Want[at:]))); x != 0 && isFinite(x) {
				magnitudes = append(magnitudes, x)
			}
		}
	}
	total := d.Count * len(d.Type.Components)
	if total > probes {
		// A fixed stride could coincide with the data's vector lanes or rows, and so bias the sample.
		random := rand.New(rand.NewPCG(1, 1))
		for range probes {
			visit(random.IntN(total))
		}
	}
	if len(magnitudes) < enoughHits {
		magnitudes = magnitudes[:0]
		for index := range total {
			visit(index)
		}
	}
	if len(magnitudes) == 0 {
		return 0
	}
	slices.Sort(magnitudes)
	return magnitudes[(len(magnitudes)-1)/2]
}
