package strategy

import (
	"cmp"
	"math"
	"slices"
)

// A feature is one way in which the choices of a dimension differ. Two choices
// are as far apart as their coordinates, but at most 1.
type feature struct {
	dim        int
	coordinate []float64 // for each choice
	flag       bool
}

// fewChoices is the most choices of a flag that are each given a feature.
const fewChoices = 8

// features returns the features of all dimensions with several choices. An ordered dimension has
// three: which choice it is, its position among the sorted values, and whether it is a power of two,
// which hardware favours. A flag has one for whether it is set, and one for each setting.
func features(dims []Dim) []feature {
	var all []feature
	for i, d := range dims {
		add := func(at func(choice int) float64) {
			f := feature{dim: i, coordinate: make([]float64, d.Size), flag: d.Flag}
			for c := range d.Size {
				f.coordinate[c] = at(c)
			}
			if slices.Min(f.coordinate) < slices.Max(f.coordinate) {
				all = append(all, f)
			}
		}
		if d.Flag && d.Size <= fewChoices {
			for only := 1; only < d.Size; only++ {
				add(func(c int) float64 { return indicator(c == only) })
			}
		} else {
			add(func(c int) float64 { return float64(c) })
		}
		if d.Size <= 2 {
			continue
		}
		if d.Flag {
			add(func(c int) float64 { return indicator(c > 0) })
		}
		if d.Values != nil {
			position := d.positions()
			add(func(c int) float64 { return position[c] })
		}
		if d.Values != nil && !d.Flag {
			add(func(c int) float64 {
				fraction, _ := math.Frexp(d.Values[c])
				return indicator(fraction == 0.5)
			})
		}
	}
	return all
}

// positions spreads the choices over [0, 1] in the order of their values. The
// stock setting of a flag, whose value is unknown, is put in the middle.
func (d Dim) positions() []float64 {
	position := make([]float64, d.Size)
	var ordered []int
	for c := range d.Size {
		if c == 0 && d.Flag {
			position[c] = 0.5
		} else {
			ordered = append(ordered, c)
		}
	}
	slices.SortStableFunc(ordered, func(a, b int) int { return cmp.Compare(d.Values[a], d.Values[b]) })
	for rank, c := range ordered {
		position[c] = float64(rank) / float64(len(ordered)-1)
	}
	return position
}

// locate returns the coordinates of p.
func locate(features []feature, p Point) []float64 {
	x := make([]float64, len(features))
	for i, f := range features {
		x[i] = f.coordinate[p[f.dim]]
	}
	return x
}

func featureDistance(a, b float64) float64 { return min(math.Abs(a-b), 1) }

func indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
