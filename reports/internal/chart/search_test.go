package chart

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/testsupport/sample"
	"github.com/clgap/clgap/reports/internal/view"
	"github.com/clgap/clgap/suite/result"
)

func TestChartsOfASearchSayWhatHappened(t *testing.T) {
	runs := sample.Runs()
	for _, c := range []struct {
		run, chart string
		layOut     func(*view.View) Drawing
		want       []string
	}{
		{"searched", "gap", Gap, []string{"stock 2.00", ">0.970<"}},
		{"searched", "search", Progress, []string{"30 evaluations", "200 µs"}},
		{"searched", "flags", Effects, []string{"unroll=more", "1.300", "share 84%", "fails without it"}},
		{"searched-many", "search", Progress, []string{"kernel23"}},
		{"searched-many", "flags", Effects, []string{"no setting beyond stock"}},
		{"searched-builds", "search", Progress, []string{"Best registers", ">92<"}},
		{"searched-builds", "flags", Effects, []string{"worse than the winner"}},
		{"searched-hostile", "search", Progress, []string{"=a|b"}},
	} {
		var b bytes.Buffer
		drawing := c.layOut(view.New(runs[c.run]))
		if err := SVG(&b, drawing); err != nil {
			t.Fatal(err)
		}
		for _, want := range c.want {
			if !strings.Contains(b.String(), want) {
				t.Errorf("%s of %s lacks %q", c.chart, c.run, want)
			}
		}
		for _, bad := range []string{"NaN", "Inf", "<script"} {
			if strings.Contains(b.String(), bad) {
				t.Errorf("%s of %s holds %s", c.chart, c.run, bad)
			}
		}
		if b.Reset(); *keep != "" {
			if err := PNG(&b, drawing); err != nil {
				t.Fatal(err)
			}
			if err := os.WriteFile(filepath.Join(*keep, c.run+"-"+c.chart+".png"), b.Bytes(), 0o666); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestALuckyTrialGetsNoLabel(t *testing.T) {
	v := view.New(sample.Runs()["searched"])
	v.Tuned[0].Search.Trials[0].Value = new(12_300.0)
	var b bytes.Buffer
	if err := SVG(&b, Progress(v)); err != nil || strings.Contains(b.String(), "12.3 µs") ||
		!strings.Contains(b.String(), ">97.0 µs<") {
		t.Errorf("want the tuned variant's 97.0 µs, and not the trial's 12.3 µs (%v):\n%s", err, &b)
	}
}

func TestBestSoFarFollowsTheObjective(t *testing.T) {
	trials := []result.Trial{{Status: result.Crashed}}
	for _, value := range []float64{4, 8, 2} {
		trials = append(trials, result.Trial{Status: result.OK, Value: &value})
	}
	for objective, want := range map[result.Objective]string{
		result.Time: "[NaN 4 4 2]", result.Occupancy: "[NaN 4 8 8]",
	} {
		if got := fmt.Sprint(bestSoFar(&result.Search{Objective: objective, Trials: trials})); got != want {
			t.Errorf("%s: got %s, want %s", objective, got, want)
		}
	}
}
