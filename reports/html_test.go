package reports_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/testsupport/browser"
	"github.com/clgap/clgap/internal/testsupport/sample"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports"
	"github.com/clgap/clgap/suite/result"
)

// manyRows makes up a run whose last row is the slowest.
func manyRows(rows, kernels, sizes int) *result.Run {
	b := sample.New()
	for i := range kernels * sizes {
		b.Baseline(fmt.Sprint("k", i/sizes), map[string]any{"N": i % sizes}, 1e5)
		for set := range rows/(kernels*sizes) - 1 {
			b.Variant(1+float64(len(b.Records))/1e5, 0.001, fmt.Sprint("-f", set))
		}
	}
	b.Records[len(b.Records)-1].Comparison.Ratio = 7
	return b.Run
}

func TestHTMLInABrowser(t *testing.T) {
	const kernels = ".sortable td:first-child"
	b, runs := browser.Start(t), sample.Runs()
	b.Open("mixed", rendered(t, runs["mixed"], reports.HTML))
	b.FollowsScheme()
	b.Click("th button", "llvm") // by value across units, and failures last
	b.Shows(".sortable td:nth-child(6)", "879 ns|10.0 µs|59.6 µs|849 µs|2.05 ms|1.20 s|build_failed|build_failed|")
	b.Click("th button", "llvm")
	b.Shows(".sortable td:nth-child(6)", "1.20 s|2.05 ms|849 µs|59.6 µs|10.0 µs|879 ns|build_failed|build_failed|")
	b.Filter("Slower saxpy")
	b.Shows(kernels+", .card h3, details summary", "saxpy WG=64|saxpy WG=64|saxpy")
	b.Shows(".strip:not(.axis) > :first-child", "saxpy WG=64")
	b.Shows("output", "1 of 9 rows match.")
	b.Shows(".card .note:not(.ends)", "vendor median 55.2 µs, 5 samples|llvm median 59.6 µs, 5 samples")
	b.Click("td a", "saxpy WG=64")
	b.Shows(".differs pre", "32|40|0|2|32|40|0|2")
	b.Expect(`getComputedStyle(document.querySelector(".differs pre")).fontWeight`, "700")

	for name, charts := range map[string]string{"hostile": "1", "built-hostile": "1", "searched-hostile": "3"} {
		b.Open(name, rendered(t, runs[name], reports.HTML))
		b.Expect(`document.querySelectorAll("script").length`, "1")
		b.Expect(`document.querySelectorAll("figure").length`, charts)
		b.Expect(fmt.Sprintf(`document.querySelector("#kernel-0 summary").textContent.startsWith(%q)`,
			wording.Line(sample.Hostile)), "true")
	}

	b.Open("many", rendered(t, manyRows(1300, 650, 1), reports.HTML))
	b.Shows("output", "The first 500 of 650 rows are shown; sorting and filtering cover all.")
	b.Click("th button", "ratio")
	b.Click("th button", "ratio")
	b.Shows(".sortable tr:first-child td a", "k649 N=0")
	b.Filter("k599")
	b.Shows(kernels, "k599 N=0")
}

func TestHTMLOfEveryShapeOfRun(t *testing.T) {
	for name, run := range sample.Runs() {
		out := rendered(t, run, reports.HTML)
		for _, bad := range []string{"ZgotmplZ", "NaN ", "Inf ", "\x1b", "\x00", "\u202e"} {
			if body, _, _ := strings.Cut(out, "<script>"); strings.Contains(body, bad) {
				t.Errorf("%s has %q", name, bad)
			}
		}
		untimed := run.Method.CheckOnly || run.Device.Kind != "gpu"
		if untimed && (strings.Contains(out, "median 5") || strings.Contains(out, `id="samples"`) ||
			!strings.Contains(out, "Nothing was timed")) {
			t.Errorf("%s passes for timed", name)
		}
	}
}

func TestHTMLSaysWhatItLeavesOut(t *testing.T) {
	out := rendered(t, manyRows(10000, 2, 5), reports.HTML)
	for _, want := range []string{"50 of the 10000 variants are shown", "7.00 ["} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q", want)
		}
	}
	if rows := strings.Count(out, "<tr hidden>"); rows != 9990-500 || len(out) > 8<<20 {
		t.Errorf("%d folded rows in %d bytes", rows, len(out))
	}
}

func TestHTMLListingsAreBoundedTextFromTheRunsFolder(t *testing.T) {
	outer := t.TempDir()
	b := sample.New()
	b.Dir = filepath.Join(outer, "run")
	if err := os.Mkdir(b.Dir, 0o777); err != nil {
		t.Fatal(err)
	}
	for name, content := range map[string]string{
		"other.s": "unseen", "run/a.co": "unseen", "run/b.ll": "unseen\x00ELF",
		"run/a.ptx": "\tmov </pre>\x1b\n\x00", "run/b.s": strings.Repeat("s_nop 0\n", 1e5),
	} {
		if err := os.WriteFile(filepath.Join(outer, name), []byte(content), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	b.Baseline("k", nil, 1e5).Build.Files = []string{"a.co", "a.ptx"}
	b.Variant(2, 0.01).Build.Files = []string{"b.ll", "b.s"}
	b.Variant(2, 0.01, "-x").Build.Files = []string{"../other.s", "gone.ll"}
	out := rendered(t, b.Run, reports.HTML)
	for _, want := range []string{
		"\tmov &lt;/pre&gt;\\x1b\n<", "b.s: the first 131072 of 800000 bytes", "b.ll: not text",
		"other.s: cannot be read", "gone.ll: cannot be read",
	} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q", want)
		}
	}
	if strings.Contains(out, "unseen") {
		t.Error("the page has a file that is no listing of the run")
	}
}

func BenchmarkHTML(b *testing.B) {
	for _, shape := range [][2]int{{5000, 1}, {20, 50}, {2, 5}} {
		run := manyRows(10000, shape[0], shape[1])
		b.Run(fmt.Sprint(shape), func(b *testing.B) {
			for b.Loop() {
				if err := reports.Write(io.Discard, run, reports.HTML); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
