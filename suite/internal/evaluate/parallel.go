package evaluate

import (
	"context"

	"golang.org/x/sync/errgroup"
)

// InParallel does work for each i below n, jobs at a time, and starts no more after an error.
func InParallel(ctx context.Context, n, jobs int, work func(ctx context.Context, i int) error) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(jobs)
	for i := range n {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			return work(ctx, i)
		})
	}
	return group.Wait()
}
