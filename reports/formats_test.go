package reports_test

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/perf/benchfmt"
	"golang.org/x/perf/benchproc"

	"github.com/clgap/clgap/internal/testsupport/sample"
	"github.com/clgap/clgap/reports"
	"github.com/clgap/clgap/suite/result"
)

func jsonRows(t *testing.T, run *result.Run) []map[string]any {
	t.Helper()
	var report struct{ Rows []map[string]any }
	if err := json.Unmarshal([]byte(rendered(t, run, reports.JSON)), &report); err != nil {
		t.Fatal(err)
	}
	return report.Rows
}

func TestJSONLeavesOutWhatIsUnknown(t *testing.T) {
	rows := jsonRows(t, sample.Runs()["failures"])
	for field, want := range map[string][2]any{ // of a baseline, and of a failed variant
		"params": {map[string]any{}, map[string]any{}}, "flags": {[]any{}, []any{"-O3"}},
		"baseline": {true, nil}, "status": {"ok", "build_failed"}, "detail": {"", "it went badly"},
		"median_ns": {1e5, nil}, "ratio": {1.0, nil}, "ratio_low": {1.0, nil}, "ratio_high": {1.0, nil},
		"verdict": {"same", nil}, "max_rel_error": {0.0, nil},
	} {
		for i := range want {
			if got, present := rows[i][field]; !reflect.DeepEqual(got, want[i]) || present != (want[i] != nil) {
				t.Errorf("row %d: %s = %#v, want %#v", i, field, got, want[i])
			}
		}
	}
}

func TestJSONOfABuildHasItsTargetAndOnlyKnownFigures(t *testing.T) {
	rows := jsonRows(t, sample.Runs()["builds"])
	if amd := rows[1]["resources"].(map[string]any); rows[1]["target"] != "gfx942" ||
		amd["registers"] != 12.0 || amd["spills"] != 0.0 {
		t.Errorf("got %v", rows[1])
	}
	if ptx := rows[5]["resources"].(map[string]any); rows[5]["target"] != "sm_90" ||
		len(ptx) != 1 || ptx["instructions"] == nil {
		t.Errorf("got %v", rows[5])
	}
}

func TestJSONKeepsText(t *testing.T) {
	if got := jsonRows(t, sample.Runs()["hostile"])[0]["kernel"]; got != strings.ToValidUTF8(sample.Hostile, "\ufffd") {
		t.Errorf("kernel = %q", got)
	}
}

func TestNoFormatEmitsControlCharacters(t *testing.T) {
	for _, f := range formats {
		out := rendered(t, sample.Runs()["hostile"], f) + rendered(t, sample.Runs()["built-hostile"], f)
		if !utf8.ValidString(out) ||
			strings.ContainsFunc(out, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }) {
			t.Errorf("%s: %q", f, out)
		}
	}
}

func TestMarkdownTextStaysText(t *testing.T) {
	out := rendered(t, sample.Runs()["hostile"], reports.Markdown)
	if rest := strings.NewReplacer("\n<pre>\n", "", "\n</pre>\n", "", "\n<details>\n<summary>", "",
		"</summary>\n", "", "\n</details>\n", "").Replace(out); strings.ContainsAny(rest, "<>") {
		t.Errorf("HTML got through:\n%s", out)
	}
	var bars []int
	for line := range strings.Lines(out) {
		if strings.HasPrefix(line, "|") {
			bars = append(bars, strings.Count(strings.NewReplacer(`\\`, "", `\|`, "").Replace(line), "|"))
		}
	}
	if len(bars) != 4 || bars[0] != bars[1] || bars[2] != bars[1] || bars[3] != bars[1] {
		t.Errorf("the table's lines have %v bars:\n%s", bars, out)
	}
}

func TestCSVHoldsNoFormula(t *testing.T) {
	run := sample.Runs()["hostile"]
	lines, err := csv.NewReader(strings.NewReader(rendered(t, run, reports.CSV))).ReadAll()
	if err != nil || len(lines) != len(run.Records)+1 {
		t.Fatalf("%d lines, %v", len(lines), err)
	}
	for _, line := range lines {
		for _, cell := range line {
			if strings.IndexAny(cell, "=+-@") == 0 {
				t.Errorf("%q is a formula", cell)
			}
		}
	}
}

// readBack returns each result as `benchstat -col /compiler` would place it.
func readBack(t *testing.T, run *result.Run) []string {
	t.Helper()
	var parser benchproc.ProjectionParser
	column, err := parser.Parse("/compiler", nil)
	if err != nil {
		t.Fatal(err)
	}
	row, err := parser.Parse(".fullname", nil)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for r := benchfmt.NewReader(strings.NewReader(rendered(t, run, reports.Benchfmt)), "out"); r.Scan(); {
		res, ok := r.Result().(*benchfmt.Result)
		if !ok {
			t.Fatalf("not a result: %v", r.Result())
		}
		got = append(got, fmt.Sprint(row.Project(res).StringValues(), " ",
			column.Project(res).StringValues(), " ", res.Values[0].OrigValue))
	}
	return got
}

func TestBenchfmtPairsVariantsWithTheirBaseline(t *testing.T) {
	b := sample.New()
	b.Compilers[1].Name = "llvm-22"
	b.Baseline("a b/c", map[string]any{"compiler": 1}, 1000)
	b.Variant(2, 0.01)
	b.Variant(3, 0.01, "-g")
	sample.Fail(b.Variant(4, 0.01, "-x"), result.Wrong, "")
	var want []string
	for _, cell := range []string{
		"vendor 999", "vendor 1001", "llvm-22 1999", "llvm-22 2001", "llvm-22,-g 2999", "llvm-22,-g 3001",
	} {
		want = append(want, "Gap/kernel=a%20b%2Fc/param.compiler=1-1 "+cell)
	}
	if got := readBack(t, b.Run); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q\nwant %q", got, want)
	}
	if got := readBack(t, sample.Runs()["hostile"]); len(got) != 4 {
		t.Errorf("hostile names gave %q", got)
	}
}
