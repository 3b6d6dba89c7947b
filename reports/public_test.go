package reports_test

import (
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/testsupport/sample"
	"github.com/clgap/clgap/reports"
)

func TestEachFormatParsesAndRendersItsOwnForm(t *testing.T) {
	for f, want := range map[reports.Format]string{
		reports.Table: "llvm is slower", reports.JSON: "{", reports.Markdown: "**llvm is slower",
		reports.CSV: "id,kernel,", reports.Benchfmt: "# llvm is slower", reports.HTML: "<!DOCTYPE html>",
	} {
		if got, err := reports.ParseFormat(string(f)); got != f || err != nil {
			t.Errorf("ParseFormat(%q) = %q, %v", f, got, err)
		}
		var b strings.Builder
		if err := reports.Write(&b, sample.Runs()["one"], f); err != nil || !strings.HasPrefix(b.String(), want) {
			t.Errorf("%s (%v) starts with %.40q", f, err, b.String())
		}
	}
}
