package pin

import (
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// Edits says how to change a source so that any compiler has a record's assumptions.
func Edits(rec *result.Record) (edits []string) {
	for _, a := range rec.Assumptions {
		names := strings.Join(a.Names, ", ")
		sizes := wording.Sizes(slices.Concat(a.Sizes, []int{1, 1, 1})[:3], ", ")
		edit := "start with `if (!(CONDITION)) __builtin_unreachable();` for the condition that " + a.Text
		switch a.Kind {
		case spec.NoOverlap:
			edit = "add `restrict` to " + names
		case spec.Pinned:
			edit = "use a constant in place of the argument: " + a.Text
		case spec.LocalSize:
			edit = "add `__attribute__((reqd_work_group_size(" + sizes + ")))`"
		case spec.Regrouped:
			edit = "add `__attribute__((reqd_work_group_size(" + sizes + ")))`, and launch it with that local size"
		}
		edits = append(edits, "in "+a.Entry+", "+edit)
	}
	return edits
}
