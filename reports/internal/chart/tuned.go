package chart

import (
	"fmt"

	"github.com/clgap/clgap/internal/stats"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/view"
	"github.com/clgap/clgap/suite/result"
)

// tunedRows gives each searched kernel one row, with its stock and its tuned ratio.
func tunedRows(v *view.View) (rows []row) {
	for _, r := range v.SearchLines() {
		out := single(wording.Join(" · ", r.Subject(), ifSeveral(v, r.Compiler)), r, v)
		switch stock := r.Stock; {
		case !r.Tuned():
			out.note = wording.Join(", ", out.note, "not tuned")
		case stock == nil || stock.IsBaseline():
		case stock.Comparison != nil:
			out.setStock(stock.Comparison.Ratio)
		case stock.Failed():
			out.note, out.failed = wording.Join(", ", out.note, "stock: "+string(stock.Status)), true
		}
		rows = append(rows, out)
		for _, special := range v.Rows {
			if special.Specialized && special.Baseline == r.Baseline && r.Compiler == v.Tuned[0].Compiler {
				rows = append(rows, single(r.Subject()+" · "+special.Set.Name(), special, v))
			}
		}
	}
	for _, s := range v.Sets {
		if m := s.Mean; s.Tuned && m != nil {
			out := row{label: wording.Join(" · ", "geometric mean", ifSeveral(v, s.Compiler)),
				note: v.Coverage(m), mean: true,
				points: []point{{m.Ratio, m.Low, m.High, m.Verdict}}}
			if stock := v.StockMean(s); s.Specialized {
				out.label = "geometric mean · " + s.Name()
			} else if stock != nil {
				out.setStock(stock.Ratio)
			}
			rows = append(rows, out)
		}
	}
	return rows
}

func (r *row) setStock(ratio float64) {
	r.stock, r.note = ratio, wording.Join(", ", "stock "+wording.Ratio(ratio), r.note)
}

// searchLabel names the search that found a tuned row.
func searchLabel(v *view.View, r *view.Row) string {
	return wording.Join(" · ", v.SearchName(r), r.Target, ifSeveral(v, r.Compiler))
}

func ifSeveral(v *view.View, compiler string) string {
	if len(v.Compared()) > 1 {
		return compiler
	}
	return ""
}

// Effects lays out what each setting of each winner is worth.
func Effects(v *view.View) Drawing {
	ch := &chart{band: leastEffect(v), sides: sides{"faster", "slower", "the winner"}}
	plotted := "the winner's time without each setting, over its time with all; log scale"
	if v.BuildOnly {
		ch.sides = sides{"better", "worse", "the winner"}
		plotted = fmt.Sprintf("how many times worse the winner's %s would be without each setting; log scale",
			v.Tuned[0].Search.Objective)
	}
	for _, r := range v.Tuned {
		subject := searchLabel(v, r)
		for _, s := range r.Search.Settings {
			ch.rows = append(ch.rows, effectRow(subject, s, v))
		}
		if len(r.Search.Settings) == 0 {
			ch.rows = append(ch.rows, row{label: subject, note: "no setting beyond stock"})
		}
	}
	ch.above = titleCaptions("What each setting is worth on "+place(v), plotted)
	ch.measure()
	return ch
}

func effectRow(subject string, s result.Setting, v *view.View) row {
	out := row{label: subject + " · " + view.SettingName(s)}
	if s.Unmeasured {
		out.note = "not measured"
		return out
	}
	if !(s.Without > 0) {
		out.note, out.failed = "fails without it", true
		return out
	}
	p := point{ratio: s.Without, low: s.Without, high: s.Without}
	if s.WithoutLow > 0 && s.WithoutHigh > 0 {
		p.low, p.high = s.WithoutLow, s.WithoutHigh
	}
	p.verdict = stats.Verdict(p.low, p.high, leastEffect(v).width)
	out.points, out.note = []point{p}, fmt.Sprintf("share %.0f%%", 100*s.Share)
	return out
}
