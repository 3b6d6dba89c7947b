package reports_test

import (
	"regexp"
	"testing"

	"github.com/clgap/clgap/internal/testsupport/sample"
	"github.com/clgap/clgap/reports"
	"github.com/clgap/clgap/suite/result"
)

func runWithWork() *result.Run {
	b := sample.New()
	b.Baseline("copy", nil, 1000).Work = &result.Work{Bytes: 2e6, Flops: 500}
	b.Variant(2, 0.01).Work = &result.Work{Bytes: 2e6, Flops: 500}
	b.Baseline("hash", nil, 1000).Work = &result.Work{Ops: 99_990}
	b.Baseline("bare", nil, 1000)
	failed := b.Variant(1, 0)
	sample.Fail(failed, result.Wrong, "y[0] differs")
	failed.Work = &result.Work{Bytes: 7e6}
	return b.Run
}

func TestThroughputIsWorkOverTime(t *testing.T) {
	for format, patterns := range map[reports.Format][]string{
		reports.Table:    {`left out for width, .*: throughput`},
		reports.Markdown: {`\| 2000→1000 GB/s, 0\.500→0\.250 GFLOP/s \|`, `\| 100 Gop/s \|`},
		reports.JSON:     {`"gb_per_s": 1000,\s+"gflop_per_s": 0.25,\s+"ratio"`, `"gop_per_s": 99.99,`},
		reports.CSV: {`,gb_per_s,gflop_per_s,gop_per_s,tuned,`, `,1000,0.25,,false,`, `,,,99.99,false,`,
			`(?m),wrong,.*,,,,false,false,,$`},
		reports.Benchfmt: {`Unit GB/s better=higher`,
			`(?m)kernel=copy/compiler=llvm 2 2001 ns/op 999\.5\d* GB/s 0\.2498\d* GFLOP/s$`,
			`(?m)kernel=bare.* ns/op$`},
	} {
		text := rendered(t, runWithWork(), format)
		for _, pattern := range patterns {
			if !regexp.MustCompile(pattern).MatchString(text) {
				t.Errorf("%s lacks %s:\n%s", format, pattern, text)
			}
		}
	}
}

func TestUntimedRowsHaveNoThroughput(t *testing.T) {
	checked, emulated := runWithWork(), runWithWork()
	checked.Method.CheckOnly, emulated.Device.Kind = true, "emulator"
	rate := regexp.MustCompile(`GB/s|FLOP/s|Gop/s|_per_s"|99\.99`)
	for _, run := range []*result.Run{checked, emulated} {
		for _, format := range []reports.Format{
			reports.Table, reports.Markdown, reports.JSON, reports.CSV, reports.Benchfmt,
		} {
			if text := rendered(t, run, format); rate.MatchString(text) {
				t.Errorf("%s has a rate:\n%s", format, text)
			}
		}
	}
}
