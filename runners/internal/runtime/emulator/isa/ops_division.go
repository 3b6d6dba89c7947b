package isa

import (
	"math"
	"math/big"
	"sync"
)

// A division holds the constants of the three instructions around an exact
// quotient's Newton steps, which keep those steps clear of overflow and denormals.
type division struct {
	kind
	scale int // the power of two by which operands are moved
	huge  int // the difference of exponents from which a quotient may overflow
	tiny  int // the biased exponent up to which a numerator's remainder may be denormal
}

func (t table) addDivision(k kind, half traits) {
	fixup := ternary(k).real(k.fixQuotient)
	t["v_div_fixup_"+k.String()] = fixup.with(half)
	if k == f16 {
		t["v_div_fixup_legacy_f16"] = fixup
		return
	}
	d := division{f32, 64, 96, 23}
	if k == f64 {
		d = division{f64, 128, 768, 53}
	}
	t["v_div_scale_"+k.String()] = ternary(k).eachMasked(writesMask, d.scaleOperand)
	t["v_div_fmas_"+k.String()] = ternary(k).eachMasked(readsVCC|takesDenormals, d.lastStep)
}

// scaleOperand scales v, which is the numerator or the denominator, and reports
// whether only one of the two is scaled, so that the quotient must be scaled back.
func (d division) scaleOperand(v, denominator, numerator, _ uint64) (uint64, bool) {
	below, above := math.Abs(d.value(denominator)), math.Abs(d.value(numerator))
	leastNormal := d.value(1 << kinds[d.kind].mantissa)
	scaled := func(applies bool, power int) uint64 {
		return choose(applies, d.round(math.Ldexp(d.value(v), power)), v)
	}
	tinyReciprocal, tinyQuotient := 1/below < leastNormal, above/below < leastNormal
	switch {
	case below == 0 || above == 0:
		return d.round(math.NaN()), false
	case d.exponent(numerator)-d.exponent(denominator) >= d.huge:
		return scaled(v == denominator, d.scale), true
	case below < leastNormal:
		return scaled(true, d.scale), false
	case tinyReciprocal && tinyQuotient:
		return scaled(v == denominator, -d.scale), true
	case tinyReciprocal:
		return scaled(true, -d.scale), false
	case tinyQuotient:
		return scaled(v == numerator, d.scale), true
	}
	return scaled(d.exponent(numerator) <= d.tiny, d.scale), false
}

// lastStep is a multiply-add that undoes scaleOperand before it rounds.
func (d division) lastStep(a, b, c, scaled uint64) (uint64, bool) {
	x, y, quotient := d.value(a), d.value(b), d.value(c)
	sum := d.fma(x, y, quotient)
	switch {
	case scaled == 0 || math.IsNaN(sum) || math.IsInf(sum, 0):
	case math.Abs(quotient) >= 1:
		sum = math.Ldexp(sum, d.scale)
	case d.kind == f32:
		sum = math.Ldexp(sum, -d.scale)
	default:
		const anyDistance = 4400 // bits between a product of doubles and a third
		exact := new(big.Float).SetPrec(anyDistance).Mul(big.NewFloat(x), big.NewFloat(y))
		exact.Add(exact, big.NewFloat(quotient))
		sum, _ = exact.SetMantExp(exact, -d.scale).Float64()
	}
	return d.round(sum), false
}

// fixQuotient gives a quotient its sign, and replaces it where the Newton steps cannot work.
func (k kind) fixQuotient(quotient, denominator, numerator float64) float64 {
	plain := numerator / denominator
	special := func(x float64) bool { return x == 0 || math.IsInf(x, 0) || math.IsNaN(x) }
	switch {
	case special(denominator) || special(numerator):
		return plain
	case math.Abs(plain) <= k.value(1)/4:
		quotient = 0
	case math.IsNaN(quotient):
		quotient = math.Inf(1)
	}
	return math.Copysign(quotient, plain)
}

const twoOverPiBits = 1201

// twoOverPi is the fraction 2/π as an integer of twoOverPiBits bits, by Machin's formula.
var twoOverPi = sync.OnceValue(func() *big.Int {
	const precision = twoOverPiBits + 64
	arccot := func(n int64) *big.Int {
		sum, power := new(big.Int), new(big.Int).Lsh(big.NewInt(1), precision)
		power.Quo(power, big.NewInt(n))
		for i := int64(1); power.Sign() != 0; i += 2 {
			sum.Add(sum, new(big.Int).Quo(power, big.NewInt(i)))
			power.Quo(power, big.NewInt(-n*n))
		}
		return sum
	}
	quarterPi := arccot(5)
	quarterPi.Lsh(quarterPi, 2).Sub(quarterPi, arccot(239))
	half := new(big.Int).Lsh(big.NewInt(1), precision+twoOverPiBits-1)
	return half.Quo(half, quarterPi)
})

// trigPreop returns a 53-bit segment of 2/π, counted from the first bit that matters to the angle.
func trigPreop(angle, segment, _ uint64) uint64 {
	exponent := f64.exponent(angle)
	shift := int(segment&31)*53 + max(exponent-1077, 0)
	digits := new(big.Int).Lsh(twoOverPi(), uint(shift+53))
	digits.Rsh(digits, twoOverPiBits).And(digits, big.NewInt(1<<53-1))
	scale := -53 - shift
	if exponent >= 1968 {
		scale += 128
	}
	return f64.round(math.Ldexp(float64(digits.Int64()), scale))
}
