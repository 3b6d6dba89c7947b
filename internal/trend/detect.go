package trend

import (
	"cmp"
	"math"
	"slices"

	"github.com/clgap/clgap/suite/result"
)

// Detect sets s.Changes from s.Points. A status or a count is exact, so it
// changes in the first run that differs. So does a time that has a Pair.
// Any other must stay changed: see findSteps.
func (s *Series) Detect() {
	s.Changes = []Change{}
	var valued []int // the indices of the points with a value
	for i, p := range s.Points {
		if s.HasValue(p) {
			valued = append(valued, i)
		}
		if i > 0 && p.Status != s.Points[i-1].Status {
			was := s.Points[i-1]
			worse := p.Status == result.Wrong || Fails(p.Status) && !Fails(was.Status)
			s.Changes = append(s.Changes, Change{At: i, Found: i, Regression: worse, Causes: causes(was, p)})
		}
	}
	if s.Metric == Time {
		s.detectTimes(valued)
	} else {
		s.detectCounts(valued)
	}
	slices.SortStableFunc(s.Changes, func(a, b Change) int { return cmp.Compare(a.At, b.At) })
}

// Fails reports whether a status is a failure. Unsupported is not one.
func Fails(status result.Status) bool { return status != result.OK && status != result.Unsupported }

func (s *Series) detectCounts(valued []int) {
	for n := 1; n < len(valued); n++ {
		was, now := s.Points[valued[n-1]], s.Points[valued[n]]
		if was.Value == now.Value {
			continue
		}
		c := Change{At: valued[n], Found: valued[n], Before: was.Value, After: now.Value, Causes: causes(was, now)}
		if c.Before > 0 {
			c.Ratio = c.After / c.Before
		}
		c.Regression = s.Metric == Spills && c.After > c.Before || s.Metric == Occupancy && c.After < c.Before
		s.Changes = append(s.Changes, c)
	}
}

func (s *Series) detectTimes(valued []int) {
	logs := make([]float64, len(valued))
	for n, i := range valued {
		logs[n] = math.Log(s.Points[i].Value)
	}
	setupChanged := func(n int) bool { return s.Points[valued[n-1]].Setup != s.Points[valued[n]].Setup }
	s.detectPairs(valued)
	for _, st := range measure(logs, findSteps(logs, setupChanged)) {
		// Under one driver, what a pair does not show is the machine's drift.
		was, now := s.Points[valued[st.at-1]], s.Points[valued[st.at]]
		if pair, known := now.over(was); known && (was.Setup.Driver == now.Setup.Driver || pair.isStep()) {
			continue
		}
		s.Changes = append(s.Changes, Change{
			At: valued[st.at], Found: valued[st.found],
			Before: math.Exp(st.before), After: math.Exp(st.after), Ratio: math.Exp(st.after - st.before),
			Regression: st.after > st.before,
			Causes:     causes(was, now),
		})
	}
}

// causes lists what differs between two points. If nothing that affects the device does, it names the machine.
func causes(was, now Point) (list []string) {
	a, b := was.Setup, now.Setup
	if differ(a.Toolchain, b.Toolchain) {
		list = append(list, "compiler "+a.Toolchain+" → "+b.Toolchain)
	}
	if differ(a.Driver, b.Driver) {
		list = append(list, "driver "+a.Driver+" → "+b.Driver)
	}
	sameBinary := a.Binary != "" && a.Binary == b.Binary
	sameInputs := a.Inputs != "" && a.Inputs == b.Inputs
	switch {
	case differ(a.Binary, b.Binary) && !sameInputs:
		list = append(list, "binary")
	case differ(a.Binary, b.Binary):
		list = append(list, "binary, though built from the same inputs")
	case differ(a.Inputs, b.Inputs) && !sameBinary:
		list = append(list, "build inputs")
	}
	if differ(a.Launch, b.Launch) {
		list = append(list, "launch")
	}
	if differ(was.Commit, now.Commit) {
		list = append(list, "commit "+ShortCommit(was.Commit)+" → "+ShortCommit(now.Commit))
	}
	sameWork := (sameBinary || sameInputs && !differ(a.Binary, b.Binary)) && a.Launch != "" && a.Launch == b.Launch
	switch {
	case sameWork && a.Driver == b.Driver:
		list = append(list, "same build, launch and driver, so probably the machine")
	case len(list) == 0:
		list = append(list, "nothing recorded, so probably the machine")
	}
	return list
}

func differ(a, b string) bool { return a != b && a != "" && b != "" }
