package scaffold

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// A poly is a polynomial in n, the one size of a starter table; p[i] goes with n to the i.
type poly [5]float64

var (
	one   = poly{1}
	sizeN = poly{0, 1}
	// endless stands for a bound that is not known.
	endless = poly{4: 1e30}
)

func (p poly) isKnown() bool { return p[4] == 0 }

func (p poly) degree() int {
	d := len(p) - 1
	for d > 0 && p[d] == 0 {
		d--
	}
	return d
}

func (p poly) at(n float64) float64 { return p[0] + n*(p[1]+n*(p[2]+n*(p[3]+n*p[4]))) }

func (p poly) each(q poly, f func(a, b float64) float64) poly {
	for i := range p {
		p[i] = f(p[i], q[i])
	}
	return p
}

func (p poly) plus(q poly) poly  { return p.each(q, func(a, b float64) float64 { return a + b }) }
func (p poly) minus(q poly) poly { return p.plus(q.scaled(-1)) }

func (p poly) scaled(by float64) poly { return p.each(p, func(a, _ float64) float64 { return a * by }) }

func (p poly) times(q poly) poly {
	if p.degree()+q.degree() >= endless.degree() {
		return endless
	}
	var r poly
	for i := range p.degree() + 1 {
		for j := range q.degree() + 1 {
			r[i+j] += p[i] * q[j]
		}
	}
	return r
}

// over returns a bound above p / q, for a q that is at least 1.
func (p poly) over(q poly) poly {
	d := q.degree()
	if !p.isKnown() || q[d] <= 0 || q != (poly{}).with(d, q[d]) {
		return p
	}
	var r poly
	copy(r[:], p[d:])
	for _, lost := range p[:d] {
		r[0] += max(lost, 0)
	}
	r = r.scaled(1 / q[d])
	if r.degree() == 0 {
		r[0] = math.Floor(r[0])
	}
	return r
}

func (p poly) with(degree int, coefficient float64) poly {
	p[degree] = coefficient
	return p
}

// leastN is the smallest value that n is given.
const leastN = 8

// atMost reports whether p <= q at every size that n may have.
func (p poly) atMost(q poly) bool {
	for n := float64(leastN); n < 1<<26; n *= 2 {
		if q.minus(p).at(n) < 0 {
			return false
		}
	}
	return true
}

// above returns a bound above both, and below one below both.
func above(p, q poly) poly {
	switch {
	case p.atMost(q):
		return q
	case q.atMost(p):
		return p
	}
	return p.each(q, math.Max)
}

func below(p, q poly) poly { return above(p.scaled(-1), q.scaled(-1)).scaled(-1) }

// tighter returns the better of two upper bounds.
func tighter(p, q poly) poly {
	if p.at(1<<16) <= q.at(1<<16) {
		return p
	}
	return q
}

// toml writes p, rounded up, as a number or an expression of a suite file.
func (p poly) toml() string {
	if p.degree() == 0 {
		return strconv.FormatFloat(math.Ceil(p[0]), 'f', -1, 64)
	}
	text, whole := "", true
	for d := p.degree(); d >= 0; d-- {
		c := math.Abs(p[d])
		term := strings.TrimSuffix(strings.Repeat("n * ", d), " * ")
		switch number := strconv.FormatFloat(c, 'f', -1, 64); {
		case c == 0:
			continue
		case d == 0:
			term = number
		case c < 1 && 1/c == math.Round(1/c):
			term = fmt.Sprintf("%s / %.0f", term, 1/c)
		case c != 1:
			term = number + " * " + term
		}
		if whole = whole && c == math.Floor(c); p[d] < 0 {
			text += " - " + term
		} else {
			text += " + " + term
		}
	}
	if text = strings.TrimPrefix(text, " + "); !whole {
		text = "ceil(" + text + ")"
	}
	return strconv.Quote(text)
}
