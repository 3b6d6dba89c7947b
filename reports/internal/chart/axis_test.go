package chart

import "testing"

func TestAnOutlierDoesNotSetTheAxis(t *testing.T) {
	rowsAt := func(ratios ...float64) (rows []row) {
		for _, r := range ratios {
			rows = append(rows, row{points: []point{{ratio: r, low: r, high: r}}})
		}
		return rows
	}
	if _, high := limits(rowsAt(22, 1.4, 1.1, 1, 0.9), 1.02); high < 1.4 || high > 2 {
		t.Errorf("beside one outlier, the axis ends at %g", high)
	}
	if _, high := limits(rowsAt(22, 9, 4, 2, 0.9), 1.02); high < 22 {
		t.Errorf("with evenly spread ratios, the axis ends at %g", high)
	}
}
