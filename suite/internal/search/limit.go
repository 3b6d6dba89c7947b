package search

import (
	"context"
	"time"

	"github.com/clgap/clgap/suite/internal/tune"
)

// A buildLimit keeps a point that makes the compiler slow from using up a search's time. The zero value is no limit.
type buildLimit struct {
	usual time.Duration
	// longer holds until end, for a kernel that is slow to build at any point.
	longer time.Duration
	end    time.Time
}

// now returns how long a build that starts now may take, or 0.
func (l buildLimit) now() time.Duration { return max(l.usual, min(l.longer, time.Until(l.end))) }

// limitBuilds sets the limit for a task with a deadline. It first builds,
// with no limit, stock and the likely choices, from which most points derive.
func (t *tuner) limitBuilds(ctx context.Context, task tune.Task, first []tune.Point) error {
	if task.Deadline.IsZero() {
		return nil
	}
	limit := buildLimit{usual: max(2*time.Second, time.Until(task.Deadline)/8), end: task.End}
	built, err := t.build(ctx, first)
	for _, c := range built {
		limit.longer = max(limit.longer, 3*c.Artifact.Took())
	}
	t.limit = limit
	return err
}
