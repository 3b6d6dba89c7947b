package reports_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/change"
	"github.com/clgap/clgap/internal/testsupport/browser"
	"github.com/clgap/clgap/internal/testsupport/sample"
	"github.com/clgap/clgap/reports"
	"github.com/clgap/clgap/suite/result"
)

func TestPagesAreEasyToUse(t *testing.T) {
	b, runs := browser.Start(t), sample.Runs()

	// Typing moves nothing, and the bar covers no link's target.
	b.Open("long", rendered(t, manyRows(120, 60, 1), reports.HTML))
	b.Expect(`document.documentElement.scrollTop = 600`, "600")
	b.Type("k")
	b.Expect(`document.getElementById("filter").value + scrollY`, "k600")
	b.Click("td a", "k7 N=0")
	b.Expect(`document.querySelector(":target").getBoundingClientRect().top >= `+
		`document.querySelector("nav").getBoundingClientRect().bottom`, "true")

	two := sample.New()
	two.Baseline("k", nil, 1e5)
	two.Variant(1.5, 0.01, "-mllvm", "-a").Compiler = "other"
	two.Variant(1.2, 0.01, "-mllvm", "-b").Compiler = "other"
	two.Variant(1.1, 0.01)
	b.Open("compilers", rendered(t, two.Run, reports.HTML))
	b.Filter("llvm")
	b.Shows("output", "1 of 3 rows match.")
	b.Expect(`document.querySelector(".strip g title").textContent`, "1.500 [1.485, 1.515] slower")

	// A build sorts by growth, and each row leads to its own target.
	b.Open("builds", rendered(t, runs["builds"], reports.HTML))
	for _, header := range []string{"VGPRs", "spills"} {
		b.Click("#results ~ .sortable th button", header)
		b.Click("#results ~ .sortable th button", header)
		b.Shows("#results + .sortable tbody tr:first-child td:nth-child(-n+2)", "sgemm|gfx942")
	}
	b.Expect(`[...document.querySelectorAll("#results + .sortable td a")].every(a => `+
		`document.querySelector(a.hash).textContent.endsWith(a.closest("tr").cells[1].textContent))`, "true")

	b.Open("searched", rendered(t, runs["searched"], reports.HTML))
	b.Shows(".strips:last-of-type .strip:not(.axis) > :first-child",
		"nbody0 · unroll=more|nbody0 · library=libclc|nbody0 · inline=on")
	b.Click("#winners ~ details summary", "nbody0 WG=64 (llvm tuned)")
	b.Click(".copy", "Copy")
	b.Expect(`getSelection().toString().trim() == document.querySelector("pre.command").textContent.trim()`, "true")

	report, err := change.Compare(change.Side{Name: "a", Run: runs["mixed"]},
		change.Side{Name: "b", Run: runs["mixed"]},
		change.Defaults())
	var compared bytes.Buffer
	if err != nil || reports.WriteChanges(&compared, report, reports.HTML, "") != nil {
		t.Fatal("no comparison", err)
	}
	b.Resize(390)
	for name, page := range map[string]string{
		"run": rendered(t, runs["mixed"], reports.HTML), "search": rendered(t, runs["searched"], reports.HTML),
		"comparison": compared.String(),
	} {
		b.Open(name, page)
		b.Shows(".sortable th:nth-child(3)", "verdict")
		b.FitsWidth(".sortable td:nth-child(-n+3), .strip svg, figure, h1")
		b.Expect(`getComputedStyle(document.querySelector("nav")).position`, "static")
		b.Expect(`(e => (e.scrollLeft = 999, e.scrollLeft > 0))(document.querySelector(".scroll"))`, "true")
		b.FitsWidth(".sortable td:first-child")
	}
	b.Open("summary", rendered(t, runs["builds"], reports.HTML))
	b.FitsWidth(".totals td:nth-child(-n+3), figure")
	b.Expect(`document.querySelector(".picture svg").getScreenCTM().a > 0.8`, "true")
	b.Filter("sgemm")
	b.Shows(".totals h2", "")

	// Each search has a plot of its own, which is not shrunk and which the filter finds.
	b.Open("many", rendered(t, runs["searched-many"], reports.HTML))
	b.FitsWidth(".plots svg")
	b.Expect(`document.querySelector(".plots svg").getScreenCTM().a >= 1`, "true")
	b.Filter("kernel23")
	b.Expect(`document.querySelectorAll(".plots [data-words]:not([hidden])").length`, "1")
	b.Expect(`document.querySelector(".plots [data-words]:not([hidden]) > b").innerText.includes("kernel23")`, "true")
}

func TestReportsExplainThemselves(t *testing.T) {
	odd := sample.New()
	odd.Baseline("k", nil, 182e3)
	odd.Variant(0.139, 0.02).Timing.MedianNS = 27.8e3

	gainless := sample.Runs()["searched"]
	for _, rec := range gainless.Records {
		if rec.Search != nil {
			rec.Search.Settings = nil
		}
	}

	stopped := sample.New()
	stopped.Plan = []string{"a", "b"}
	stopped.Pending = []result.Pending{{Name: "k (llvm)", Objective: result.Time, Trials: []result.Trial{
		{Value: new(2e3)}, {Value: new(1e3), Choices: map[string]string{"unroll": "more"}}, {},
	}}}

	for want, run := range map[string]*result.Run{
		"for k (llvm), the two medians have another quotient": odd.Run,
		"The search found nothing better than stock llvm.":    gainless,
		"3 trials; the best so far, not confirmed, has roughly 1.00 µs with unroll=more, " +
			"and the first trial had roughly 2.00 µs.": stopped.Run,
	} {
		if got := strings.Join(strings.Fields(rendered(t, run, reports.Table)), " "); !strings.Contains(got, want) {
			t.Errorf("no %q in %s", want, got)
		}
	}
}
