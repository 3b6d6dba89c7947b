package scaffold

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// A size is factor × n^degree, rounded up, where n is the suite's one variable.
// A factor below 1 is the inverse of a whole number.
type size struct {
	factor float64
	degree int
}

var sizeN = size{1, 1}

func fixed(value int) size { return size{factor: float64(value)} }

func (s size) at(n int) int {
	return int(min(math.Ceil(s.factor*math.Pow(float64(n), float64(s.degree))), 1<<48))
}

func (s size) times(t size) size { return size{s.factor * t.factor, s.degree + t.degree} }

// plus returns the leading term of a sum.
func (s size) plus(t size) size {
	if s.degree == t.degree {
		return size{s.factor + t.factor, s.degree}
	}
	return larger(s, t)
}

// larger returns the size that is larger for a large n.
func larger(s, t size) size {
	if s.degree > t.degree || s.degree == t.degree && s.factor > t.factor {
		return s
	}
	return t
}

// reaching returns a round size of some degree that is at least count at n.
func reaching(count, n, degree int) size {
	factor := float64(count) / float64(size{1, degree}.at(n))
	if factor != math.Floor(factor) {
		factor = math.Exp2(math.Ceil(math.Log2(factor)))
	}
	return size{factor, degree}
}

func (s size) toml() string {
	power := strings.Join(slices.Repeat([]string{"n"}, s.degree), " * ")
	switch {
	case s.degree == 0:
		return strconv.Itoa(s.at(1))
	case s.factor < 1:
		return fmt.Sprintf(`"ceil(%s / %.0f)"`, power, 1/s.factor)
	case s.factor > 1:
		return fmt.Sprintf(`"%.0f * %s"`, s.factor, power)
	}
	return `"` + power + `"`
}
