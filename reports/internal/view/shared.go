package view

import (
	"fmt"
	"math"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// Shared is the outcome of a search for one set of flags.
type Shared struct {
	Flags    []string `json:"flags"` // beyond stock's
	MaxLoss  float64  `json:"max_loss"`
	Searched *Gain    `json:"searched,omitempty"`
	HeldOut  *Gain    `json:"held_out,omitempty"`
}

// A Gain is the winner's objective over stock's on some kernels, with a 95% interval for a time. Below 1 is better.
type Gain struct {
	Kernels     int     `json:"kernels"`
	Ratio       float64 `json:"ratio"`
	Low         float64 `json:"ratio_low"`
	High        float64 `json:"ratio_high"`
	WorstKernel string  `json:"worst_kernel"`
	WorstRatio  float64 `json:"worst_ratio"`
	// Failed are the kernels that pass with stock, and not with the winner.
	Failed []string `json:"failed,omitempty"`
}

// Shared returns nil unless the run is a shared search.
func (v *View) Shared() *Shared {
	if !v.Searched() || v.Tuned[0].Search.Shared == nil {
		return nil
	}
	first := v.Tuned[0].Search
	s := &Shared{Flags: []string{}, MaxLoss: first.Shared.MaxLoss}
	for _, setting := range first.Settings {
		s.Flags = append(s.Flags, setting.Flags...)
	}
	isHeldOut := func(r *Row) bool { return r.Search.Shared != nil && r.Search.Shared.HeldOut }
	s.Searched = gainOf(filter(v.Tuned, func(r *Row) bool { return !isHeldOut(r) }))
	s.HeldOut = gainOf(filter(v.Tuned, isHeldOut))
	return s
}

func gainOf(rows []*Row) *Gain {
	g := &Gain{Ratio: 1, Low: 1, High: 1}
	var sum, variance float64
	for _, r := range rows {
		if r.Stock != nil && !r.Stock.Failed() && r.Failed() {
			g.Failed = append(g.Failed, r.Subject())
		}
		ratio, spread := overStock(r)
		if !positive(ratio) {
			continue
		}
		if g.Kernels, sum, variance = g.Kernels+1, sum+math.Log(ratio), variance+spread; ratio > g.WorstRatio {
			g.WorstKernel, g.WorstRatio = r.Subject(), ratio
		}
	}
	if n := float64(g.Kernels); n > 0 {
		half := math.Sqrt(variance)
		g.Ratio, g.Low, g.High = math.Exp(sum/n), math.Exp((sum-half)/n), math.Exp((sum+half)/n)
	} else if g.Failed == nil {
		return nil
	}
	return g
}

// overStock returns a tuned row's objective over its stock row's, or 0, and the square of the logarithm of its margin.
func overStock(r *Row) (ratio, variance float64) {
	if r.Stock == nil || r.Failed() || r.Stock.Failed() {
		return 0, 0
	} else if r.Build.SHA256 == r.Stock.Build.SHA256 {
		return 1, 0
	}
	if own, stock := r.Ratio(), r.Stock.Ratio(); own != nil && stock != nil {
		return own.Ratio / stock.Ratio,
			math.Pow(math.Log(own.High/own.Ratio), 2) + math.Pow(math.Log(stock.High/stock.Ratio), 2)
	} else if r.Search.Objective == result.Time {
		return 0, 0
	}
	f, _ := objectiveFigure(r.Search.Objective)
	own, _ := f.Of(r)
	stock, _ := f.Of(r.Stock)
	if f.MoreIsBetter {
		own, stock = stock, own
	} else if f.Name == Spills.Name {
		own, stock = own+1, stock+1
	}
	return float64(own) / float64(stock), 0
}

// sharedAnswer gives the flags of a shared search, and what they gain.
func (v *View) sharedAnswer() []string {
	s := v.Shared()
	if s == nil {
		return nil
	} else if len(s.Flags) == 0 {
		return []string{"No set of flags that was tried beats stock while no kernel loses over " +
			wording.Percent(s.MaxLoss) + "."}
	}
	what := "time"
	if objective := v.Tuned[0].Search.Objective; objective == result.Occupancy {
		what = "inverse occupancy"
	} else if objective != result.Time {
		_, what = objectiveFigure(objective)
	}
	sentences := []string{"The best flags for all kernels together are " + wording.Flags(s.Flags) + "."}
	say := func(g *Gain, which string) {
		if g != nil && g.Kernels > 0 {
			ratio := wording.Ratio(g.Ratio) + "×"
			if g.High > g.Low {
				ratio += " " + wording.Interval(g.Low, g.High)
			}
			sentences = append(sentences, fmt.Sprintf(
				"Over the %s %s, they give %s stock's %s; the worst is %s, at %s×.",
				wording.Count(g.Kernels, "kernel"), which, ratio, what, g.WorstKernel, wording.Ratio(g.WorstRatio)))
		}
		if g != nil && g.Failed != nil {
			sentences = append(sentences, "With them, these fail: "+some(g.Failed)+".")
		}
	}
	say(s.Searched, "searched")
	if g := s.Searched; g != nil && (g.High >= 1 || g.WorstRatio > 1+s.MaxLoss) {
		sentences = append(sentences, "So the final measurement does not confirm a gain with no loss over "+
			wording.Percent(s.MaxLoss)+".")
	}
	say(s.HeldOut, "held out")
	if s.HeldOut == nil {
		sentences = append(sentences, "No kernel was held out, so nothing shows that this carries over to others.")
	}
	return sentences
}
