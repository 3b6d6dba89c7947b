package reports_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/testsupport/browser"
	"github.com/clgap/clgap/reports"
	"github.com/clgap/clgap/suite/result"
)

// builtFiles makes up a build of one kernel in each of some files, with its registers under two compilers.
func builtFiles(t *testing.T, registers [][2]int) *result.Run {
	run := &result.Run{Dir: t.TempDir(), Paths: []string{"src"}, Device: result.Device{Kind: "none"},
		Compilers: []result.Compiler{{Name: "old"}, {Name: "new"}}}
	for i, pair := range registers {
		for side, compiler := range run.Compilers {
			id := fmt.Sprint(compiler.Name, i)
			listing := fmt.Appendf(nil, "k:\n\tv_mov_b32 v%d, <0>\n\ts_endpgm\n", pair[side])
			if err := os.WriteFile(filepath.Join(run.Dir, id+".s"), listing, 0o666); err != nil {
				t.Fatal(err)
			}
			run.Records = append(run.Records, result.Record{
				ID: id, Baseline: fmt.Sprint("old", i), Kernel: "k", File: fmt.Sprint(i, ".cl"), Target: "gfx942",
				Compiler: compiler.Name, Status: result.OK,
				Build: result.Build{Files: []string{id + ".s"},
					Resources: &result.Resources{Registers: &pair[side], ScalarRegisters: new(8)}},
			})
		}
	}
	return run
}

func TestTheSummaryAddsUpAndTestsTheSigns(t *testing.T) {
	// Nine helped and one hurt: by chance, so uneven a split has 2 × 11 of 1024.
	registers := append(slices.Repeat([][2]int{{10, 9}}, 8), [2]int{40, 20}, [2]int{100, 150}, [2]int{7, 7})
	text := rendered(t, builtFiles(t, registers), reports.Markdown)
	for _, want := range []string{
		"| VGPRs | 227 → 249 (+9.69%) | 220 → 242 (+10.00%) | 9 | 1 | more helped, p=0.021 |",
		"most helped 8.cl:k, 40 → 20 (-50.00%); most hurt 9.cl:k, 100 → 150 (+50.00%)",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("the summary lacks %s:\n%s", want, text)
		}
	}
}

func TestNVIDIAsFiguresDoNotHaveAMDsNames(t *testing.T) {
	run := builtFiles(t, [][2]int{{10, 9}})
	for i := range run.Records {
		r := &run.Records[i]
		r.Target, r.Build.Resources.ScalarRegisters, r.Build.Resources.LocalBytes = "sm_90", nil, new(64)
	}
	text := rendered(t, run, reports.Markdown)
	if strings.Contains(text, "VGPRs") || strings.Contains(text, "LDS") || strings.Contains(text, "SIMD") ||
		!strings.Contains(text, "| regs | 10 → 9") || !strings.Contains(text, "| regs | shared |") {
		t.Errorf("want the figures regs and shared:\n%s", text)
	}
}

func TestEveryRowLeadsToItsDiffInABrowser(t *testing.T) {
	run := builtFiles(t, append(slices.Repeat([][2]int{{10, 30}}, 200), [2]int{10, 11}))
	if err := reports.Save(run.Dir, run); err != nil {
		t.Fatal(err)
	}
	b := browser.Start(t)
	b.Open("builds", rendered(t, run, reports.HTML))
	b.Click("td a", "7.cl:k")
	b.Shows("details[open] del, details[open] ins",
		"--- old7.s\n|+++ new7.s\n|-\tv_mov_b32 v10, <0>\n|+\tv_mov_b32 v30, <0>\n")
	b.Expect(`document.querySelector('td a:not([href^="#"])').getAttribute("href")`, "diffs/new200.txt")
	diff, err := os.ReadFile(filepath.Join(run.Dir, "diffs/new200.txt"))
	if !bytes.Contains(diff, []byte("+\tv_mov_b32 v11")) {
		t.Errorf("the diff of the row that the page leaves out is %q (%v)", diff, err)
	}
}
