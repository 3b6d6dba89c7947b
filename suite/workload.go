package suite

import (
	"bytes"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/kernels"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/result"
)

// A workload is the inputs and right answers that some tasks of a kernel share.
type workload struct {
	name  string
	tasks []*task

	data      []spec.Data    // nil until it is needed, and again after its last task
	reference string         // for result.Check
	learnedAt *result.Record // the baseline whose output is the right answer, if any
	doubts    []string       // warnings about the right answer
	unknown   string         // why there is no right answer, if there is none
}

// workloadNames remembers the digests of data from files, which cases share.
type workloadNames map[*byte]string

// of returns a name that is the same for cases with the same data.
func (n workloadNames) of(c *spec.Case) string {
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
	if c.Kernel.Embedded { // a Go reference may read any variable
		return digest.Of(c.Kernel.Name, buffers, c.Vars)
	}
	return digest.Of(c.Kernel.Name, buffers)
}

// prepare makes the inputs and the right answers. Where the suite and the
// corpus give none, they are the output of the first baseline that runs cleanly.
func (w *workload) prepare(ctx context.Context, dev *runners.Device, seed uint64) (err error) {
	first := w.tasks[0].kernelCase
	if w.data, err = kernels.Prepare(first, seed); err != nil {
		return fmt.Errorf("%s: kernel %q: %w", first.Kernel.Pos, first.Kernel.Name, err)
	}
	var sources []string
	if slices.ContainsFunc(w.data, func(d spec.Data) bool { return d.Want != nil }) {
		sources = []string{"expect"}
		if first.Kernel.Embedded {
			sources = []string{"go"}
		}
	}
	if slices.ContainsFunc(w.data, func(d spec.Data) bool { return d.Access.IsOutput() && d.Want == nil }) {
		sources = append(sources, "baseline")
		err = w.learn(ctx, dev)
	}
	w.reference = strings.Join(sources, "+")
	return err
}

func (w *workload) learn(ctx context.Context, dev *runners.Device) error {
	for _, t := range w.tasks {
		baseline := t.variants[0]
		if baseline.Record.Status == "" {
			if err := baseline.Build(ctx); err != nil {
				return err
			}
		}
		data, err := dev.CaptureReference(ctx, baseline, w.data)
		if err != nil {
			return err
		}
		if data != nil {
			w.doubts = uniformAnswers(w.data, data)
			w.data, w.learnedAt = data, &baseline.Record
			return nil
		}
	}
	w.unknown = fmt.Sprintf("its output cannot be checked, because the baseline %s gave no right answer to compare with; "+
		"mend that, or give the answer with expect", w.tasks[0].variants[0].Record.Compiler)
	return nil
}

// uniformAnswers warns of each learned answer that is one value many times over, as when random inputs saturate a result.
func uniformAnswers(before, after []spec.Data) (warnings []string) {
	const many = 64
	for i, d := range after {
		if before[i].Want == nil && d.Want != nil && d.Count >= many && bytes.Equal(d.Want[d.Type.Size:], d.Want[:len(d.Want)-d.Type.Size]) {
			warnings = append(warnings, "every element of "+d.Name+" has the same value, so the check proves little; give inputs that suit the kernel")
		}
	}
	return warnings
}

// label says in a record what its output was checked against. One that passed
// for want of a right answer is not ok.
func (w *workload) label(rec *result.Record) {
	switch {
	case w.unknown != "" && rec.Status == result.OK:
		rec.Status, rec.Detail, rec.Check = result.Unsupported, w.unknown, nil
	case rec.Check != nil:
		rec.Check.Reference = w.reference
		rec.Warnings = slices.Concat(rec.Warnings, w.doubts)
	}
	if from := w.learnedAt; from != nil && rec.Status == result.Wrong && strings.Contains(rec.Detail, ", want ") &&
		!maps.Equal(rec.Params, from.Params) {
		var at []string
		for _, name := range slices.Sorted(maps.Keys(from.Params)) {
			at = append(at, fmt.Sprintf("%s=%v", name, from.Params[name]))
		}
		rec.Detail += fmt.Sprintf("\nThe right answer is %s's output at %s. A value that changes the answer needs a kernel table of its own.",
			from.Compiler, strings.Join(at, " "))
	}
}
