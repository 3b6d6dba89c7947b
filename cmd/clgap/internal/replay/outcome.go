package replay

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// An Outcome is the result of a search of a recorded space.
type Outcome struct {
	Strategy string  `json:"strategy"`
	Seed     uint64  `json:"seed"`
	Budget   int     `json:"budget"`
	Points   int     `json:"points"`   // the data rows of the file
	Failed   int     `json:"failed"`   // how many of those tried have no time
	Best     *Row    `json:"best"`     // of those tried; nil if all failed
	Optimum  Row     `json:"optimum"`  // of the whole file
	Fraction float64 `json:"fraction"` // the optimum's time over the best's; 0 with no best
	Trace    []int   `json:"trace"`    // the distinct rows in the order tried
}

// A Row is one point of a recorded space.
type Row struct {
	Row    int            `json:"row"`    // among the data rows, from 0
	Params map[string]any `json:"params"` // each a float64 or a string
	TimeMS float64        `json:"time_ms"`

	names []string // in the order of the file
}

// Run searches the recorded space in a CSV file, gzipped or not, one point
// at a time. It needs no device and writes nothing. The seed fixes the trace,
// and a smaller budget gives a prefix of it.
func Run(ctx context.Context, path, strategy string, budget int, seed uint64) (*Outcome, error) {
	space, err := Read(path)
	if err != nil {
		return nil, err
	}
	trace, err := space.Search(ctx, strategy, budget, seed)
	if err != nil {
		return nil, err
	}
	r := &Outcome{Strategy: strategy, Seed: seed, Budget: budget, Points: len(space.Times), Trace: trace,
		Optimum: *space.row(slices.Index(space.Times, slices.Min(space.Times)))}
	for _, row := range trace {
		if time := space.Times[row]; math.IsInf(time, 1) {
			r.Failed++
		} else if r.Best == nil || time < r.Best.TimeMS {
			r.Best, r.Fraction = space.row(row), r.Optimum.TimeMS/time
		}
	}
	return r, nil
}

func (s *Space) row(row int) *Row {
	r := &Row{Row: row, Params: map[string]any{}, TimeMS: s.Times[row], names: s.Names}
	for i, value := range s.Params(row) {
		r.Params[s.Names[i]] = value
	}
	return r
}

// String says in a few lines what was found.
func (r *Outcome) String() string {
	head := fmt.Sprintf("%s search, seed %d: %d of %d rows tried, %d failed\n",
		r.Strategy, r.Seed, len(r.Trace), r.Points, r.Failed)
	if r.Best == nil {
		return head + fmt.Sprintf("best     none\noptimum  %v\nEvery row tried had failed; raise --budget.\n",
			&r.Optimum)
	}
	// Rounded down, so that only the optimum reads as 1.
	return head + fmt.Sprintf("best     %v\noptimum  %v\nReached %.3f of the optimum at evaluation %d.\n",
		r.Best, &r.Optimum, math.Floor(r.Fraction*1000)/1000, slices.Index(r.Trace, r.Best.Row)+1)
}

// String gives the time, the row and the parameters on one line.
func (r *Row) String() string {
	var b strings.Builder
	fmt.Fprintf(&b, "%g ms, row %d:", r.TimeMS, r.Row)
	for _, name := range r.names {
		value := fmt.Sprint(r.Params[name])
		if number, ok := r.Params[name].(float64); ok {
			value = strconv.FormatFloat(number, 'f', -1, 64)
		}
		fmt.Fprintf(&b, " %s=%s", oneWord(name), oneWord(value))
	}
	return b.String()
}

// oneWord quotes s if it is empty or has spaces or control characters.
func oneWord(s string) string {
	if s == "" || strings.ContainsFunc(s, func(r rune) bool { return r == ' ' || !strconv.IsPrint(r) }) {
		return strconv.Quote(s)
	}
	return s
}
