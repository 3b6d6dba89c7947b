package reports_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/testsupport/sample"
	"github.com/clgap/clgap/reports"
	"github.com/clgap/clgap/suite/result"
)

func TestTunedRowsFormOneSetWhateverTheirFlags(t *testing.T) {
	var report struct {
		Geomean []struct {
			Tuned   bool
			Kernels int
		}
		Rows []struct {
			Tuned  bool
			Search *result.Search
		}
	}
	if err := json.Unmarshal([]byte(rendered(t, sample.Runs()["searched-many"], reports.JSON)), &report); err != nil {
		t.Fatal(err)
	}
	if m := report.Geomean; len(m) != 2 || m[0].Tuned || !m[1].Tuned || m[1].Kernels != 24 {
		t.Errorf("the means are %+v", m)
	}
	for i, row := range report.Rows {
		if want := i%3 == 2; row.Tuned != want || (row.Search != nil) != want {
			t.Errorf("row %d: %+v", i, row)
		}
	}
}

func TestManyWinnersGoToTheSummary(t *testing.T) {
	run, dir := sample.Runs()["searched-vendor"], t.TempDir()
	if err := reports.Save(dir, run); err != nil {
		t.Fatal(err)
	}
	want := []string{
		"flags.png", "flags.svg", "gap.png", "gap.svg", "report.html", "search.png", "search.svg", "summary.md",
	}
	if got := fileNames(t, dir); !slices.Equal(got, want) {
		t.Errorf("the folder holds %q", got)
	}
	summary, err := os.ReadFile(filepath.Join(dir, "summary.md"))
	if n := strings.Count(string(summary), "kind = "); err != nil || n != 4 {
		t.Errorf("summary.md has %d fragments (%v)", n, err)
	}
	if table := rendered(t, run, reports.Table); strings.Contains(table, "[compiler.") {
		t.Errorf("the table has a fragment:\n%s", table)
	}
}
