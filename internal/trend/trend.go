// Package trend holds a variant's figures night by night, and finds where they changed.
package trend

import (
	"fmt"
	"time"

	"github.com/clgap/clgap/suite/result"
)

// The metrics. All but Time come from runs that only build.
const (
	Time      = "time_ns"
	Registers = "registers"
	Spills    = "spills"
	Occupancy = "occupancy"
)

// A Series is one figure of one variant on one device, oldest run first.
type Series struct {
	Kernel   string   `json:"kernel"`
	Params   string   `json:"params"`
	Compiler string   `json:"compiler"`
	Flags    string   `json:"flags"`
	Device   string   `json:"device"` // empty for builds
	Target   string   `json:"target"` // empty on a device
	Metric   string   `json:"metric"`
	Points   []Point  `json:"points"`
	Changes  []Change `json:"changes"` // in the order of At
}

// A Point is a variant's outcome in one run.
type Point struct {
	Run    int           `json:"run"`
	Time   time.Time     `json:"time"`
	Commit string        `json:"commit,omitempty"`
	Status result.Status `json:"status"`
	// Value is 0 where there is none, except in Spills, whose points all have one.
	Value float64 `json:"value"`
	Ratio float64 `json:"ratio,omitempty"` // over the baseline; 0: none
	Setup Setup   `json:"-"`
}

// Setup is what can explain a change. What is not known is empty.
type Setup struct {
	Toolchain, Driver      string // versions
	Binary, Inputs, Launch string // digests
}

// A Change is a step in a series' value, or a new status.
type Change struct {
	At int `json:"at"` // the index of the first point after it
	// Found is the index of the point that made it certain: At, or later for a time.
	Found int `json:"found"`
	// Before and After are the levels on either side. They are equal only for a change of status.
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	// Ratio is After over Before. It is 0 for a change of status, and for spills that begin or end.
	Ratio float64 `json:"ratio"`
	// Regression is a slowdown, a new failure, more spills or a lower occupancy.
	Regression bool     `json:"regression"`
	Causes     []string `json:"causes"` // what changed there, in words
}

// Describe says in a few words what a change of s is, such as "5.2% slower".
func (s *Series) Describe(c Change) string {
	switch {
	case c.Before == c.After && c.At > 0:
		return fmt.Sprintf("%s → %s", s.Points[c.At-1].Status, s.Points[c.At].Status)
	case s.Metric != Time:
		return fmt.Sprintf("%s %g → %g", s.Metric, c.Before, c.After)
	case c.Ratio > 1:
		return fmt.Sprintf("%.1f%% slower", 100*(c.Ratio-1))
	}
	return fmt.Sprintf("%.1f%% less time", 100*(1-c.Ratio))
}

// has reports whether p has a value.
func (s *Series) has(p Point) bool {
	return p.Status == result.OK && (p.Value > 0 || s.Metric == Spills)
}
