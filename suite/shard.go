package suite

import (
	"cmp"
	"slices"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite/result"
)

// shardsOf gives each case a shard, from 1, so that all have about as many
// variants. Kernels stay whole unless there are fewer of them than shards.
func shardsOf[T any](items []T, count int, describe func(T) (c *spec.Case, variants int)) map[*spec.Case]int {
	kernels := map[string]bool{}
	for _, item := range items {
		c, _ := describe(item)
		kernels[c.Kernel.Name] = true
	}
	unitOf := func(c *spec.Case) string {
		if len(kernels) >= count {
			return c.Kernel.Name
		}
		return c.Kernel.Name + "\x00" + digest.Of(c.Params)
	}
	sizes := map[string]int{}
	var units []string
	for _, item := range items {
		c, variants := describe(item)
		unit := unitOf(c)
		if sizes[unit] == 0 {
			units = append(units, unit)
		}
		sizes[unit] += variants
	}
	slices.SortFunc(units, func(a, b string) int { return cmp.Or(cmp.Compare(sizes[b], sizes[a]), cmp.Compare(a, b)) })
	loads, owners := make([]int, min(count, len(units))), map[string]int{}
	for _, unit := range units {
		lightest := slices.Index(loads, slices.Min(loads))
		loads[lightest], owners[unit] = loads[lightest]+sizes[unit], lightest+1
	}
	shards := map[*spec.Case]int{}
	for _, item := range items {
		c, _ := describe(item)
		shards[c] = owners[unitOf(c)]
	}
	return shards
}

// shard returns the tasks of the run's shard, and cuts its plan down to them.
func (r *runner) shard(run *result.Run, tasks []*task) []*task {
	owners := shardsOf(tasks, r.Shards, func(t *task) (*spec.Case, int) { return t.kernelCase, len(t.variants) })
	own, whole := map[string]bool{}, ""
	for _, t := range tasks {
		for _, v := range t.variants {
			own[v.Record.Key] = owners[t.kernelCase] == r.Shard
			whole = digest.Of(whole, v.Record.ID, v.Record.Launch, v.SourceDigest())
		}
	}
	run.Shard = &result.Shard{Index: r.Shard, Count: r.Shards, Suite: whole, Places: []int{}}
	plan := []string{}
	for place, key := range run.Plan {
		if own[key] {
			plan, run.Shard.Places = append(plan, key), append(run.Shard.Places, place)
		}
	}
	run.Plan = plan
	return slices.DeleteFunc(slices.Clone(tasks), func(t *task) bool { return owners[t.kernelCase] != r.Shard })
}
