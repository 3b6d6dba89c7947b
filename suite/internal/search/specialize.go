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
	sp.assumes, sp.offers = true, map[*spec.Case]func(map[string]string) *spec.Case{}
	options, reason, err := s.offer(ctx, &sp, c)
	if err != nil {
		return nil, nil, err
	}
	if reason != "" {
		warnings = []string{"nothing is assumed of its launches: " + reason}
	}
	sp.options = slices.Concat(general.options, options)
	return &sp, warnings, nil
}

// offer finds what may be assumed of a case, and keeps that in the space.
func (s *Search) offer(ctx context.Context, sp *space, c *spec.Case) (_ []spec.Option, reason string, _ error) {
	offer, reason, err := s.Signatures.Offer(ctx, c, plan.Stock(sp.table).Flags, s.Environment.Executor != nil)
	if err != nil {
		return nil, "", err
	}
	sp.offers[c] = offer.Case
	return offer.Options, reason, nil
}

// assuming returns a case under a point's assumptions. They are proved anew for each case.
func (t *tuner) assuming(ctx context.Context, p tune.Point, c *spec.Case) (*spec.Case, error) {
	sp := t.space
	if !sp.assumes {
		return c, nil
	}
	if sp.offers[c] == nil {
		if _, _, err := t.search.offer(ctx, sp, c); err != nil {
			return nil, err
		}
	}
	return sp.offers[c](sp.labels(p)), nil
}
