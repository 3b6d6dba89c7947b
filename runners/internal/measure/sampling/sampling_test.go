package sampling

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/clgap/clgap/internal/stats"
	"github.com/clgap/clgap/runners/internal/measure/bench"
	"github.com/clgap/clgap/suite/result"
)

func defaultMethod() *result.Method {
	return &result.Method{MinRounds: 10, Precision: 0.005, MaxTime: 200 * time.Millisecond, LeastEffect: 0.02}
}

// A simulation is a device whose speed wanders, rises as it heats, differs from
// turn to turn and launch to launch, and is now and then disturbed.
type simulation struct {
	name     string
	launch   time.Duration
	jitter   float64 // of each launch, as the deviation of its logarithm
	turn     float64 // shared by the launches of a turn
	wander   float64 // the step of a random walk, at each turn
	heating  float64 // added at each turn
	outliers float64 // the share of launches that take up to twice as long
}

var simulations = []simulation{
	{name: "quiet GPU", launch: 300 * time.Microsecond,
		jitter: 0.003, turn: 0.001, wander: 0.001, heating: 0.0002, outliers: 0.005},
	{name: "near the precision", launch: 2 * time.Millisecond,
		jitter: 0.005, turn: 0.003, wander: 0.002, heating: 0.0005, outliers: 0.01},
	{name: "shared GPU", launch: 500 * time.Microsecond,
		jitter: 0.02, turn: 0.01, wander: 0.005, heating: 0.0005, outliers: 0.03},
	{name: "busy CPU", launch: 4 * time.Millisecond,
		jitter: 0.03, turn: 0.02, wander: 0.01, heating: 0.002, outliers: 0.05},
	{name: "long kernel", launch: 50 * time.Millisecond,
		jitter: 0.01, turn: 0.005, wander: 0.005, heating: 0.002, outliers: 0.02},
}

// group returns variants whose true times are the simulation's times the ratios.
func (s simulation) group(rng *rand.Rand, ratios ...float64) Group {
	drift := 0.0
	return Group{Size: len(ratios), Paired: true, Launch: func(member, count int) ([]bench.Sample, error) {
		drift += s.heating + s.wander*rng.NormFloat64()
		level := drift + s.turn*rng.NormFloat64()
		samples := make([]bench.Sample, count)
		for i := range samples {
			t := float64(s.launch) * ratios[member] * math.Exp(level+s.jitter*rng.NormFloat64())
			if rng.Float64() < s.outliers {
				t *= 1 + rng.Float64()
			}
			samples[i] = bench.Sample{Device: time.Duration(t), Host: time.Duration(t) + 10*time.Microsecond}
		}
		return samples, nil
	}}
}

func measure(t *testing.T, g Group, rng *rand.Rand) []Outcome {
	t.Helper()
	outcomes, err := Measure(g, defaultMethod(), rng)
	if err != nil {
		t.Fatal(err)
	}
	return outcomes
}

const trials = 4000

func TestSimulatedDevices(t *testing.T) {
	const truth = 1.08
	for i, s := range simulations {
		t.Run(s.name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(uint64(i), 7))
			var alarms, coveredSame, coveredSlower, found float64
			for range trials {
				outcomes := measure(t, s.group(rng, 1, 1, truth), rng)
				same, slower := outcomes[1].Comparison, outcomes[2].Comparison
				alarms += share(same.Verdict == result.Faster || same.Verdict == result.Slower)
				coveredSame += share(same.Low <= 1 && 1 <= same.High)
				coveredSlower += share(slower.Low <= truth && truth <= slower.High)
				found += share(slower.Verdict == result.Slower)
			}
			t.Logf("false alarms %.3f%%, coverage %.1f%% and %.1f%%, 8%% slowdown found %.1f%%",
				alarms, coveredSame, coveredSlower, found)
			if alarms > 0.25 {
				t.Errorf("identical variants were called faster or slower in %.2f%% of trials, want at most 0.25%%",
					alarms)
			}
			if min(coveredSame, coveredSlower) < 93 || max(coveredSame, coveredSlower) > 97 {
				t.Errorf("intervals covered the truth in %.1f%% and %.1f%% of trials, want 93 to 97%%",
					coveredSame, coveredSlower)
			}
			if found < 90 {
				t.Errorf("an 8%% slowdown was found in %.1f%% of trials, want at least 90%%", found)
			}
		})
	}
}

func share(happened bool) float64 {
	if happened {
		return 100.0 / trials
	}
	return 0
}

func TestEveryRoundIsShuffledAndHasTheBaseline(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	g := simulations[4].group(rng, 1, 1, 1)
	var turns []int
	launch := g.Launch
	g.Launch = func(member, count int) ([]bench.Sample, error) {
		turns = append(turns, member)
		return launch(member, count)
	}
	outcomes := measure(t, g, rng)
	orders := map[[3]int]bool{}
	for round := range slices.Chunk(turns[3:], 3) { // after one pass of warming up
		orders[[3]int(round)] = true
		if !slices.Equal(slices.Sorted(slices.Values(round)), []int{0, 1, 2}) {
			t.Fatalf("a round was %v", round)
		}
	}
	if len(orders) < 3 {
		t.Errorf("the rounds had only the orders %v", orders)
	}
	if n := len(outcomes[1].Timing.RoundsNS); n != 10 {
		t.Errorf("a kernel that is past the time cap got %d rounds, want the least, 10", n)
	}
}

func TestStoppingIgnoresWhereTheIntervalLies(t *testing.T) {
	rounds := func(ratio float64) int {
		rng := rand.New(rand.NewPCG(3, 3))
		return len(measure(t, simulations[1].group(rng, 1, ratio), rng)[1].Timing.RoundsNS)
	}
	if same, slower := rounds(1), rounds(1.1); same != slower {
		t.Errorf("with the same noise, equal variants got %d rounds and unequal ones %d", same, slower)
	}
}

func constant(times ...time.Duration) Group {
	launch := func(member, count int) ([]bench.Sample, error) {
		return slices.Repeat([]bench.Sample{{Device: times[member], Host: times[member]}}, count), nil
	}
	return Group{Size: len(times), Paired: true, Resolution: time.Microsecond, Launch: launch}
}

func TestCoarseTimerGivesNoVerdict(t *testing.T) {
	o := measure(t, constant(10*time.Microsecond, 11*time.Microsecond), rand.New(rand.NewPCG(1, 1)))[1]
	if o.Comparison.Verdict != result.Inconclusive || len(o.Warnings) != 1 {
		t.Errorf("times one timer step apart gave %v [%v, %v] with warnings %q",
			o.Comparison.Verdict, o.Comparison.Low, o.Comparison.High, o.Warnings)
	}
}

func TestWarmUpLastsItsTime(t *testing.T) {
	g, method := constant(time.Millisecond), defaultMethod()
	method.Warmup = 50 * time.Millisecond
	launches, enough := 0, errors.New("the rounds began")
	launch := g.Launch
	g.Launch = func(member, count int) ([]bench.Sample, error) {
		if count > 1 {
			return nil, enough
		}
		launches++
		return launch(member, count)
	}
	_, err := Measure(g, method, rand.New(rand.NewPCG(1, 1)))
	if !errors.Is(err, enough) || launches < 50 || launches > 51 {
		t.Errorf("a 1 ms kernel warmed up with %d launches (%v), want 50", launches, err)
	}
}

func TestJudge(t *testing.T) {
	for _, c := range []struct {
		low, high float64
		want      result.Verdict
	}{
		{1.021, 1.05, result.Slower}, {0.95, 0.979, result.Faster}, {0.981, 1.019, result.Same},
		{1.021, 1.5, result.Inconclusive}, {0.5, 0.979, result.Inconclusive}, {1.25, 1.5, result.Slower},
		{1.01, 1.03, result.Inconclusive}, {0.9, 1.1, result.Inconclusive},
	} {
		if got := stats.Verdict(c.low, c.high, 0.02); got != c.want {
			t.Errorf("[%v, %v] is %s, want %s", c.low, c.high, got, c.want)
		}
	}
}

func TestOnlyLongLaunchesOnAWarmDeviceSkipTheWarmUp(t *testing.T) {
	for _, c := range []struct {
		launch    time.Duration
		warm      bool
		discarded int
	}{{40 * time.Millisecond, true, 0}, {40 * time.Millisecond, false, 3}, {6 * time.Millisecond, true, 2}} {
		launches, method := 0, defaultMethod()
		method.Warmup = 100 * time.Millisecond
		outcomes, err := Measure(Group{Size: 1, Warm: c.warm, Launch: func(_, count int) ([]bench.Sample, error) {
			launches += count
			return slices.Repeat([]bench.Sample{{Device: c.launch, Host: c.launch}}, count), nil
		}}, method, rand.New(rand.NewPCG(1, 1)))
		if err != nil {
			t.Fatal(err)
		}
		if got := launches - len(slices.Concat(outcomes[0].Timing.RoundsNS...)); got != c.discarded {
			t.Errorf("%+v: %d launches were discarded", c, got)
		}
	}
}

func TestASweptVariantThatIsPlainlyBehindGetsTheFewestRounds(t *testing.T) {
	g := constant(100*time.Microsecond, 105*time.Microsecond, 120*time.Microsecond, 120*time.Microsecond)
	g.Swept, g.Fastest = []bool{false, true, true, false}, new(time.Duration)
	var rounds []int
	for _, o := range measure(t, g, rand.New(rand.NewPCG(1, 1))) {
		rounds = append(rounds, len(o.Timing.RoundsNS))
	}
	if want := []int{20, 20, 10, 20}; !slices.Equal(rounds, want) {
		t.Errorf("the rounds are %v, want %v", rounds, want)
	}
}

func TestALongVariantThatIsPlainlyBehindGetsFewerRounds(t *testing.T) {
	g := constant(100*time.Millisecond, 105*time.Millisecond, 120*time.Millisecond)
	g.Swept, g.Fastest = []bool{false, true, true}, new(time.Duration)
	method := &result.Method{MinRounds: 10, BehindRounds: 4, MaxTime: 200 * time.Millisecond}
	outcomes, err := Measure(g, method, rand.New(rand.NewPCG(1, 1)))
	if err != nil {
		t.Fatal(err)
	}
	for i, want := range []int{10, 10, 4} {
		if got := len(outcomes[i].Timing.RoundsNS); got != want {
			t.Errorf("variant %d has %d rounds, want %d", i, got, want)
		}
	}
}

func TestASweepHasShortTurns(t *testing.T) {
	for launch, want := range map[time.Duration]int{
		10 * time.Microsecond: 6, 150 * time.Microsecond: 3, 300 * time.Microsecond: 1,
	} {
		g := constant(launch, launch)
		g.Swept, g.Fastest = []bool{false, true}, new(time.Duration)
		if got := len(measure(t, g, rand.New(rand.NewPCG(1, 1)))[1].Timing.RoundsNS[0]); got != want {
			t.Errorf("a turn has %d launches of %v, want %d", got, launch, want)
		}
	}
}

func TestTheTimeLimitCountsAllThatHoldsTheDevice(t *testing.T) {
	sample := bench.Sample{Device: 5 * time.Microsecond, Host: 20 * time.Microsecond, Untimed: 380 * time.Microsecond}
	g := Group{Size: 1, Launch: func(_, count int) ([]bench.Sample, error) {
		return slices.Repeat([]bench.Sample{sample}, count), nil
	}}
	method := &result.Method{MinRounds: 2, Precision: -0.5, MaxTime: 100 * time.Millisecond} // never precise enough
	outcomes, err := Measure(g, method, rand.New(rand.NewPCG(1, 1)))
	if err != nil || len(outcomes[0].Timing.RoundsNS) != 10 {
		t.Errorf("want 10 rounds of 25 launches that take 0.4 ms each, got %+v, %v", outcomes, err)
	}
}

func TestALongTrialIsLaunchedTwice(t *testing.T) {
	launches := 0
	g := Group{Size: 2, Paired: true, GiveUp: []time.Duration{0, time.Millisecond},
		Launch: func(_, count int) ([]bench.Sample, error) {
			launches += count
			return []bench.Sample{{Device: time.Second, Host: time.Second}}, nil
		}}
	if measure(t, g, rand.New(rand.NewPCG(1, 1))); launches != 4 {
		t.Errorf("the trial and its baseline have %d launches, want 4", launches)
	}
}
