package pin

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// Edits says how to change a source so that any compiler has a record's assumptions.
func Edits(rec *result.Record) (edits []string) {
	for _, a := range rec.Assumptions {
		sizes := wording.Sizes(slices.Concat(a.Sizes, []int{1, 1, 1})[:3], ", ")
		var edit string
		switch isOpenCL := rec.Language == ""; {
		case a.Kind == spec.NoOverlap && isOpenCL:
			edit = "add `restrict` to " + strings.Join(a.Names, ", ")
		case a.Kind == spec.NoOverlap:
			edit = "add `__restrict__` to " + strings.Join(a.Names, ", ")
		case a.Kind == spec.Pinned:
			edit = "use a constant in place of the argument: " + a.Text
		case a.Kind == spec.LocalSize && !isOpenCL:
			edit = "use the constants " + sizes + " in place of `blockDim`, and give their product to " +
				"`__launch_bounds__`"
		case a.Kind == spec.LocalSize:
			edit = "add `__attribute__((reqd_work_group_size(" + sizes + ")))`"
		case a.Kind == spec.Regrouped:
			edit = "add `__attribute__((reqd_work_group_size(" + sizes + ")))`, and launch it with that local size"
		default:
			edit = "start with `if (" + strings.Join(violations(rec, a), " || ") + ") __builtin_unreachable();`"
		}
		edits = append(edits, "in "+a.Entry+", "+edit)
	}
	return edits
}

// violations returns conditions in the kernel's language, of which none is true in a launch that meets an assumption.
func violations(rec *result.Record, a result.Assumption) (conditions []string) {
	for _, name := range a.Names {
		conditions = append(conditions, fmt.Sprintf("(size_t)%s %% %d", name, spec.Alignment))
	}
	dimensions := 3
	if rec.Search != nil && rec.Search.Load != nil {
		launches := rec.Search.Load.Launches
		if i := slices.IndexFunc(launches, func(l result.Launch) bool { return l.Entry == a.Entry }); i >= 0 {
			dimensions = len(launches[i].Global)
		}
	}
	for dim, size := range a.Sizes {
		total := fmt.Sprintf("get_global_size(%d)", dim)
		if rec.Language != "" {
			total = fmt.Sprintf("gridDim.%c * blockDim.%[1]c", "xyz"[dim%3])
		}
		conditions = append(conditions, fmt.Sprint(total, " != ", size))
	}
	for dim := range dimensions {
		switch a.Kind {
		case spec.NoOffset:
			conditions = append(conditions, fmt.Sprintf("get_global_offset(%d) != 0", dim))
		case spec.SmallIDs:
			conditions = append(conditions, fmt.Sprintf("get_global_id(%d) >= INT_MAX", dim))
		}
	}
	return conditions
}
