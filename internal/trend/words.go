package trend

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/clgap/clgap/internal/wording"
)

// Subject names the kernel and its parameters.
func (s *Series) Subject() string { return wording.Join(" ", s.Kernel, s.Params) }

// Build names the compiler and its flags. A name that --flags has made already ends in some of them.
func (s *Series) Build() string {
	name, own, hasFlags := strings.Cut(s.Compiler, " -")
	if !hasFlags || !strings.HasSuffix(s.Flags, "-"+own) {
		name = s.Compiler
	}
	return wording.Join(" ", name, s.Flags)
}

// Place names the device or the target.
func (s *Series) Place() string { return cmp.Or(s.Device, s.Target) }

// Figure names the metric for people.
func (s *Series) Figure() string {
	if s.Metric == Time {
		return "time"
	}
	return s.Metric
}

// ValueText writes a value of the series, a time with its unit.
func (s *Series) ValueText(value float64) string {
	if s.Metric == Time {
		return wording.Time(value)
	}
	return fmt.Sprint(math.Round(value))
}

// PointText writes a point's value or else its status, and its ratio if it has one.
func (s *Series) PointText(p Point) (value, ratio string) {
	if !s.HasValue(p) {
		return string(p.Status), ""
	}
	if p.Ratio > 0 {
		ratio = wording.Ratio(p.Ratio)
	}
	return s.ValueText(p.Value), ratio
}

// Describe says in a few words what a change of s is, such as "5.2% slower".
func (s *Series) Describe(c Change) string {
	switch {
	case c.OfStatus():
		return fmt.Sprintf("%s → %s", s.Points[c.At-1].Status, s.Points[c.At].Status)
	case s.Metric != Time:
		return fmt.Sprintf("%s %g → %g", s.Metric, c.Before, c.After)
	case c.Ratio >= 2:
		return wording.Ratio(c.Ratio) + "× slower"
	case c.Ratio > 1:
		return fmt.Sprintf("%.1f%% slower", 100*(c.Ratio-1))
	}
	return fmt.Sprintf("%.1f%% less time", 100*(1-c.Ratio))
}

// ShortCommit abbreviates a full hash, and leaves any other name of a commit as it is.
func ShortCommit(commit string) string {
	if len(commit) == 40 || len(commit) == 64 {
		return commit[:10]
	}
	return commit
}
