package suite

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/internal/folder"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/result"
)

// buildsPerJob sets how many variants are built before any is measured: enough
// to keep the cores busy, and few enough that records come soon.
const buildsPerJob = 8

// partSize is the most variants of one case that are built and held at once.
func (o *Options) partSize() int { return 4 * buildsPerJob * o.Jobs }

// A runner takes the tasks of one run through building and measuring, in turns,
// so that nothing builds while something is timed.
type runner struct {
	Options
	dev        *runners.Device
	out        *folder.Folder
	compilers  map[compilerKey]*runners.Compiler
	signatures *runners.Signatures
	current    *workload

	writing     sync.Mutex // over out
	mu          sync.Mutex // over calls of Progress
	done, total int
}

type compilerKey struct {
	table  *spec.CompilerTable
	target string
}

func (r *runner) tell(doing, note string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.Progress(Progress{Done: r.done, Total: r.total, Doing: doing, Note: note})
}

func (r *runner) work(ctx context.Context, run *result.Run, groups []plan.Group) error {
	tasks, err := r.tasks(run, groups)
	if err != nil {
		return err
	}
	if r.Shards > 0 {
		tasks = r.shard(run, tasks)
	}
	if err := r.begin(run); err != nil {
		return err
	}
	for len(tasks) > 0 {
		var turn []*task
		var variants []*runners.Variant
		for ; len(tasks) > 0 && len(variants) < buildsPerJob*r.Jobs; tasks = tasks[1:] {
			if t := tasks[0].pending(r.out.Done); t != nil {
				turn, variants = append(turn, t), append(variants, t.variants[:min(len(t.variants), r.partSize())]...)
			}
		}
		if err := r.build(ctx, variants); err != nil {
			return err
		}
		if err := r.measureTurn(ctx, turn); err != nil {
			return err
		}
	}
	return nil
}

// measureTurn takes the tasks that share a workload through their first checks together, and then measures each.
func (r *runner) measureTurn(ctx context.Context, turn []*task) error {
	for i, t := range turn {
		if len(r.Targets) == 0 && (i == 0 || turn[i-1].workload != t.workload) {
			if err := r.screen(ctx, turn[i:]); err != nil {
				return err
			}
		}
		if err := r.measure(ctx, t); err != nil {
			return err
		}
	}
	return nil
}

// screen prepares the first task's workload, and checks what shares it. A task
// with many variants is left to its own batches, so that its records come soon.
func (r *runner) screen(ctx context.Context, tasks []*task) error {
	w := tasks[0].workload
	if r.current != w {
		if r.current != nil {
			r.current.data = nil
		}
		r.current = w
		r.tell("preparing "+tasks[0].kernelCase.Kernel.Name, "")
		if err := w.prepare(ctx, r.dev, r.Method.Seed); err != nil {
			return err
		}
	}
	var variants []*runners.Variant
	for _, t := range tasks {
		if t.workload == w && len(t.variants) <= buildsPerJob {
			variants = append(variants, t.variants...)
		}
	}
	r.tell("checking "+tasks[0].kernelCase.Kernel.Name, "")
	return r.dev.Screen(ctx, variants, w.data)
}

func (r *runner) begin(run *result.Run) error {
	if err := r.out.Begin(run); err != nil {
		return err
	}
	r.total = len(run.Plan)
	for _, key := range run.Plan {
		if r.out.Done[key].Status != "" {
			r.done++
		}
	}
	switch {
	case r.out.Earlier != "":
		r.tell("", "The last run is kept in "+r.out.Earlier+".")
	case r.done > 0:
		r.tell("", fmt.Sprintf("Resuming: %d of %d variants are done.", r.done, r.total))
	case len(r.out.Done) > 0 && len(r.out.Trials) == 0:
		r.tell("", "Starting over: the suite, the tools or the options differ from those of the unfinished run.")
	}
	return nil
}

// build compiles the variants that have no status yet. Their preloads have a
// queue of their own, so that no core waits for the driver to make a context.
func (r *runner) build(ctx context.Context, variants []*runners.Variant) error {
	variants = slices.DeleteFunc(slices.Clone(variants), func(v *runners.Variant) bool {
		// A baseline that is on record as failed gets no second chance: no ratio may rest on it.
		if was := r.out.Done[v.Record.Key]; was.Status != "" && was.Status != result.OK {
			v.Record.Status, v.Record.Detail = was.Status, was.Detail
		}
		return v.Record.Status != ""
	})
	compiled := make(chan *runners.Variant, len(variants))
	var preloads sync.WaitGroup
	for range min(r.Jobs, len(variants)) {
		preloads.Go(func() {
			for v := range compiled {
				v.Preload(ctx)
			}
		})
	}
	err := inParallel(ctx, len(variants), r.Jobs, func(ctx context.Context, i int) error {
		r.tell("building "+variants[i].Record.Kernel, "")
		err := variants[i].Compile(ctx)
		if err == nil {
			compiled <- variants[i]
		}
		return err
	})
	close(compiled)
	preloads.Wait()
	return cmp.Or(err, ctx.Err())
}

// measure records a task whose first part is built, a part at a time.
func (r *runner) measure(ctx context.Context, t *task) error {
	measurePart := r.measurer(ctx, r.dev, t.workload)
	for part := range slices.Chunk(t.variants, r.partSize()) {
		if err := r.build(ctx, part); err != nil {
			return err
		}
		if err := measurePart(part); err != nil {
			return err
		}
		for _, v := range part {
			if v != t.variants[0] {
				v.Forget()
			}
		}
	}
	t.variants[0].Forget()
	return nil
}

// measurer returns a function that checks, times and records the parts of one
// group on a prepared workload. For a target, it only records them.
func (r *runner) measurer(ctx context.Context, dev *runners.Device, w *workload) func(part []*runners.Variant) error {
	if len(r.Targets) > 0 {
		return r.recordAll
	}
	method := *r.Method
	method.CheckOnly = method.CheckOnly || w.unknown != ""
	held := unanimity{record: r.record}
	m := dev.Measurement(w.data, &method, func(v *runners.Variant) error {
		w.label(&v.Record)
		return held.add(v)
	})
	return func(part []*runners.Variant) error {
		r.tell("measuring "+part[0].Record.Kernel, "")
		held.over = held.over || r.out.Done[part[0].Record.Key].Status != "" // the task is resumed
		if err := m.Measure(ctx, part); err != nil {
			return err
		}
		return held.end(w.reference, len(part) == r.partSize())
	}
}

func (r *runner) recordAll(variants []*runners.Variant) error {
	for _, v := range variants {
		if err := r.record(v); err != nil {
			return err
		}
	}
	return nil
}

// record writes a variant down. A baseline can come twice, and only a new
// failure replaces what is on record.
func (r *runner) record(v *runners.Variant) error {
	r.writing.Lock()
	defer r.writing.Unlock()
	was := r.out.Done[v.Record.Key].Status
	if was != "" && (was != result.OK || v.Record.Status == result.OK) {
		return nil
	}
	var err error
	if name, write := v.Sources(); name != "" {
		v.Record.Build.Sources, err = r.out.KeepSources(name, write)
	}
	if err == nil {
		err = r.out.Add(&v.Record, v.Files)
	}
	if err != nil {
		return fmt.Errorf("cannot record a result: %w", err)
	}
	if was == "" {
		r.mu.Lock()
		r.done++
		r.mu.Unlock()
	}
	r.tell("measuring "+v.Record.Kernel, "")
	return nil
}
