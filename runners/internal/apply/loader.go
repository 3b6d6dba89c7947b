package apply

import (
	_ "embed"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

var (
	//go:embed loader/winners.h
	headerStart string
	//go:embed loader/winners.py
	pythonLoader []byte
)

var notInName = regexp.MustCompile(`\W`)

// check is a function of the header, with its name, its conditions and any statements that follow.
const check = `
static inline int %s(cl_uint dims, const size_t *offset, const size_t *global, const size_t **local,
        const void *const *args) {
    (void)dims, (void)offset, (void)global, (void)local, (void)args;
    if (!(%s)) return 0;
%s    return 1;
}
`

// header returns C with a function for each exported __kernel function, which says whether a launch suits its winner.
func header(m *Manifest) []byte {
	text := []byte(headerStart)
	for _, e := range m.Rows {
		for _, l := range e.Launches {
			if l.Check == "" {
				continue
			}
			conditions, local := []string{"1"}, ""
			for _, a := range e.Assumptions {
				if a.Entry != l.Entry {
					continue
				}
				if conditions = append(conditions, conditionsOf(a, l.Memory)...); a.Kind == spec.Regrouped {
					local = fmt.Sprintf("    static const size_t regrouped[] = {%s};\n    *local = regrouped;\n",
						wording.Sizes(a.Sizes, ", "))
				}
			}
			text = fmt.Appendf(text, check, l.Check, strings.Join(conditions, " &&\n          "), local)
		}
	}
	return text
}

// conditionsOf writes an assumption in C. memory lists the arguments that are buffers or images.
func conditionsOf(a result.Assumption, memory []int) (conditions []string) {
	add := func(format string, args ...any) { conditions = append(conditions, fmt.Sprintf(format, args...)) }
	switch a.Kind {
	case spec.NoOverlap:
		for _, i := range a.Args {
			for _, j := range memory {
				if j > i || !slices.Contains(a.Args, j) {
					add("clgap_apart(args[%d], args[%d])", i, j)
				}
			}
		}
	case spec.Aligned:
		for _, i := range a.Args {
			add("clgap_extent_of(args[%d]).start %% %d == 0", i, spec.Alignment)
		}
	case spec.Pinned:
		escaped := regexp.MustCompile(`[0-9a-f]{2}`).ReplaceAllString(notInName.ReplaceAllString(a.Value, ""), `\x$0`)
		for _, i := range a.Args {
			add(`!memcmp(args[%d], "%s", %d)`, i, escaped, len(a.Value)/2)
		}
	case spec.GlobalSize, spec.LocalSize, spec.Regrouped:
		add("dims == %d", len(a.Sizes))
		for dim, size := range a.Sizes {
			add(map[string]string{
				spec.GlobalSize: "global[%d] == %d", spec.Regrouped: "global[%d] %% %d == 0",
				spec.LocalSize: "*local && (*local)[%d] == %d && global[%[1]d] %% %d == 0",
			}[a.Kind], dim, size)
		}
	case spec.NoOffset:
		add("clgap_ids_below(0, dims, offset, NULL)")
	case spec.SmallIDs:
		add("clgap_ids_below(INT32_MAX, dims, offset, global)")
	default:
		add("0")
	}
	return conditions
}
