package corpus

import (
	"math"
	"slices"
	"testing"
)

// Both orbits have a half-axis of 4 at time 8, and so have moved on by one radian.
// The first body is then at the end of its minor axis, and the second, whose orbit
// has halved, at its farthest.
func TestKeplerAtTheEndsOfTheAxes(t *testing.T) {
	r := newTrial("kepler").out("position", "double2", 2).scalar("time", "double", 8.0).
		in("axis", "double", []float64{4, 8}).in("drag", "double", []float64{0, math.Ln2 / 8}).
		in("eccentricity", "double", []float64{0.6, 0.5}).
		in("phase", "double", []float64{math.Pi/2 - 0.6 - 1, math.Pi - 1})
	got, want := answer[float64](t, r, "position"), []float64{-2.4, 3.2, -6, 0}
	if !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-14 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}
