// Package evaluate is the one path from planned variants to their records. A run and
// a search differ only in the groups that they hand to Evaluate.
package evaluate

import (
	"cmp"
	"context"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/result"
)

// buildsPerJob sets how many variants are built before any is measured: enough
// to keep the cores busy, and few enough that records come soon.
const buildsPerJob = 8

// A Variant is a planned variant, with the toolchain and the sources that build it. Evaluate never changes it.
type Variant struct {
	// Planned is the part of its record that is known before anything is built.
	Planned result.Record
	Source  *runners.Variant
	// Candidate says that it is a point of a search, of which only the binary is needed.
	Candidate bool
	// BuildLimit, unless 0, is the time that a search can spare for its build.
	BuildLimit time.Duration
	// Failed, if set, is a failure that an earlier run recorded. The variant is then not tried again.
	Failed *runners.Fault
}

// A Group is variants that run on one workload, and are compared with the first of them.
type Group struct {
	Variants []*Variant
	// Built has the artifacts of any variants that have been built already.
	Built map[*Variant]*runners.Artifact
	// Workload and Method are not needed where there is no session.
	Workload *Workload
	Method   *result.Method
	// GiveUp, unless 0, is the time above which a variant gets only two rounds.
	GiveUp time.Duration
	// Trial says that the records will not be shown. Resumed says that an earlier run recorded some of them.
	Trial, Resumed bool
	// Done gets each variant's result as soon as it is known, the baseline's before any that is
	// compared with it. It gets the baseline's a second time if that fails later on.
	Done func(Result) error
}

// An Evaluator builds and measures. One goroutine at a time may use it.
type Evaluator struct {
	session    *runners.Session // nil if there is nothing to launch on
	signatures *runners.Signatures
	jobs       chan struct{} // one token for each build in progress
	tell       func(doing string)
	current    *Workload // the one whose data is in memory
}

// New returns an evaluator that runs up to jobs builds at a time. With no session, it only builds.
func New(session *runners.Session, signatures *runners.Signatures, jobs int, tell func(doing string)) *Evaluator {
	return &Evaluator{session: session, signatures: signatures, jobs: make(chan struct{}, jobs), tell: tell}
}

// On returns an evaluator for another goroutine, which shares e's limit on builds.
func (e *Evaluator) On(session *runners.Session) *Evaluator {
	return &Evaluator{session: session, signatures: e.signatures, jobs: e.jobs, tell: e.tell}
}

// Renew frees the last workload's data, and ends the workers, so that the next launch is in a fresh one.
func (e *Evaluator) Renew() {
	if e.use(nil); e.session != nil {
		e.session.Renew()
	}
}

// An entry is a variant on its way through Evaluate.
type entry struct {
	*Variant
	group  *Group
	member *runners.Member // nil until it is built
}

// partSize is the most variants of one group that are built and held at once.
func (e *Evaluator) partSize() int { return 4 * buildsPerJob * cap(e.jobs) }

// Evaluate builds the groups' variants, checks and times them, and assembles their records.
// It builds and measures in turns, so that nothing is built while a kernel is timed.
// Groups that share a workload should come together.
func (e *Evaluator) Evaluate(ctx context.Context, groups ...*Group) error {
	for len(groups) > 0 {
		var turn [][]*entry // the first part of each group
		for size := 0; len(groups) > 0 && size < buildsPerJob*cap(e.jobs); groups = groups[1:] {
			part := groups[0].entries(groups[0].Variants[:min(len(groups[0].Variants), e.partSize())])
			turn, size = append(turn, part), size+len(part)
		}
		if err := e.build(ctx, slices.Concat(turn...)); err != nil {
			return err
		}
		for i, part := range turn {
			if e.session != nil && (i == 0 || turn[i-1][0].group.Workload != part[0].group.Workload) {
				if err := e.precheck(ctx, turn[i:]); err != nil {
					return err
				}
			}
			if err := e.measure(ctx, part); err != nil {
				return err
			}
		}
	}
	return nil
}

func (g *Group) entries(variants []*Variant) []*entry {
	part := make([]*entry, len(variants))
	for i, v := range variants {
		part[i] = &entry{Variant: v, group: g}
	}
	return part
}

// Build builds variants and launches nothing. Their artifacts can be handed to Evaluate later.
func (e *Evaluator) Build(ctx context.Context, variants []*Variant) ([]Result, error) {
	results := make([]Result, len(variants))
	return results, InParallel(ctx, len(variants), cap(e.jobs), func(ctx context.Context, i int) error {
		a, err := e.compile(ctx, variants[i])
		if err == nil {
			results[i] = assemble(variants[i], a, runners.Outcome{}, nil)
		}
		return err
	})
}

func (e *Evaluator) compile(ctx context.Context, v *Variant) (*runners.Artifact, error) {
	if v.Failed != nil {
		return v.Source.Failed(v.Failed), nil
	}
	e.jobs <- struct{}{}
	defer func() { <-e.jobs }()
	return v.Source.Build(ctx, runners.Purpose{
		Candidate: v.Candidate, InSweep: v.Planned.Swept, Signatures: e.signatures, Limit: v.BuildLimit,
	})
}

// build builds each entry and gives it a member. Preloads have a queue of
// their own, so that no build waits while the driver creates a context.
func (e *Evaluator) build(ctx context.Context, entries []*entry) error {
	var preloads errgroup.Group
	slots := make(chan struct{}, cap(e.jobs))
	err := InParallel(ctx, len(entries), cap(e.jobs), func(buildCtx context.Context, i int) (err error) {
		n, g := entries[i], entries[i].group
		if n.member = g.Workload.launched(n.Variant); n.member != nil {
			return nil
		}
		a := g.Built[n.Variant]
		if a == nil {
			e.announce(g, "building")
			if a, err = e.compile(buildCtx, n.Variant); err != nil {
				return err
			}
		}
		preloads.Go(func() error {
			slots <- struct{}{}
			defer func() { <-slots }()
			swept := n.Planned.Swept && n.Planned.Search == nil
			n.member = &runners.Member{ID: n.Planned.ID, Artifact: a.Preload(ctx), Swept: swept}
			if n.Variant != g.Variants[0] {
				n.member.GiveUp = g.GiveUp
			}
			return ctx.Err()
		})
		return nil
	})
	return cmp.Or(err, preloads.Wait())
}

// precheck prepares the first part's workload, and checks the parts that share it side by
// side. A part with many variants is left to its own batches, so that its records come soon.
func (e *Evaluator) precheck(ctx context.Context, parts [][]*entry) error {
	g := parts[0][0].group
	var members []*runners.Member
	for _, part := range parts {
		if part[0].group.Workload != g.Workload {
			break
		}
		if g.Workload.offer(part[0]); len(part[0].group.Variants) <= buildsPerJob {
			members = append(members, membersOf(part)...)
		}
	}
	e.announce(g, "preparing")
	if err := e.Prepare(ctx, g.Workload); err != nil {
		return err
	}
	e.announce(g, "checking")
	return e.session.Precheck(ctx, members, g.Workload.data)
}

// measure measures a whole group, one part at a time. It is given the first part, which is already built.
func (e *Evaluator) measure(ctx context.Context, part []*entry) error {
	g, baseline := part[0].group, part[0]
	held := unanimity{done: g.Done, over: g.Trial || g.Resumed || e.session == nil}
	measurePart := e.measurer(ctx, g, func(m *runners.Member, o runners.Outcome) error {
		n := baseline
		if m != n.member {
			n = part[slices.IndexFunc(part, func(n *entry) bool { return n.member == m })]
		}
		return held.add(assemble(n.Variant, m.Artifact, g.Workload.withRaces(m.Artifact, o), g.Workload))
	})
	for rest := g.Variants[len(part):]; ; rest = rest[len(part):] {
		if e.session != nil {
			e.announce(g, "measuring")
		}
		if err := measurePart(membersOf(part)); err != nil {
			return err
		}
		if err := held.end(g.Workload, len(rest) > 0); err != nil || len(rest) == 0 {
			return err
		}
		part = g.entries(rest[:min(len(rest), e.partSize())])
		if err := e.build(ctx, part); err != nil {
			return err
		}
	}
}

// measurer returns a function that measures the next part of a group, and
// calls done for each member. With no session, the outcomes are empty.
func (e *Evaluator) measurer(
	ctx context.Context, g *Group, done func(*runners.Member, runners.Outcome) error,
) func(part []*runners.Member) error {
	if e.session == nil {
		return func(part []*runners.Member) (err error) {
			for i := 0; i < len(part) && err == nil; i++ {
				err = done(part[i], runners.Outcome{})
			}
			return err
		}
	}
	method := *g.Method
	method.CheckOnly = method.CheckOnly || !g.Workload.HasAnswers()
	measurement := e.session.Measurement(g.Workload.data, &method, done)
	return func(part []*runners.Member) error { return measurement.Measure(ctx, part) }
}

func membersOf(part []*entry) (members []*runners.Member) {
	for _, n := range part {
		members = append(members, n.member)
	}
	return members
}

func (e *Evaluator) announce(g *Group, doing string) {
	if !g.Trial {
		e.tell(doing + " " + g.Variants[0].Planned.Kernel)
	}
}
