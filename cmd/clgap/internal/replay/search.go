package replay

import (
	"context"
	"slices"

	"github.com/clgap/clgap/internal/strategy"
)

// Search returns the rows that the named strategy tries, one at a time, until
// it has tried budget of them or all. A space of flags alone starts from the
// stock settings, as a live search does.
func (s *Space) Search(ctx context.Context, name string, budget int, seed uint64) ([]int, error) {
	space := strategy.Space{Dims: s.dims, Points: s.points}
	if !slices.ContainsFunc(s.dims, func(d strategy.Dim) bool { return !d.Flag && d.Size > 1 }) {
		space.Start = []strategy.Point{make(strategy.Point, len(s.dims))}
	}
	searcher, err := strategy.New(name, space, seed)
	if err != nil {
		return nil, err
	}
	var trace []int
	for len(trace) < budget && ctx.Err() == nil {
		batch := searcher.Ask(1)
		if len(batch) == 0 {
			break
		}
		row := s.rows[key(batch[0])]
		searcher.Tell(batch[0], s.Times[row])
		trace = append(trace, row)
	}
	return trace, context.Cause(ctx)
}
