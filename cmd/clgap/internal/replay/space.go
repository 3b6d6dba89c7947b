// Package replay runs a search strategy on a space whose every point was
// measured beforehand.
package replay

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/clgap/clgap/internal/strategy"
)

// stock is the cell that marks a column as a compiler flag, and its stock setting.
const stock = "default"

// A Space is a recorded space. Rows are numbered from 0 in the order of the file.
type Space struct {
	Names []string  // of the parameters
	Times []float64 // of each row, in milliseconds; +Inf for a failure

	choices [][]any // of each parameter: a float64 or a string
	dims    []strategy.Dim
	points  []strategy.Point
	rows    map[string]int // by the key of the point
}

func key(p strategy.Point) string { return fmt.Sprint([]int(p)) }

func (t *table) space() (*Space, error) {
	if len(t.times) == 0 {
		return nil, fmt.Errorf("%s: there are no rows below the header; add one for each point", t.path)
	}
	if math.IsInf(slices.Min(t.times), 1) {
		return nil, fmt.Errorf("%s: no row has a %s, so there is nothing to find", t.path, timeColumn)
	}
	s := &Space{Times: t.times, points: make([]strategy.Point, len(t.times)), rows: map[string]int{}}
	for i, c := range t.columns[:t.time] {
		if t.header[i] == "" {
			if len(c.labels) == 1 && c.labels[0] == "" {
				continue
			}
			return nil, fmt.Errorf("%s: column %d has no name; name it if it is a parameter, else remove it",
				t.path, i+1)
		}
		dim, choices, choiceOf := t.dimension(c.labels)
		s.Names, s.dims, s.choices = append(s.Names, t.header[i]), append(s.dims, dim), append(s.choices, choices)
		for row, cell := range c.cells {
			s.points[row] = append(s.points[row], choiceOf[cell])
		}
	}
	if len(s.Names) == 0 {
		return nil, fmt.Errorf("%s: there is no parameter; put a column for each before %s", t.path, timeColumn)
	}
	for row, p := range s.points {
		if first, ok := s.rows[key(p)]; ok {
			return nil, t.errorf(t.lines[row], "the parameters are those of line %d; keep one row for each point",
				t.lines[first])
		}
		s.rows[key(p)] = row
	}
	return s, nil
}

// dimension makes a dimension of a column's distinct cells, and says which
// choice each is. Choices are ordered if all but the stock one are numbers.
func (t *table) dimension(labels []string) (dim strategy.Dim, choices []any, choiceOf []int) {
	dim.Flag = slices.Contains(labels, stock)
	if dim.Flag {
		choices = append(choices, stock)
	}
	values, index, ordered := make([]any, len(labels)), map[any]int{stock: 0}, true
	for i, label := range labels {
		values[i] = label
		if v, ok := t.number(label); ok && math.Abs(v) < 1<<53 { // larger integers lose digits
			values[i] = v
		} else if label != stock {
			ordered = false
		}
		if _, ok := index[values[i]]; !ok {
			index[values[i]], choices = 0, append(choices, values[i])
		}
	}
	if ordered {
		numbers := choices
		if dim.Flag {
			numbers = choices[1:]
		}
		slices.SortFunc(numbers, func(a, b any) int { return cmp.Compare(a.(float64), b.(float64)) })
	}
	for c, choice := range choices {
		index[choice] = c
		if v, _ := choice.(float64); ordered {
			dim.Values = append(dim.Values, v)
		}
	}
	for _, v := range values {
		choiceOf = append(choiceOf, index[v])
	}
	dim.Size = len(choices)
	return dim, choices, choiceOf
}

// Params returns a row's parameters in the order of Names, each a float64 or a string.
func (s *Space) Params(row int) []any {
	params := make([]any, len(s.Names))
	for d, c := range s.points[row] {
		params[d] = s.choices[d][c]
	}
	return params
}
