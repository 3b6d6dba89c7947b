package suite

import (
	"slices"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite/internal/plan"
	"github.com/clgap/clgap/suite/result"
)

// A task is a group of the plan, ready to be built and measured.
type task struct {
	kernelCase *spec.Case
	variants   []*runners.Variant // the baseline first
	workload   *workload
}

// tasks reads the sources of each group and lists the records' keys in
// run.Plan. Tasks that share a workload come together.
func (r *runner) tasks(run *result.Run, groups []plan.Group) ([]*task, error) {
	var workloads []*workload
	byName := map[string]*workload{}
	names := workloadNames{}
	for _, g := range groups {
		name := names.of(g.Case)
		if byName[name] == nil {
			byName[name] = &workload{name: name}
			workloads = append(workloads, byName[name])
		}
		t := &task{kernelCase: g.Case, workload: byName[name]}
		t.workload.tasks = append(t.workload.tasks, t)
		launch := digest.Of(g.Case.Steps, name)
		for _, planned := range g.Variants {
			v, err := r.compilers[compilerKey{planned.Table, planned.Target}].Variant(g.Case, planned.Flags)
			if err != nil {
				return nil, err
			}
			r.signatures.Watch(v)
			v.InSweep = planned.Swept
			t.variants = append(t.variants, v)
			planned.Launch = launch
			// An outcome also depends on the baseline, and on the variant that gives the right answer.
			planned.Key = digest.Of(v.Record.Key, planned.Record, name, run.Version, run.Method,
				t.variants[0].Record.Key, t.workload.tasks[0].variants[0].Record.Key)
			v.Record = planned.Record
			run.Plan = append(run.Plan, planned.Key)
		}
	}
	var tasks []*task
	for _, w := range workloads {
		tasks = append(tasks, w.tasks...)
	}
	return tasks, nil
}

// pending returns t without the variants that are done, or nil if all are. The
// baseline stays, since the others are timed against it.
func (t *task) pending(done map[string]result.Record) *task {
	isDone := func(v *runners.Variant) bool { return done[v.Record.Key].Status != "" }
	left := *t
	left.variants = slices.Concat(t.variants[:1], slices.DeleteFunc(slices.Clone(t.variants[1:]), isDone))
	if len(left.variants) == 1 && isDone(t.variants[0]) {
		return nil
	}
	return &left
}
