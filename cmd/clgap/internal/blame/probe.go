package blame

import (
	"context"
	"fmt"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/suite/result"
)

// A Probe is one build that was tried, with its outcome.
type Probe struct {
	Build  string        `json:"build"`
	Status result.Status `json:"status"`
	// Detail says how a build that ran has failed.
	Detail string `json:"detail,omitempty"`
	// Value is the figure, or the time over the baseline's.
	Value *float64 `json:"value,omitempty"`
	// Shows says that the build has the symptom.
	Shows bool `json:"shows"`

	product
	sha256 string
}

// probe makes and judges some recipes. Those that give the same binary are measured once.
func (c *Case) probe(ctx context.Context, recipes ...recipe) ([]Probe, error) {
	probes := make([]Probe, len(recipes))
	group, making := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, r := range recipes {
		group.Go(func() (err error) {
			p := &probes[i]
			p.Build, p.Status = r.label, result.BuildFailed
			if p.product, err = c.make(making, r); p.path != "" {
				p.Status = result.OK
				p.sha256, err = digest.File(p.path)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := c.measure(ctx, probes); err != nil {
		return nil, err
	}
	for i := range probes {
		probes[i].Shows = c.shows(probes[i])
	}
	c.probes = append(c.probes, probes...)
	c.progress(fmt.Sprintf("%d builds tried", len(c.probes)))
	return probes, nil
}

func (c *Case) measure(ctx context.Context, probes []Probe) error {
	var binaries []string
	place := map[string]int{}
	for _, p := range probes {
		if _, seen := place[p.sha256]; !seen && p.path != "" {
			place[p.sha256], binaries = len(binaries), append(binaries, p.path)
		}
	}
	if c.kind == crash || len(binaries) == 0 {
		return nil
	}
	records, err := c.Measure(ctx, binaries, c.kind == slower)
	for i := 0; i < len(probes) && err == nil; i++ {
		if p := &probes[i]; p.path != "" {
			rec := &records[place[p.sha256]]
			p.Status, p.Detail, p.Value = rec.Status, rec.Detail, c.value(rec)
		}
	}
	return err
}

// shows reports whether a probe fails as the variant did, or has over half of its gap.
func (c *Case) shows(p Probe) bool {
	switch c.kind {
	case crash:
		return p.path == "" && strings.Contains(p.log, c.signature)
	case wrong:
		return p.path != "" && p.Status == c.Record.Status
	}
	return c.between(p.Value, c.value(c.Baseline)) > c.gap/2
}

// cures reports whether a probe passes, and has less than a third of the gap left against a reference value.
// Nothing checks the code behind a figure, and a build that is far better than the reference may have lost some.
func (c *Case) cures(p Probe, reference *float64) bool {
	left := c.between(p.Value, reference)
	switch c.kind {
	case slower:
		return left < c.gap/3
	case worse:
		return left < c.gap/3 && left > -c.gap
	}
	return p.Status == result.OK
}
