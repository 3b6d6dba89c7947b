package evaluate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/kernels"
	"github.com/clgap/clgap/runners"
)

// A Workload is the inputs and the right answers that some groups of a kernel share.
type Workload struct {
	// Case is any of the cases that have this data, and Seed is that of its random inputs.
	Case *spec.Case
	Seed uint64
	// Baselines are tried in turn for the right answers that neither the suite nor the corpus gives.
	Baselines []*Variant
	// Unchecked says that those answers are not wanted, so that any output passes.
	Unchecked bool

	data      []spec.Data // nil unless it is the evaluator's current workload
	reference string      // for result.Check
	source    *Variant    // the baseline whose output is the right answer, if any
	doubts    []string    // warnings that the check is weak
	weak      bool        // every output has such a warning
	unknown   string      // why there is no right answer, if there is none
	// members are the baselines that have been built. Each keeps the outcome of its launch for the reference.
	members map[*Variant]*runners.Member
}

// WorkloadNames remembers the digests of data from files, which cases share.
type WorkloadNames map[*byte]string

// Of returns a name that is the same for cases with the same data.
func (n WorkloadNames) Of(c *spec.Case) string {
	short := func(b []byte) []byte {
		if len(b) < 1024 {
			return b
		}
		if n[&b[0]] == "" {
			n[&b[0]] = digest.Bytes(b)
		}
		return []byte(n[&b[0]])
	}
	buffers := slices.Clone(c.Buffers)
	for i := range buffers {
		b := &buffers[i]
		b.Fill.Data, b.Expect = short(b.Fill.Data), short(b.Expect)
	}
	if c.Kernel.Unrepeatable {
		return digest.Of(c.Kernel.Name, buffers, "unrepeatable")
	}
	if c.Kernel.Embedded { // a Go reference may read any variable
		return digest.Of(c.Kernel.Name, buffers, c.Vars)
	}
	return digest.Of(c.Kernel.Name, buffers)
}

// HasAnswers reports whether a prepared workload has a right answer for every output.
func (w *Workload) HasAnswers() bool { return w.unknown == "" }

// offer lets the workload use a baseline that has been built.
func (w *Workload) offer(n *entry) {
	if w.data == nil {
		w.keep(n.Variant, n.member)
	}
}

func (w *Workload) keep(v *Variant, m *runners.Member) {
	if w.members == nil {
		w.members = map[*Variant]*runners.Member{}
	}
	w.members[v] = m
}

// launched returns v's member if the workload has had to build it, and otherwise nil.
func (w *Workload) launched(v *Variant) *runners.Member {
	if w == nil {
		return nil
	}
	return w.members[v]
}

// use makes w the one workload whose data is held.
func (e *Evaluator) use(w *Workload) {
	if e.current != nil && e.current != w {
		e.current.data, e.current.members = nil, nil
	}
	e.current = w
}

// Prepare makes a workload's inputs and right answers, unless it has them. Evaluate calls it where it is needed.
func (e *Evaluator) Prepare(ctx context.Context, w *Workload) (err error) {
	if e.use(w); w.data != nil {
		return nil
	}
	k := w.Case.Kernel
	if w.data, err = kernels.Prepare(w.Case, w.Seed); err != nil {
		return fmt.Errorf("%s: %w", k.Pos, err)
	}
	if k.Unrepeatable {
		for i := range w.data {
			w.data[i].Want = nil
		}
		w.unknown = "its output cannot be checked, because the suite marks the kernel as unrepeatable"
		return nil
	}
	var sources []string
	if slices.ContainsFunc(w.data, func(d spec.Data) bool { return d.Want != nil }) {
		if sources = []string{"expect"}; k.Embedded {
			sources = []string{"go"}
		}
	}
	lacksAnswer := func(d spec.Data) bool { return d.Access.IsOutput() && d.Want == nil }
	if !w.Unchecked && slices.ContainsFunc(w.data, lacksAnswer) {
		sources, err = append(sources, "baseline"), e.captureReference(ctx, w)
	}
	w.reference, w.doubts, w.weak = strings.Join(sources, "+"), nil, true
	for i := range w.data {
		if doubt := kernels.Weakness(&w.data[i]); doubt != "" {
			w.doubts = append(w.doubts, doubt)
		} else if w.data[i].Access.IsOutput() {
			w.weak = false
		}
	}
	return err
}

// captureReference takes the missing answers from the first baseline that runs cleanly.
func (e *Evaluator) captureReference(ctx context.Context, w *Workload) error {
	w.unknown = fmt.Sprintf("its output cannot be checked, because the baseline %s gave no right answer "+
		"to compare with; mend that, or give the answer with expect", w.Baselines[0].Planned.Compiler)
	for _, v := range w.Baselines {
		if w.members[v] == nil {
			a, err := e.compile(ctx, v)
			if err != nil {
				return err
			}
			w.keep(v, &runners.Member{ID: v.Planned.ID, Artifact: a.Preload(ctx)})
		}
		data, err := e.session.CaptureReference(ctx, w.members[v], w.data)
		switch f, isFault := errors.AsType[*runners.Fault](err); {
		case err == nil:
			w.data, w.source, w.unknown = data, v, ""
			return nil
		case !isFault:
			return err
		case f.IsRace():
			w.unknown = racy(v)
		}
	}
	return nil
}

// withRaces returns an outcome in which a mismatch of the very binary that gave the right answer is a race.
// From then on the workload has no right answer, so no other variant is called wrong for differing from it.
func (w *Workload) withRaces(a *runners.Artifact, o runners.Outcome) runners.Outcome {
	if w == nil || w.source == nil || o.Fault == nil || !o.Fault.IsMismatch() {
		return o
	}
	if a.Identity() == w.members[w.source].Artifact.Identity() {
		o.Fault, o.Check, w.unknown = o.Fault.AsRace(), nil, racy(w.source)
	} else if !w.HasAnswers() {
		o.Fault = nil
	}
	return o
}

func racy(baseline *Variant) string {
	return fmt.Sprintf("its output cannot be checked, because the kernel has a race: the baseline %s gives different "+
		"outputs for the same inputs; give inputs on which the order of work-items does not matter",
		baseline.Planned.Compiler)
}
