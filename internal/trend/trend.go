// Package trend holds a variant's figures night by night, and finds where they changed.
package trend

import (
	"time"

	"github.com/clgap/clgap/suite/result"
)

// The metrics. All but Time come from runs that only build.
const (
	Time      = "median_ns"
	Registers = "registers"
	Spills    = "spills"
	Occupancy = "occupancy"
)

// A Series is one figure of one variant on one device, oldest run first.
type Series struct {
	ID       string // the variant's
	Kernel   string
	Params   string
	Compiler string
	Flags    string
	Device   string // empty for builds
	Target   string // empty on a device
	Metric   string
	Points   []Point
	Changes  []Change // in the order of At
}

// A Point is a variant's outcome in one run.
type Point struct {
	Run    int
	Time   time.Time
	Commit string
	Status result.Status
	// Value is 0 where there is none, except in Spills, whose points all have one.
	Value float64
	Ratio float64 // over the baseline; 0: none
	Setup Setup
	Pair  Pair
}

// A Pair is a variant's time over that of its binary in an earlier run, both timed in the same rounds.
type Pair struct {
	Since time.Time // when that run started; zero if there is no pair
	// Ratio has a 95% interval that ends at High. Both are 1 for a binary that has not changed.
	Ratio, High float64
}

// Setup is what can explain a change. What is not known is empty.
type Setup struct {
	Toolchain, Driver      string // versions
	Binary, Inputs, Launch string // digests
}

// A Change is a step in a series' value, or a new status.
type Change struct {
	At int // the index of the first point after it
	// Found is the index of the point that made it certain: At, or later for a time.
	Found int
	// Before and After are the levels on either side. They are equal only for a change of status.
	Before float64
	After  float64
	// Ratio is After over Before. It is 0 for a change of status, and for spills that begin or end.
	Ratio float64
	// Regression is a slowdown, a new failure, more spills or a lower occupancy.
	Regression bool
	Causes     []string // what changed there, in words
}

// OfStatus reports whether the status changed, and not the value.
func (c Change) OfStatus() bool { return c.Before == c.After }

// HasValue reports whether p, a point of s, has a value.
func (s *Series) HasValue(p Point) bool {
	return p.Status == result.OK && (p.Value > 0 || s.Metric == Spills)
}
