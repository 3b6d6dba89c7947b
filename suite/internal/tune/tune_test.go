package tune

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/clgap/clgap/internal/strategy"
)

// A model is an evaluator whose costs are known. Options 0 and 1 help, 2 and 3 do the
// same good and only once, 4 changes the binary and not its cost, 5 changes
// nothing, and 6 makes the trial look fast and fails on other inputs.
type model struct {
	evaluated []string
	renewed   bool
}

func (*model) name(p Point) string { return fmt.Sprint(p[0], p[1], p[2]|p[3], p[4], p[6]) }

func (m *model) cost(p Point) float64 {
	cost := math.Pow(0.5, float64(p[0])) * math.Pow(0.8, float64(p[1])) * math.Pow(0.9, float64(p[2]|p[3]))
	if p[6] == 1 && p[0]&p[1]&(p[2]|p[3])&p[4] == 1 {
		if m.renewed {
			return math.Inf(1)
		}
		return cost / 2
	}
	return cost
}

func (m *model) Identify(_ context.Context, points []Point) (names []string, _ error) {
	for _, p := range points {
		names = append(names, m.name(p))
	}
	return names, nil
}

func (m *model) Evaluate(_ context.Context, points []Point, _ float64) (costs []float64, _ error) {
	for _, p := range points {
		m.evaluated, costs = append(m.evaluated, m.name(p)), append(costs, m.cost(p))
	}
	return costs, nil
}

func (m *model) Renew() { m.renewed = true }

func (m *model) Compare(_ context.Context, base Point, others []Point) (ratios []Ratio, _ error) {
	for _, p := range others {
		r := m.cost(p) / m.cost(base)
		ratios = append(ratios, Ratio{r, r, r})
	}
	return ratios, nil
}

func task(name string, budget int) Task {
	return Task{Space: strategy.Space{Dims: slices.Repeat([]strategy.Dim{{Size: 2}}, 7)},
		Options: 7, Stock: make(Point, 7),
		Screen: []int{0, 1, 2, 3, 4, 5, 6}, Strategy: name, Seed: 1, Budget: budget, Batch: 4, Slack: 0.005}
}

func TestTheWinnerIsConfirmedAndShrunk(t *testing.T) {
	evaluator := &model{}
	out, err := Run(t.Context(), evaluator, task(strategy.Exhaustive, 1000))
	if err != nil {
		t.Fatal(err)
	}
	if w := out.Winner; w[0] != 1 || w[1] != 1 || w[2]+w[3] != 1 || w[4]+w[5]+w[6] != 0 {
		t.Errorf("the winner is %v", w)
	}
	if len(out.Without) != 3 || out.Without[0].Value != 2 || math.Abs(out.Without[1].Value-1.25) > 1e-9 {
		t.Errorf("the settings are worth %v", out.Without)
	}
	if !slices.Equal(out.Dropped, []int{5}) {
		t.Errorf("dropped %v, want the option that changes nothing", out.Dropped)
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(evaluator.evaluated)))
	if len(distinct) != 32 || len(evaluator.evaluated) != 32 {
		t.Errorf("%d evaluations of %d binaries, want each of 32 once", len(evaluator.evaluated), len(distinct))
	}
}

func TestTheBudgetIsSpentExactly(t *testing.T) {
	for _, name := range strategy.Names() {
		evaluator := &model{}
		if _, err := Run(t.Context(), evaluator, task(name, 13)); err != nil || len(evaluator.evaluated) != 13 {
			t.Errorf("%s: %d evaluations, error %v", name, len(evaluator.evaluated), err)
		}
	}
}

// flat is a kernel on which no option gains anything.
type flat struct{ model }

func (f *flat) Evaluate(ctx context.Context, points []Point, best float64) ([]float64, error) {
	costs, err := f.model.Evaluate(ctx, points, best)
	return slices.Repeat([]float64{1}, len(costs)), err
}

func TestAKernelWithNothingToGiveEndsEarly(t *testing.T) {
	evaluator, patient := &flat{}, task(strategy.Model, 1000)
	patient.Patience, patient.Space.Start = 8, []Point{patient.Stock}
	out, err := Run(t.Context(), evaluator, patient)
	if err != nil || len(evaluator.evaluated) > 8+patient.Batch || out.Confirmations > 0 ||
		!slices.Equal(out.Winner, patient.Stock) {
		t.Errorf("%d evaluations give %+v, %v", len(evaluator.evaluated), out, err)
	}
}

func TestNothingIsConfirmedOnceTheTimeIsUp(t *testing.T) {
	evaluator, late := &model{}, task(strategy.Random, 1000)
	late.Deadline, late.End = time.Unix(1, 0), time.Unix(1, 0)
	out, err := Run(t.Context(), evaluator, late)
	if err != nil || len(evaluator.evaluated) > late.Batch || out.Confirmations > 0 || out.Winner == nil {
		t.Errorf("%d evaluations give %+v, %v", len(evaluator.evaluated), out, err)
	}
}

func TestAStartKeepsAChoiceThatChangesNothingAlone(t *testing.T) {
	started, start := task(strategy.Model, 3), Point{1, 0, 0, 0, 0, 1, 0}
	started.Space.Start = []Point{start}
	out, err := Run(t.Context(), new(model), started)
	if err != nil || !slices.Equal(out.Visits[0].Point, start) {
		t.Errorf("got %+v, %v; want %v first", out, err, start)
	}
}
