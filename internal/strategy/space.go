package strategy

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
)

// A Point has one choice index for each dimension.
type Point []int

// A Dim is one dimension of a space.
type Dim struct {
	Size int // the number of choices, 1 or more
	// Values is nil for unordered choices, else one number for each. The first
	// means nothing for a Flag.
	Values []float64
	Likely int // the choice that most often helps, or 0
	// Flag marks a compiler option whose choice 0 is the stock setting. Most
	// other settings are neutral or harmful, their effects roughly add up in
	// log time, and a good point sets a few.
	Flag bool
}

// A Space is the set of points to choose from.
type Space struct {
	Dims   []Dim
	Valid  func(Point) bool // nil accepts all; it must not keep or change its argument
	Start  []Point          // proposed first by every strategy, except repeats and invalid ones
	Points []Point          // if not nil, the only valid points
}

func (s Space) check() error {
	for i, d := range s.Dims {
		switch {
		case d.Size < 1:
			return fmt.Errorf("dimension %d has no choices", i)
		case d.Values != nil && len(d.Values) != d.Size:
			return fmt.Errorf("dimension %d has %d choices and %d values", i, d.Size, len(d.Values))
		case d.Likely < 0 || d.Likely >= d.Size:
			return fmt.Errorf("dimension %d has no choice %d", i, d.Likely)
		}
	}
	for _, p := range slices.Concat(s.Start, s.Points) {
		if !s.contains(p) {
			return fmt.Errorf("point %v lies outside the space", p)
		}
	}
	return nil
}

func (s Space) contains(p Point) bool {
	return slices.EqualFunc(p, s.Dims, func(choice int, d Dim) bool { return 0 <= choice && choice < d.Size })
}

// size counts the points before constraints, up to math.MaxInt64.
func (s Space) size() int64 {
	n := int64(1)
	for _, d := range s.Dims {
		if n > math.MaxInt64/int64(d.Size) {
			return math.MaxInt64
		}
		n *= int64(d.Size)
	}
	return n
}

func (p Point) key() string { return string(p.appendKey(make([]byte, 0, 64))) }

// in reports whether set holds the key of p, and allocates nothing.
func (p Point) in(set map[string]bool) bool { return set[string(p.appendKey(make([]byte, 0, 64)))] }

func (p Point) appendKey(b []byte) []byte {
	for _, c := range p {
		b = binary.AppendUvarint(b, uint64(c))
	}
	return b
}

// A tracker knows which points of a space may still be proposed.
type tracker struct {
	Space
	listed map[string]bool // the keys of Points
	taken  map[string]bool
}

func newTracker(s Space) *tracker {
	l := &tracker{Space: s, listed: make(map[string]bool, len(s.Points)), taken: map[string]bool{}}
	for _, p := range s.Points {
		l.listed[p.key()] = true
	}
	return l
}

func (l *tracker) valid(p Point) bool {
	return (l.Points == nil || p.in(l.listed)) && (l.Valid == nil || l.Valid(p))
}

func (l *tracker) fresh(p Point) bool { return !p.in(l.taken) && l.valid(p) }

// take marks p as proposed, and returns a copy for the caller to keep.
func (l *tracker) take(p Point) Point {
	l.taken[p.key()] = true
	return append(Point{}, p...)
}

// starts takes up to n of the remaining Start points.
func (l *tracker) starts(n int) []Point {
	var batch []Point
	for ; len(l.Start) > 0 && len(batch) < n; l.Start = l.Start[1:] {
		if l.fresh(l.Start[0]) {
			batch = append(batch, l.take(l.Start[0]))
		}
	}
	return batch
}
