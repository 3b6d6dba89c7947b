package suitefile

import (
	"math"

	"github.com/clgap/clgap/internal/document"
	"github.com/clgap/clgap/internal/spec"
)

// readCheck returns fallback with what v sets.
func readCheck(v document.Value, fallback spec.Tolerance) spec.Tolerance {
	if !v.Present() {
		return fallback
	}
	const example = "{ rtol = 1e-5, atol = 0 } or { ulp = 4 }"
	v.Table(example, "rtol", "atol", "ulp", "unordered", "signed_zeros")
	if len(v.Entries(example)) == 0 {
		v.Failf("sets no bound; remove it for the default, or write { ulp = 0 } for an exact match")
	}
	check := fallback
	if setsBound(v) {
		check.Default, check.Rel, check.Abs, check.ULP = false, readBound(v.Get("rtol")), readBound(v.Get("atol")), 0
	}
	check.Unordered = readSwitch(v.Get("unordered"), check.Unordered)
	check.SignedZeros = readSwitch(v.Get("signed_zeros"), check.SignedZeros)
	if ulp := v.Get("ulp"); ulp.Present() {
		n, ok := ulp.Scalar().(int64)
		if !ok || n < 0 {
			ulp.Expected("a whole number of at least 0")
		}
		check.ULP = uint64(n)
	}
	return check
}

func setsBound(check document.Value) bool {
	return check.Get("rtol").Present() || check.Get("atol").Present() || check.Get("ulp").Present()
}

func readSwitch(v document.Value, fallback bool) bool {
	on, ok := v.Scalar().(bool)
	if !ok && v.Present() {
		v.Expected("true or false, without quotes")
	}
	return on || !ok && fallback
}

func readBound(v document.Value) float64 {
	bound, ok := toNumber(v.Scalar())
	if v.Present() && (!ok || bound.Float < 0 || !finite(bound)) {
		v.Expected("a finite number of at least 0")
	}
	return bound.Float
}

func finite(n spec.Number) bool { return !math.IsNaN(n.Float) && !math.IsInf(n.Float, 0) }
