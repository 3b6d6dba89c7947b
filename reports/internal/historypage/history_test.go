package historypage_test

import (
	"fmt"
	"math"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/clgap/clgap/internal/testsupport/browser"
	"github.com/clgap/clgap/internal/trend"
	"github.com/clgap/clgap/reports/internal/historypage"
	"github.com/clgap/clgap/suite/result"
)

// nights makes up a series, which is a tenth slower from the night step on, if that is above 0.
func nights(kernel string, n, step int) trend.Series {
	s := trend.Series{Kernel: kernel, Compiler: "llvm", Device: "Example GPU", Metric: trend.Time}
	for i := range n {
		p := trend.Point{Run: i + 1, Time: time.Date(2025, 1, 1+i, 2, 0, 0, 0, time.UTC),
			Status: result.OK, Value: 5e4 + 300*math.Sin(float64(i*i))}
		if step > 0 && i >= step {
			p.Value *= 1.1
		}
		s.Points = append(s.Points, p)
	}
	if step > 0 {
		s.Changes = []trend.Change{{At: step, Before: 5e4, After: 5.5e4, Ratio: 1.1, Regression: true,
			Causes: []string{"driver 1 → 2"}}}
	}
	return s
}

func render(t testing.TB, series ...trend.Series) string {
	t.Helper()
	var b strings.Builder
	if err := historypage.Write(&b, series); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestHistoryInABrowser(t *testing.T) {
	b := browser.Start(t)
	stepped := nights("nbody", 21, 10)
	stepped.Points[3].Status, stepped.Points[3].Value = result.Wrong, 0
	b.Open("history", render(t, nights("saxpy", 21, 0), nights("fft", 21, 5), stepped))
	b.Shows("h1", "2 change points in 3 series over 21 runs, 2 for the worse.")
	b.Shows(".card h3", "nbody|fft|saxpy")
	b.Shows("#trend-0 li", "2025-01-11, run 11: 10.0% slower; driver 1 → 2")
	b.Expect(`document.querySelector("#trend-0 .change").getAttribute("d")`, "M340 10V120")
	b.Expect(`document.querySelector("#trend-0 .line").getAttribute("d").match(/M/g).length`,
		"2") // broken at the failure
	b.Expect(`document.querySelectorAll("#trend-0 .value title")[3].textContent`, "2025-01-04, run 4: wrong")
	b.FollowsScheme()
	b.Filter("DRIVER fft")
	b.Shows(".card h3", "fft")
	b.Shows("#changes + .sortable td:first-child", "fft")

	const hostile = `"><script>console.log(1)</script><img src=x>`
	odd := nights(hostile, 3, 1)
	odd.Device, odd.Flags, odd.Changes[0].Causes = hostile, hostile, []string{hostile}
	failing, spills := nights("failing", 1, 0), nights("spills", 1, 0)
	failing.Points[0].Status, spills.Metric, spills.Points[0].Value = result.Crashed, trend.Spills, 0
	b.Open("odd", render(t, odd, failing, spills, nights("none", 0, 0)))
	b.Shows(".card h3", hostile+"|failing|spills|none")
	b.Shows("#series + .sortable td:nth-child(2)", "54.8 µs|crashed|0|")
	b.Expect(`document.querySelectorAll("script, img").length`, "1")

	b.Open("empty", render(t))
	b.Shows("h1", "The history has no series to show.")
}

func TestManySeriesAreAllListedAndTheChangedOnesDrawn(t *testing.T) {
	var series []trend.Series
	for i := range 450 {
		series = append(series, nights(fmt.Sprint("k", i), 4, i/449))
	}
	out := render(t, series...)
	if n := strings.Count(out, "<svg"); n != 400 || strings.Count(out, "</tr>\n") != 451 {
		t.Errorf("%d drawings, %d rows", n, strings.Count(out, "</tr>\n"))
	}
	for _, want := range []string{"400 of the 450 series are drawn", "<h3>k449</h3>"} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q", want)
		}
	}
}

func BenchmarkHistory(b *testing.B) {
	var series []trend.Series
	for i := range 200 {
		series = append(series, nights(fmt.Sprint("k", i), 1000, 4*i))
	}
	for b.Loop() {
		render(b, series...)
	}
}

func TestChangesOfOneDayAreListedNewestFirst(t *testing.T) {
	hourly := func(kernel string, steps ...int) trend.Series {
		s := nights(kernel, 5, 0)
		for i := range s.Points {
			s.Points[i].Time = time.Date(2025, 1, 1, i, 0, 0, 0, time.UTC)
		}
		for _, at := range steps {
			s.Changes = append(s.Changes, trend.Change{At: at, Causes: []string{fmt.Sprint("cause", at)}})
		}
		return s
	}
	cells := regexp.MustCompile(`cause\d</td>`).FindAllString(render(t, hourly("a", 1, 3), hourly("b", 2)), -1)
	if got := strings.ReplaceAll(strings.Join(cells, ""), "</td>", " "); got != "cause3 cause2 cause1 " {
		t.Errorf("the table has the order %q", got)
	}
}
