package search

import (
	"slices"
	"testing"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite/internal/tune"
	"github.com/clgap/clgap/suite/result"
)

func TestTimeAndBudgetFollowTheProgramsTime(t *testing.T) {
	var kernels []*kernelSearch
	for _, share := range []float64{0.75, 0.249, 0.001} {
		kernels = append(kernels,
			&kernelSearch{first: &spec.Case{Kernel: &spec.Kernel{Share: share}}, spaces: []*space{nil}})
	}
	s := &Search{Options: Options{Time: time.Hour}, Started: time.Now(), Method: new(result.Method)}
	sc := s.newSchedule(kernels)
	var budgets []int
	for _, k := range kernels {
		budgets = append(budgets, sc.budget(k.first.Kernel, 100))
	}
	if want := []int{100, 74, 10}; !slices.Equal(budgets, want) {
		t.Errorf("the budgets are %v, want %v", budgets, want)
	}
	trials, up := sc.begin(kernels[0].first.Kernel, false, 1)
	if got := trials.Sub(s.Started).Round(time.Minute); got != 22*time.Minute || up.After(sc.end) {
		t.Errorf("the first kernel's trials get %v of an hour, and its time is up at %v", got, up.Sub(s.Started))
	}
}

func TestASearchStartsFromWhatHasWon(t *testing.T) {
	option := func(name string) spec.Option {
		return spec.Option{Name: name, Choices: []spec.Choice{{Label: "no"}, {Label: "a"}, {Label: "b"}}}
	}
	sp := &space{table: &spec.CompilerTable{Name: "llvm"}, options: []spec.Option{option("x"), option("y")}}
	own, other := &spec.Kernel{Name: "own"}, &spec.Kernel{Name: "other"}
	var e experience
	e.add(own, sp, tune.Point{0, 2})
	e.add(other, sp, tune.Point{2, 0})
	e.add(other, sp, tune.Point{1, 0}) // which the likely point has anyway
	e.add(other, &space{table: &spec.CompilerTable{Name: "vendor"}, options: sp.options}, tune.Point{2, 2})
	got := slices.Concat(e.starts(own, sp, tune.Point{1, 0}))
	if want := []tune.Point{{1, 2}, {2, 0}}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestLongFinalLaunchesTakeTimeFromTheTrials(t *testing.T) {
	k := &kernelSearch{first: &spec.Case{Kernel: new(spec.Kernel)}, spaces: []*space{nil}}
	s := &Search{Options: Options{Time: time.Hour}, Started: time.Now(), Method: new(result.Method)}
	sc := s.newSchedule([]*kernelSearch{k})
	sc.reserve(k.first.Kernel, 40*time.Minute)
	if trials, _ := sc.deadlines(1); trials.Sub(s.Started).Round(time.Minute) != 10*time.Minute {
		t.Errorf("the trials get %v, want half of the 20 minutes that are left", trials.Sub(s.Started))
	}
}

func TestAStartJoinsItsChoicesToTheLikelyOnes(t *testing.T) {
	option := func(name string, likely int, starts ...string) spec.Option {
		return spec.Option{Name: name, Likely: likely,
			Choices: []spec.Choice{{Label: "no"}, {Label: "a"}, {Label: "b", Starts: starts}}}
	}
	sp := &space{options: []spec.Option{option("x", 1), option("y", 0, "deep", "wide"), option("z", 1, "deep")}}
	got := sp.forStrategy(tune.Point{0, 0, 0}, nil).Start
	if want := []tune.Point{{0, 0, 0}, {1, 0, 1}, {1, 2, 2}, {1, 2, 1}}; !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestASlowKernelsBuildsGetLongerOnlyWhileThereIsTime(t *testing.T) {
	for left, want := range map[time.Duration]time.Duration{
		time.Hour: 30 * time.Minute, 10 * time.Minute: 10 * time.Minute, -time.Minute: time.Minute,
	} {
		limit := buildLimit{usual: time.Minute, longer: 30 * time.Minute, end: time.Now().Add(left)}
		if got := limit.now().Round(time.Minute); got != want {
			t.Errorf("with %v left, a build gets %v, want %v", left, got, want)
		}
	}
	if got := new(buildLimit).now(); got != 0 {
		t.Errorf("a search with no deadline gives a build %v", got)
	}
}
