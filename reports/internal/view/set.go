package view

import (
	"fmt"
	"slices"

	"github.com/clgap/clgap/internal/wording"
)

// maxInlineFlags is the length beyond which flag sets go by number.
const maxInlineFlags = 20

// A Set is a compiler with one list of flags, across all kernels; or a
// compiler's tuned variants, whatever their flags.
type Set struct {
	Compiler string
	Tuned    bool
	// Specialized says that the tuned variants could also rest on assumptions.
	Specialized bool
	Flags       []string
	// Own is Flags without the leading flags that all of the compiler's sets share.
	Own []string
	// Label stands for Own in a table: the flags themselves, or a number such
	// as "F3" that Legend explains. It is empty for a compiler's only set.
	Label string
	// Mean is nil if no variant of the set has a ratio.
	Mean *Mean

	rows     []*Row
	numbered bool
}

// Name is the compiler's, with the label if there is one.
func (s *Set) Name() string { return wording.Join(" ", s.Compiler, s.Label) }

func (v *View) findSets() {
	compared := filter(v.Rows, func(r *Row) bool { return !r.IsBaseline() })
	for _, g := range GroupBy(compared, setKey) {
		s := &Set{Compiler: g.Rows[0].Compiler, Flags: g.Rows[0].Flags, rows: g.Rows}
		if g.Rows[0].Tuned() {
			s.Tuned, s.Flags, s.Label = true, nil, tunedLabel
		}
		if s.Specialized = g.Rows[0].Specialized; s.Specialized {
			s.Label = specializedLabel
		}
		s.Mean = geomean(g.Rows, v.Run.Method.LeastEffect)
		for _, r := range g.Rows {
			r.Set = s
		}
		v.Sets = append(v.Sets, s)
	}
	long := false
	for _, name := range v.Compared() {
		sets := v.setsOf(name)
		if len(sets) == 1 && name != v.Baseline {
			continue
		}
		shared := 0
		if len(sets) > 1 {
			shared = sharedFlags(sets)
		}
		for _, s := range sets {
			s.Own = s.Flags[shared:]
			s.Label = s.OwnText()
			long = long || len(s.Label) > maxInlineFlags
		}
	}
	n := 0
	for _, s := range v.Sets {
		if long && s.Label != "" && !s.Tuned {
			n++
			s.Label, s.numbered = fmt.Sprintf("F%d", n), true
		}
	}
}

func setKey(r *Row) string {
	if r.Tuned() {
		return fmt.Sprintf("%q%t", r.Compiler, r.Specialized)
	}
	return fmt.Sprintf("%q%q", r.Compiler, r.Flags)
}

// OwnText returns Own as text, or "(plain)" if the set adds no flag.
func (s *Set) OwnText() string {
	if s.Tuned {
		return s.Label
	}
	if len(s.Own) == 0 {
		return "(plain)"
	}
	return wording.Flags(s.Own)
}

// setsOf returns the sets of a compiler that are not tuned.
func (v *View) setsOf(compiler string) []*Set {
	return slices.DeleteFunc(slices.Clone(v.Sets), func(s *Set) bool { return s.Compiler != compiler || s.Tuned })
}

// sharedFlags counts the leading flags that all sets have. It does not part an
// option such as -mllvm from its value.
func sharedFlags(sets []*Set) int {
	first := sets[0].Flags
	n := len(first)
	for _, s := range sets {
		n = min(n, len(s.Flags))
		for !slices.Equal(first[:n], s.Flags[:n]) {
			n--
		}
	}
	if n > 0 && slices.Contains([]string{"-mllvm", "-Xclang", "-Xlinker", "-D", "-I", "-include"}, first[n-1]) {
		n--
	}
	return n
}

// Legend lists the flags of each set whose label is a number, such as "F3".
func (v *View) Legend() []Fact {
	var facts []Fact
	for _, s := range v.Sets {
		if s.numbered {
			facts = append(facts, Fact{s.Label, s.OwnText()})
		}
	}
	return facts
}
