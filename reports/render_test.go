package reports_test

import (
	"bytes"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/clgap/clgap/internal/testsupport/sample"
	"github.com/clgap/clgap/reports"
	"github.com/clgap/clgap/suite/result"
)

var update = flag.Bool("update", false, "rewrite the golden files")

var formats = []reports.Format{reports.Table, reports.JSON, reports.Markdown, reports.CSV, reports.Benchfmt}

func rendered(t *testing.T, run *result.Run, f reports.Format) string {
	t.Helper()
	var b strings.Builder
	if err := reports.Write(&b, run, f); err != nil {
		t.Fatal(err)
	}
	return b.String()
}

// lastDigits matches a number whose end may differ between processors.
var lastDigits = regexp.MustCompile(`(\d\.\d{9})\d+`)

func TestGolden(t *testing.T) {
	runs := sample.Runs()
	for name, formats := range map[string][]reports.Format{
		"mixed":           formats,
		"builds":          {reports.Table, reports.Markdown, reports.CSV, reports.Benchfmt},
		"searched":        {reports.Table, reports.Markdown, reports.CSV, reports.Benchfmt},
		"searched-builds": {reports.Table},
		"searched-vendor": {reports.Table},
		"emulator":        {reports.Table},
		"sweep":           {reports.Table},
		"check-only":      {reports.Table},
		"unfinished":      {reports.Table},
		"empty":           {reports.Table, reports.JSON},
		"failures":        {reports.Table},
		"hostile":         {reports.Markdown},
	} {
		for _, f := range formats {
			path := filepath.Join("testdata", name+"."+string(f))
			got := lastDigits.ReplaceAllString(rendered(t, runs[name], f), "$1")
			if *update {
				if err := os.WriteFile(path, []byte(got), 0o666); err != nil {
					t.Fatal(err)
				}
			}
			if want, err := os.ReadFile(path); err != nil || got != string(want) {
				t.Errorf("%s differs (%v); if this is right, test with -update:\n%s", path, err, got)
			}
		}
	}
}

func TestTableFitsATerminal(t *testing.T) {
	for _, name := range []string{"mixed", "forty", "wide-sweep", "check-only", "builds", "searched-many"} {
		for line := range strings.Lines(rendered(t, sample.Runs()[name], reports.Table)) {
			if n := utf8.RuneCountInString(line) - 1; n > 110 {
				t.Errorf("%s: %d columns: %s", name, n, line)
			}
		}
	}
}

func TestUntimedRunsShowNoTime(t *testing.T) {
	// Their records hold times, which must not get through.
	for _, name := range []string{"check-only", "emulator", "builds", "searched-builds"} {
		for _, f := range formats {
			out := rendered(t, sample.Runs()[name], f)
			if time := regexp.MustCompile(`55200|55\.2|ns/op|slower`).FindString(out); time != "" {
				t.Errorf("%s as %s shows %q", name, f, time)
			}
			if f != reports.JSON && f != reports.CSV && !strings.Contains(out, "Nothing was timed") {
				t.Errorf("%s as %s does not say that nothing was timed", name, f)
			}
		}
	}
}

func TestSeveralCompilersGetAColumnAndAnAnswerEach(t *testing.T) {
	b := sample.New()
	b.Baseline("k", nil, 1000)
	b.Variant(2, 0.01)
	b.Variant(0.5, 0.01).Compiler = "comgr"
	out := rendered(t, b.Run, reports.Markdown)
	for _, want := range []string{
		"llvm is slower than vendor: 2.00×", "comgr is faster than vendor: 0.500×",
		"| 95% interval | vendor | variant |", "| k | comgr | 0.500 | faster |",
	} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
}

func TestAPlanHasTargetsOnlyIfItBuildsForThem(t *testing.T) {
	for _, f := range []reports.Format{reports.Table, reports.JSON, reports.Markdown, reports.CSV} {
		for name, want := range map[string]bool{"builds": true, "mixed": false} {
			var b strings.Builder
			err := reports.WritePlan(&b, sample.Runs()[name].Records, f)
			if out := b.String(); err != nil || strings.Contains(out, "target") != want ||
				strings.Contains(out, "gfx1100") != want {
				t.Errorf("%s as %s (%v):\n%s", name, f, err, out)
			}
		}
	}
}

func TestParseFormat(t *testing.T) {
	_, unknown := reports.ParseFormat("xml")
	for _, want := range formats {
		if got, err := reports.ParseFormat(string(want)); got != want || err != nil {
			t.Errorf("ParseFormat(%q) = %q, %v", want, got, err)
		}
		if unknown == nil || !strings.Contains(unknown.Error(), string(want)) {
			t.Errorf("the error %v does not offer %s", unknown, want)
		}
	}
	if err := reports.Write(io.Discard, sample.New().Run, "xml"); err == nil {
		t.Error("Write took an unknown format")
	}
}

func TestWriteReportsAFailingWriter(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	if err := reports.Write(w, sample.New().Run, reports.Table); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

func fileNames(t *testing.T, dir string) []string {
	t.Helper()
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	var names []string
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names
}

func TestSaveReplacesItsFiles(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new")
	for _, name := range []string{"empty", "one"} {
		if err := reports.Save(dir, sample.Runs()[name]); err != nil {
			t.Fatal(err)
		}
	}
	if got := fileNames(t, dir); !slices.Equal(got, []string{"gap.png", "gap.svg", "report.html", "summary.md"}) {
		t.Errorf("the folder holds %q", got)
	}
	summary, err := os.ReadFile(filepath.Join(dir, "summary.md"))
	if err != nil || !bytes.HasPrefix(summary, []byte("**llvm is slower")) ||
		!bytes.Contains(summary, []byte("](gap.png)")) {
		t.Errorf("summary.md (%v):\n%s", err, summary)
	}
}

func TestFailedSaveLeavesNoLitter(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "gap.svg"), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := reports.Save(dir, sample.New().Run); err == nil || !strings.Contains(err.Error(), "gap.svg") {
		t.Errorf("got %v", err)
	}
	if got := fileNames(t, dir); len(got) != 1 {
		t.Errorf("the folder holds %q", got)
	}
}
