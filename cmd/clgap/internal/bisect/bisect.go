package bisect

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/wording"
)

// A Report is the outcome of a bisection.
type Report struct {
	Steps    []Step `json:"steps"` // in the order tried
	LastGood string `json:"last_good"`
	// Suspects are the compilers that may be the first bad one. There is one, or several if those
	// just before it could not be judged, or none if no compiler was found bad.
	Suspects []string `json:"suspects"`
	// Unjudged are the compilers at the list's end that could not be judged, where none was found bad.
	Unjudged []string `json:"unjudged,omitempty"`
}

// Search bisects a list of compilers. It assumes that the first is good, and that all after a bad one are bad.
func Search(clangs []string, try func(index int) (Step, error)) (*Report, error) {
	r := &Report{Suspects: []string{}}
	good, bad := 0, len(clangs)
	skipped := map[int]bool{}
	for {
		var open []int
		for i := good + 1; i < bad; i++ {
			if !skipped[i] {
				open = append(open, i)
			}
		}
		if len(open) == 0 {
			break
		}
		next := open[len(open)/2]
		if bad == len(clangs) { // if the last is good, there is nothing to look for
			next = open[len(open)-1]
		}
		step, err := try(next)
		if err != nil {
			return nil, err
		}
		r.Steps = append(r.Steps, step)
		switch step.Verdict {
		case Good:
			good = next
		case Bad:
			bad = next
		default:
			skipped[next] = true
		}
	}
	r.LastGood = clangs[good]
	if bad < len(clangs) {
		r.Suspects = slices.Clone(clangs[good+1 : bad+1])
	} else {
		r.Unjudged = slices.Clone(clangs[good+1:])
	}
	return r, nil
}

func (s Step) String() string {
	name := s.Clang
	if s.Version != "" {
		name += " (" + s.Version + ")"
	}
	return wording.Line(fmt.Sprintf("%-7s %s: %s", s.Verdict, name, wording.Shorten(s.Reason, 400))) + "\n"
}

func (r *Report) String() string {
	var answer string
	switch {
	case len(r.Suspects) == 1:
		answer = fmt.Sprintf("The first bad compiler is %s; %s is the last good one.", r.Suspects[0], r.LastGood)
	case len(r.Suspects) > 1:
		answer = fmt.Sprintf("The first bad compiler is one of %s, of which only the last could be judged; "+
			"%s is the last good one.", strings.Join(r.Suspects, ", "), r.LastGood)
	case len(r.Unjudged) > 0:
		answer = fmt.Sprintf("No bad compiler was found up to %s, and %s could not be judged.",
			r.LastGood, strings.Join(r.Unjudged, ", "))
	default:
		answer = fmt.Sprintf("No compiler is bad: the last, %s, is good.", r.LastGood)
	}
	var b strings.Builder
	b.WriteString(wording.Line(answer) + "\n\n")
	for _, step := range r.Steps {
		b.WriteString(step.String())
	}
	return b.String()
}
