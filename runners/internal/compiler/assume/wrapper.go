package assume

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
)

// general starts the name under which the user's function is compiled.
const general = "clgap_general_"

// wrap returns the text that renames each function with assumptions, and then defines a kernel of its old
// name. Once the call in that is inlined, the assumptions hold in the IR of the user's own code.
func wrap(functions []*function, assumptions []spec.Assumption) *spec.Specialization {
	s := &spec.Specialization{Assumptions: assumptions}
	for _, f := range functions {
		w := newWrapper(f)
		own := slices.DeleteFunc(slices.Clone(assumptions), func(a spec.Assumption) bool { return a.Entry != f.Name })
		for _, a := range own {
			w.state(a, own)
		}
		if len(own) > 0 {
			s.Before += fmt.Sprintf("#define %s %s%[1]s\n", f.Name, general)
			s.After += w.String()
		}
	}
	return s
}

type wrapper struct {
	*function
	declarations, passed []string // of each argument
	groupSize            []int
	facts                []string
	isCPlusPlus          bool
}

func newWrapper(f *function) *wrapper {
	w := &wrapper{function: f, groupSize: f.GroupSize}
	for i, p := range f.Params {
		declared := strings.TrimSpace(strings.ReplaceAll(p.Declared, "__private", ""))
		if strings.Contains(declared, "(") { // as in a pointer to arrays, where the name would stand within the type
			declared = "__typeof__(" + declared + ")"
		}
		w.declarations, w.passed = append(w.declarations, declared), append(w.passed, argument(i))
	}
	return w
}

func argument(i int) string { return fmt.Sprint("clgap_", i) }

// inThree returns sizes with a 1 for each dimension that they lack.
func inThree(sizes []int) []int { return slices.Concat(sizes, []int{1, 1, 1})[:3] }

// state adds one of all the function's assumptions.
func (w *wrapper) state(a spec.Assumption, all []spec.Assumption) {
	for _, i := range a.Args {
		switch a.Kind {
		case spec.NoOverlap:
			w.declarations[i] += map[bool]string{false: " restrict", true: " __restrict__"}[w.isCPlusPlus]
		case spec.Aligned:
			w.facts = append(w.facts, fmt.Sprintf("((size_t)%s & %d) == 0", argument(i), spec.Alignment-1))
		case spec.Pinned:
			value, _ := hex.DecodeString(a.Value)                             // the offer has written it
			if w.passed[i], _ = literal(&w.Params[i], value); w.isCPlusPlus { // it may be an enum
				w.passed[i] = fmt.Sprintf("(decltype(%s))%s", argument(i), w.passed[i])
			}
		}
	}
	if w.isCPlusPlus {
		w.stateBlocks(a)
		return
	}
	hasNoOffset := slices.ContainsFunc(all, func(a spec.Assumption) bool { return a.Kind == spec.NoOffset })
	for dim, size := range inThree(a.Sizes)[:len(w.steps[0].Global)] {
		fact := func(format string, bound int) { w.facts = append(w.facts, fmt.Sprintf(format, dim, bound)) }
		switch a.Kind {
		case spec.LocalSize, spec.Regrouped:
			w.groupSize = inThree(a.Sizes)
			fact("get_local_size(%d) == %d", size)
			fact("get_local_id(%d) < %d", size)
		case spec.GlobalSize:
			if fact("get_global_size(%d) == %d", size); hasNoOffset {
				fact("get_global_id(%d) < %d", size)
			}
		case spec.NoOffset:
			fact("get_global_offset(%d) == %d", 0)
		case spec.SmallIDs:
			fact("get_global_id(%d) < %d", spec.MostID)
			fact("get_global_size(%d) <= %d", spec.MostID)
		}
	}
}

func (w *wrapper) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "\n#undef %s\n__kernel __attribute__((flatten))", w.Name)
	if g := w.groupSize; g != nil {
		fmt.Fprintf(&b, " __attribute__((reqd_work_group_size(%d, %d, %d)))", g[0], g[1], g[2])
	}
	return b.String() + w.definition(w.Name, general+w.Name)
}

// definition returns a kernel of that name, without its attributes, which states the facts and calls another function.
func (w *wrapper) definition(name, called string) string {
	var b strings.Builder
	var declarations []string
	for i, declared := range w.declarations {
		declarations = append(declarations, "\n    "+declared+" "+argument(i))
	}
	fmt.Fprintf(&b, "\nvoid %s(%s) {\n", name, strings.Join(declarations, ","))
	for _, fact := range w.facts {
		fmt.Fprintf(&b, "  if (!(%s)) __builtin_unreachable();\n", fact)
	}
	fmt.Fprintf(&b, "  %s(%s);\n}\n", called, strings.Join(w.passed, ", "))
	return b.String()
}
