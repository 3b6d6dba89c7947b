package view

import (
	"math"
	"strconv"
	"strings"

	"github.com/clgap/clgap/suite/result"
)

// A Rate is one kind of work over time, in units of 10⁹ a second.
type Rate struct {
	Name string // in CSV, as in JSON
	Unit string // in a table and in benchfmt

	amount func(*result.Work) float64
}

// The rates.
var (
	Bandwidth = Rate{"gb_per_s", "GB/s", func(w *result.Work) float64 { return w.Bytes }}
	FlopRate  = Rate{"gflop_per_s", "GFLOP/s", func(w *result.Work) float64 { return w.Flops }}
	OpRate    = Rate{"gop_per_s", "Gop/s", func(w *result.Work) float64 { return w.Ops }}
)

// Rates lists every rate, in the order of the tables.
func Rates() []Rate { return []Rate{Bandwidth, FlopRate, OpRate} }

// At returns the rate of a row's work if it takes ns, or 0 if it has no such work.
func (rate Rate) At(r *Row, ns float64) float64 {
	if r.Work == nil || !positive(rate.amount(r.Work)/ns) {
		return 0
	}
	return rate.amount(r.Work) / ns
}

// Of returns a row's rate at its median time, or 0 if it has no time or no such work.
func (rate Rate) Of(r *Row) float64 {
	if r == nil || r.Timing == nil {
		return 0
	}
	return rate.At(r, r.Timing.MedianNS)
}

// pair writes the baseline's rate and then the row's, at the times that the table shows.
func (rate Rate) pair(r *Row) string {
	own, base := rate.Of(r), rate.Of(r.Base)
	if c := r.Comparison; c != nil && positive(c.Baseline.MedianNS) {
		base = rate.At(r, c.Baseline.MedianNS)
	}
	switch {
	case own == 0:
		return ""
	case r.IsBaseline():
		return rateText(own)
	}
	return rateText(base) + "→" + rateText(own)
}

func throughputCell(r *Row) string {
	var parts []string
	for _, rate := range Rates() {
		if pair := rate.pair(r); pair != "" {
			parts = append(parts, pair+" "+rate.Unit)
		}
	}
	return strings.Join(parts, ", ")
}

// rateText formats a rate with three significant digits, but keeps every digit before the decimal point.
func rateText(x float64) string {
	if x == 0 {
		return absent
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'e', 2, 64), 64)
	if x < 1e-3 || x >= 1e9 {
		return strconv.FormatFloat(x, 'e', 2, 64)
	}
	return strconv.FormatFloat(x, 'f', max(0, 2-int(math.Floor(math.Log10(rounded)+1e-9))), 64)
}
