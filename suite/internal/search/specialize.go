package search

import (
	"context"
	"slices"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/internal/tune"
)

// specialized returns a space at a case's params, with what may be assumed of the case as further options.
func (s *Search) specialized(ctx context.Context, general *space, c *spec.Case) (_ *space, warnings []string, _ error) {
	sp := *general
	sp.pin(c)
	offer, reason, err := s.Signatures.Offer(ctx, c, plan.Stock(sp.table).Flags, s.Environment.Executor != nil)
	if err != nil {
		return nil, nil, err
	}
	if reason != "" {
		warnings = []string{"nothing is assumed of its launches: " + reason}
	}
	sp.assumes, sp.options = true, slices.Concat(general.options, offer.Options)
	return &sp, warnings, nil
}

// assuming returns a case under a point's assumptions. They are proved anew for each case.
func (t *tuner) assuming(ctx context.Context, p tune.Point, c *spec.Case) (*spec.Case, error) {
	if !t.space.assumes {
		return c, nil
	}
	labels := t.space.labels(p)
	if t.offers[c] == nil {
		s := t.search
		offer, _, err := s.Signatures.Offer(ctx, c, plan.Stock(t.space.table).Flags, s.Environment.Executor != nil)
		if err != nil {
			return nil, err
		}
		t.offers[c] = offer.Case
	}
	return t.offers[c](labels), nil
}
