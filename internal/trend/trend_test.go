package trend

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/clgap/clgap/suite/result"
)

// nights returns n times with that much noise, of which one in a hundred is up to 50% slower.
func nights(rng *rand.Rand, n int, noise float64) []Point {
	points := make([]Point, n)
	for i := range points {
		points[i] = Point{Status: result.OK, Value: 1000 * (1 + noise*rng.NormFloat64())}
		if rng.IntN(100) == 0 {
			points[i].Value *= 1 + rng.Float64()/2
		}
	}
	return points
}

func detect(metric string, points []Point) *Series {
	s := &Series{Metric: metric, Points: points}
	s.Detect()
	return s
}

func TestAStepOfFivePercentIsFoundWithinThreeNights(t *testing.T) {
	const trials = 2000
	for _, before := range []int{7, 14, 20, 30, 90} {
		rng := rand.New(rand.NewPCG(1, uint64(before)))
		found, exact := 0, 0
		for range trials {
			points := nights(rng, before+3, 0.01)
			for i := before; i < len(points); i++ {
				points[i].Value *= 1.05
			}
			changes := detect(Time, points).Changes
			i := slices.IndexFunc(changes, func(c Change) bool { return c.Regression && c.Found >= before })
			if i >= 0 {
				found++
				if changes[i].At == before {
					exact++
				}
			}
		}
		t.Logf("after %d nights: %.1f%% found, %.1f%% of them at the very night",
			before, 100*float64(found)/trials, 100*float64(exact)/float64(found))
		if before >= 20 && (found < trials*95/100 || exact < found*9/10) {
			t.Errorf("after %d nights, %d of %d steps are found, %d at their night", before, found, trials, exact)
		}
	}
}

func TestUnderOneFalseAlarmAMonth(t *testing.T) {
	const series, months = 100, 3
	never := func(int) bool { return false }
	for _, c := range []struct {
		noise  float64
		trials int
		most   float64
	}{{0.01, 40, 1}, {0.05, 4, 5}} {
		rng := rand.New(rand.NewPCG(2, 0))
		alarms := 0
		for i := range c.trials * series {
			var logs []float64
			for _, p := range nights(rng, 30*months, c.noise) {
				logs = append(logs, math.Log(p.Value))
			}
			// These include the alarms that later nights withdraw.
			steps := findSteps(logs, never)
			alarms += len(steps)
			if i >= series && len(steps) == 0 {
				continue // the first trial shows that no night's answer depends on later ones
			}
			for n := range logs {
				due := slices.DeleteFunc(slices.Clone(steps), func(s step) bool { return s.found > n })
				if got := findSteps(logs[:n+1], never); !slices.Equal(got, due) {
					t.Fatalf("night %d: got %v on the night, and %v in hindsight", n, got, due)
				}
			}
		}
		monthly := float64(alarms) / float64(months*c.trials)
		t.Logf("noise %g: %.2f false alarms a month", c.noise, monthly)
		if monthly >= c.most {
			t.Errorf("noise %g: %.2f false alarms a month, want under %g", c.noise, monthly, c.most)
		}
	}
}

func TestChanges(t *testing.T) {
	const wrong = -1
	for _, c := range []struct {
		name, metric string
		values       []float64
		want         []string
		regressions  int
	}{
		{"a bad night", Time, []float64{100, 100, 100, 100, 100, 300, 100, 100, 100}, nil, 0},
		{"a bad last night", Time, []float64{100, 100, 100, 100, 100, 300}, nil, 0},
		{"a bad first night", Time, []float64{300, 100, 100, 100, 100, 100}, nil, 0},
		{"a step, undone", Time, []float64{100, 100, 100, 100, 125, 125, 125, 100, 100},
			[]string{"25.0% slower", "20.0% less time"}, 1},
		{"a step behind a failure", Time, []float64{100, 100, 100, 100, wrong, 125, 125},
			[]string{"ok → wrong", "wrong → ok", "25.0% slower"}, 2},
		{"a large step", Time, []float64{100, 100, 100, 100, 31439, 31439}, []string{"314× slower"}, 1},
		{"untimed", Time, []float64{0, 0, 0, 0, 0}, nil, 0},
		{"registers", Registers, []float64{24, 32}, []string{"registers 24 → 32"}, 0},
		{"spills", Spills, []float64{0, 4, 4, 0}, []string{"spills 0 → 4", "spills 4 → 0"}, 1},
		{"occupancy", Occupancy, []float64{8, 4}, []string{"occupancy 8 → 4"}, 1},
	} {
		var points []Point
		for _, v := range c.values {
			p := Point{Status: result.OK, Value: v}
			if v == wrong {
				p = Point{Status: result.Wrong}
			}
			points = append(points, p)
		}
		s := detect(c.metric, points)
		var got []string
		regressions := 0
		for _, change := range s.Changes {
			got = append(got, s.Describe(change))
			if change.Regression {
				regressions++
			}
			if math.IsInf(change.Ratio, 0) || math.IsNaN(change.Ratio) {
				t.Errorf("%s: the ratio is %g", c.name, change.Ratio)
			}
		}
		if !slices.Equal(got, c.want) || regressions != c.regressions {
			t.Errorf("%s: got %q with %d regressions, want %q with %d", c.name, got, regressions, c.want, c.regressions)
		}
	}
}

func TestCauses(t *testing.T) {
	const machine = "same build, launch and driver, so probably the machine"
	was := Point{Commit: "a", Setup: Setup{"clang 19", "580", "b", "i", "l"}}
	for _, c := range []struct {
		now  Point
		want []string
	}{
		{was, []string{machine}},
		{Point{}, []string{"nothing recorded, so probably the machine"}},
		{Point{Commit: "z", Setup: was.Setup}, []string{"commit a → z", machine}},
		{Point{Setup: Setup{"clang 22", "580", "B", "I", "l"}}, []string{"compiler clang 19 → clang 22", "binary"}},
		{Point{Setup: Setup{"clang 19", "590", "b", "i", "l"}}, []string{"driver 580 → 590"}},
		{Point{Setup: Setup{"clang 19", "580", "b", "i", "L"}}, []string{"launch"}},
		{Point{Setup: Setup{"clang 19", "580", "", "I", "l"}}, []string{"build inputs"}},
	} {
		if got := causes(was, c.now); !slices.Equal(got, c.want) {
			t.Errorf("%+v: got %q, want %q", c.now, got, c.want)
		}
	}
}

func TestABuildNamesItsFlagsOnce(t *testing.T) {
	for given, want := range map[[2]string]string{
		{"llvm", "-O3"}:               "llvm -O3",
		{"llvm -O1", "-O1"}:           "llvm -O1",
		{"llvm -g -w", "-O3 -g -w"}:   "llvm -O3 -g -w",
		{"llvm - patched", "-O3"}:     "llvm - patched -O3",
		{"vendor -cl-mad-enable", ""}: "vendor -cl-mad-enable",
	} {
		if got := (&Series{Compiler: given[0], Flags: given[1]}).Build(); got != want {
			t.Errorf("%q is named %q, want %q", given, got, want)
		}
	}
}
