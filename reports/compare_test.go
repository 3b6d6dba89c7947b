package reports_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/change"
	"github.com/clgap/clgap/internal/testsupport/sample"
	"github.com/clgap/clgap/reports"
	"github.com/clgap/clgap/suite/result"
)

// kernelsAt is a run whose kernels all take ns.
func kernelsAt(n int, name string, ns float64) *result.Run {
	b := sample.New()
	for i := range n {
		b.Baseline(fmt.Sprint(name, i), nil, ns)
		b.Variant(1.5, 0.01)
	}
	return b.Run
}

func renderChanges(t *testing.T, before, after *result.Run, f reports.Format, imageURL string) string {
	t.Helper()
	var b strings.Builder
	r, err := change.Compare(change.Side{Name: "main", Run: before}, change.Side{Name: "branch", Run: after},
		change.Defaults())
	if err == nil {
		err = reports.WriteChanges(&b, r, f, imageURL)
	}
	if err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestChangesInEveryFormat(t *testing.T) {
	before, after := kernelsAt(1, "k", 1e6), kernelsAt(1, "k", 2e6)
	for f, wants := range map[reports.Format][]string{
		reports.Table: {"2 regressions against main.\n", "an allowance of ±5%"},
		reports.Markdown: {"**2 regressions against main.** 2 variants: 2 slower.\n",
			"| k0 | vendor | slower | 1.00 ms | 2.00 ms | 2.00 | ",
			"│████████████████ 2.00×"},
		reports.CSV:  {"\nv0,k0,,vendor,,,false,slower,true,ok,ok,"},
		reports.JSON: {`"regressions": 2`, `"verdict": "slower"`, `"median_ns": 2000000`, `"allowance": 0.05`},
	} {
		out := renderChanges(t, before, after, f, "")
		for _, want := range wants {
			if !strings.Contains(out, want) {
				t.Errorf("no %q in:\n%s", want, out)
			}
		}
	}
	if out := renderChanges(t, before, after, reports.Markdown, "https://example.org/a (1)/"); !strings.Contains(out,
		"](https://example.org/a%20%281%29/compare.png)") || strings.Contains(out, "█") {
		t.Errorf("no image in:\n%s", out)
	}
}

func TestChangesShowTheMediansThatTheRunsShow(t *testing.T) {
	before, after := kernelsAt(1, "k", 1e6), kernelsAt(1, "k", 2e6)
	timing := after.Records[0].Timing
	timing.RoundsNS = append(timing.RoundsNS, []int64{9e6}) // moves a mean, and not the median
	if out := renderChanges(t, before, after, reports.Markdown, ""); !strings.Contains(out, "| 1.00 ms | 2.00 ms |") {
		t.Errorf("no medians in:\n%s", out)
	}
}

func TestAnyTwoRunsCompare(t *testing.T) {
	runs := sample.Runs()
	for name, run := range runs {
		if out := renderChanges(t, run, run, reports.Markdown, ""); !strings.HasPrefix(out, "**No ") ||
			strings.Contains(out, "<script") {
			t.Errorf("%s against itself:\n%s", name, out)
		}
		if out := renderChanges(t, runs["mixed"], run, reports.JSON, ""); !json.Valid([]byte(out)) {
			t.Errorf("%s against mixed:\n%s", name, out)
		}
	}
}

func TestImageURLMustShowOnGitHub(t *testing.T) {
	for _, prefix := range []string{
		"charts/", "data:image/png;base64,", "https://example.org/?run=1", "https://example.org/\n",
	} {
		if reports.CheckImageURL(prefix) == nil {
			t.Errorf("%q is accepted", prefix)
		}
	}
}

func TestCommentsFit(t *testing.T) {
	for kernels, name := range map[int]string{1000: "k", 20: strings.Repeat("é<", 2000)} {
		before, after := kernelsAt(kernels, name, 1e6), kernelsAt(kernels, name, 2e6)
		for i := range kernels {
			sample.Fail(&after.Records[i], result.BuildFailed, strings.Repeat("an error <here>\n", 50))
		}
		for _, out := range []string{
			rendered(t, after, reports.Markdown), renderChanges(t, before, after, reports.Markdown, ""),
		} {
			if len(out) > 65000 || !strings.HasPrefix(out, "**") || !strings.HasSuffix(out, "</details>\n") ||
				!strings.Contains(out, "Cut to fit") || strings.Count(out, "<pre>") != strings.Count(out, "</pre>") {
				t.Errorf("%d bytes, from %q to %q", len(out), out[:80], out[len(out)-200:])
			}
		}
	}
}
