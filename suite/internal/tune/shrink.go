package tune

import (
	"cmp"
	"context"
	"slices"
)

// shrink removes options from the winner as long as its cost hardly rises, and records what each remaining
// option is worth. Every loss is measured against the original winner, so that small losses cannot add up.
func (s *search) shrink(ctx context.Context) error {
	original, lost := s.out.Winner, 1.0
	for {
		if s.out.Without = map[int]Ratio{}; past(s.End) {
			return nil
		}
		if err := s.dropNoOps(ctx); err != nil {
			return err
		}
		set := s.set(s.out.Winner)
		if len(set) == 0 {
			return nil
		}
		ratios, err := s.compare(ctx, s.out.Winner, s.withoutEach(set))
		if err != nil {
			return err
		}
		var removable []int
		for i, d := range set {
			if s.out.Without[d] = ratios[i]; s.keeps(Ratio{ratios[i].Value * lost, ratios[i].Low * lost, 0}) {
				removable = append(removable, d)
			}
		}
		if len(removable) == 0 {
			return nil
		}
		slices.SortStableFunc(removable, func(a, b int) int {
			return cmp.Compare(s.out.Without[a].Value, s.out.Without[b].Value)
		})
		next, ratio, err := s.dropMost(ctx, original, removable)
		if next == nil {
			return err
		}
		s.out.Winner, lost = next, ratio
	}
}

func (s *search) keeps(r Ratio) bool {
	return r.Value > 0 && (r.Value <= 1+s.Slack || r.Low <= 1 && r.Value <= 1+s.Doubt)
}

// dropMost returns the winner without as many of the first removable options as it can lose
// together, and its cost relative to the original's. It returns nil if the winner can lose none.
func (s *search) dropMost(ctx context.Context, original Point, removable []int) (Point, float64, error) {
	var candidates []Point
	for n := len(removable); n > 0; n = n * 2 / 3 {
		p := slices.Clone(s.out.Winner)
		for _, d := range removable[:n] {
			p[d] = 0
		}
		candidates = append(candidates, p)
	}
	ratios, err := s.compare(ctx, original, candidates)
	if i := slices.IndexFunc(ratios, s.keeps); i >= 0 {
		return candidates[i], ratios[i].Value, err
	}
	return nil, 0, err
}

// dropNoOps removes the options that do not change the winner's binary.
func (s *search) dropNoOps(ctx context.Context) error {
	set := s.set(s.out.Winner)
	names, err := s.evaluator.Identify(ctx, append(s.withoutEach(set), s.out.Winner))
	if err != nil {
		return err
	}
	own := names[len(set)]
	// Two options can each do the other's work, so each step is confirmed.
	var steps []Point
	p := s.out.Winner
	for i, d := range set {
		if names[i] == own {
			p = with(p, d, 0)
			steps = append(steps, p)
		}
	}
	if names, err = s.evaluator.Identify(ctx, steps); err != nil {
		return err
	}
	for i, name := range slices.Backward(names) {
		if name != own {
			continue
		}
		if s.out.Winner = steps[i]; i < len(steps)-1 {
			return s.dropNoOps(ctx)
		}
		break
	}
	return nil
}

// set returns the options in which p is not at the first choice.
func (s *search) set(p Point) (dims []int) {
	for d, choice := range p[:s.Options] {
		if choice != 0 {
			dims = append(dims, d)
		}
	}
	return dims
}

func (s *search) withoutEach(dims []int) (points []Point) {
	for _, d := range dims {
		points = append(points, with(s.out.Winner, d, 0))
	}
	return points
}
