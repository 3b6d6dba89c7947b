package suite

import (
	"cmp"
	"slices"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite/internal/evaluate"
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

// shard returns the groups of the run's shard, and cuts its plan down to them.
func (j *job) shard(groups []*evaluate.Group) []*evaluate.Group {
	caseOf := func(g *evaluate.Group) *spec.Case { return g.Variants[0].Source.Case() }
	describe := func(g *evaluate.Group) (*spec.Case, int) { return caseOf(g), len(g.Variants) }
	owners := shardsOf(groups, j.Shards, describe)
	own, whole := map[string]bool{}, ""
	for _, g := range groups {
		for _, v := range g.Variants {
			own[v.Planned.Key] = owners[caseOf(g)] == j.Shard
			whole = digest.Of(whole, v.Planned.ID, v.Planned.Launch, v.Source.SourceDigest())
		}
	}
	shard, plan := &result.Shard{Index: j.Shard, Count: j.Shards, Suite: whole, Places: []int{}}, []string{}
	for place, key := range j.run.Plan {
		if own[key] {
			plan, shard.Places = append(plan, key), append(shard.Places, place)
		}
	}
	j.run.Shard, j.run.Plan = shard, plan
	return slices.DeleteFunc(groups, func(g *evaluate.Group) bool { return owners[caseOf(g)] != j.Shard })
}
