package plan

import (
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners"
)

// An entrant is a compiler with one set of flags.
type entrant struct {
	table   *spec.CompilerTable
	flags   []string
	relaxed []string
	swept   bool
}

// inMode returns e in a floating-point mode: it adds the options of relaxed
// that e does not have yet. shared are the options that every compiler gets.
func (e entrant) inMode(relaxed, shared []string) entrant {
	has := runners.FloatMode(slices.Concat(shared, e.flags))
	e.flags, e.relaxed = slices.Clone(e.flags), relaxed
	for _, option := range relaxed {
		if !slices.Contains(has, option) {
			e.flags = append(e.flags, option)
		}
	}
	return e
}

// lineUp expands the compilers' sweeps, and returns one list for each
// floating-point mode. Each list starts with the baseline in that mode.
func lineUp(compilers []*spec.CompilerTable, shared []string) [][]entrant {
	var lists [][]entrant
	var baseline *entrant
	seen := map[string]bool{}
	add := func(list int, e entrant) {
		if name := e.table.Name + "\x00" + strings.Join(e.flags, "\x00"); !seen[name] {
			seen[name] = true
			lists[list] = append(lists[list], e)
		}
	}
	for _, table := range compilers {
		for choices := range product(sweepChoices(table)) {
			e := entrant{table: table, swept: count(sweepChoices(table)) > 1,
				flags: append(slices.Clone(table.Flags), slices.Concat(choices...)...)}
			if baseline == nil {
				baseline = &e
			}
			relaxed := runners.FloatMode(slices.Concat(shared, baseline.flags, e.flags))
			list := slices.IndexFunc(lists, func(l []entrant) bool { return slices.Equal(l[0].relaxed, relaxed) })
			if list < 0 {
				list, lists = len(lists), append(lists, nil)
				head := baseline.inMode(relaxed, shared)
				head.swept = head.swept || e.swept
				add(list, head)
			}
			add(list, e.inMode(relaxed, shared))
		}
	}
	return lists
}
