package blame

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/clgap/clgap/internal/grid"
	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

const (
	reducedFile = "reduced.ll"
	scriptFile  = "interesting.sh"
	reportFile  = "report.md"
)

// A Request says where a reduction goes, and how long llvm-reduce may run.
type Request struct {
	Out  string
	Time time.Duration
	// Self is the command that asks clgap about the same variant.
	Self []string
}

// A Reduction is the result of reduce. docs/blame.md describes its JSON.
type Reduction struct {
	Heading
	Pass string `json:"pass"`
	// Reduced says that llvm-reduce has run. Lines are those of the IR before and after.
	Reduced     bool     `json:"reduced"`
	LinesBefore int      `json:"lines_before"`
	LinesAfter  int      `json:"lines_after"`
	Run         []string `json:"run"`
	Notes       []string `json:"notes,omitempty"`
	Rows        []File   `json:"rows"`
}

// A File is one that reduce has written.
type File struct {
	Path string `json:"path"`
}

// Holds reports whether a test was written.
func (r *Reduction) Holds() bool { return len(r.Rows) > 0 }

// Page returns the result for people.
func (r *Reduction) Page() grid.Page {
	p := grid.Page{Closing: append([]string{r.Text}, r.Notes...)}
	if r.Reduced {
		p.Closing = append(p.Closing,
			fmt.Sprintf("llvm-reduce took the IR from %d lines to %d.", r.LinesBefore, r.LinesAfter))
	}
	if r.Holds() {
		p.Closing = append(p.Closing,
			fmt.Sprintf("The folder %s has the test %s, its script %s and a bug report, %s.",
				filepath.Dir(r.Rows[0].Path), reducedFile, scriptFile, reportFile))
	}
	return p
}

// Reduce writes a small test of the symptom.
func (c *Case) Reduce(ctx context.Context, q Request) (*Reduction, error) {
	a, err := c.Blame(ctx)
	if err != nil {
		return nil, err
	}
	r := &Reduction{Heading: a.Heading, Pass: a.Pass, Run: []string{}, Rows: []File{}}
	if c.kind == "" || !c.probes[0].Shows {
		r.Notes = c.notes
		return r, nil
	}
	t, ir, err := c.firstTest(ctx, a, q.Self)
	if err != nil {
		return nil, err
	} else if t == nil {
		r.Notes = []string{"It does not depend on the IR, or does not show when the build starts from IR. " +
			"So there is nothing to reduce; " +
			"`clgap explain --export` writes the sources and the commands."}
		return r, nil
	}
	r.LinesBefore, r.Run = bytes.Count(ir, []byte("\n")), t.runLines()
	if r.Reduced = t.reducer != ""; r.Reduced {
		if ir, err = c.shrink(ctx, t, ir, q.Time, r); err != nil {
			return nil, err
		}
	} else {
		r.Notes = append(r.Notes, "It is not reduced, and stops at "+t.input+
			": llvm-reduce would change what the kernel computes, so that the test would no longer be valid.")
	}
	r.LinesAfter = bytes.Count(ir, []byte("\n"))
	ir = append([]byte("; "+strings.Join(r.Run, "\n; ")+"\n\n"), ir...)
	err = os.MkdirAll(q.Out, 0o777)
	for _, f := range []struct {
		name, text string
		mode       fs.FileMode
	}{{reducedFile, string(ir), 0o666}, {scriptFile, t.script(), 0o777}, {reportFile, c.report(a, r, ir), 0o666}} {
		if path := filepath.Join(q.Out, f.name); err == nil {
			r.Rows, err = append(r.Rows, File{path}), os.WriteFile(path, []byte(f.text), f.mode)
		}
	}
	return r, err
}

// firstTest returns the most telling test that shows the symptom, with its IR, or nil if none does.
func (c *Case) firstTest(ctx context.Context, a *Answer, self []string) (*test, []byte, error) {
	if p, err := c.make(ctx, c.bad.ir(noPasses...)); p.path == "" { // the front end fails
		return nil, nil, err
	}
	tests, err := c.tests(a, self)
	for _, t := range tests {
		if isVacuous, err := c.holds(ctx, t, nil); err != nil {
			return nil, nil, err
		} else if isVacuous { // as with an option that the compiler refuses
			continue
		}
		p, err := c.make(ctx, t.source)
		if err != nil {
			return nil, nil, err
		} else if p.path == "" {
			continue
		}
		ir, err := os.ReadFile(p.path)
		if err != nil {
			return nil, nil, err
		}
		for _, ir := range [][]byte{c.kernelAlone(ctx, t, p.path, ir), ir} {
			if ir == nil {
				continue
			}
			if holds, err := c.holds(ctx, t, ir); holds || err != nil {
				return t, ir, err
			}
		}
	}
	return nil, nil, err
}

// kernelAlone returns the IR without the file's other kernels, whose figures would count too, or else nil.
func (c *Case) kernelAlone(ctx context.Context, t *test, path string, ir []byte) []byte {
	opt := pin.Tool(t.reducer, "opt")
	if c.kind != worse || opt == "" || !bytes.Contains(ir, []byte("@"+c.Record.Kernel+"(")) {
		return nil
	}
	alone, err := command(ctx, c.scratch, []string{opt, "-S", "-passes=internalize,globaldce",
		"-internalize-public-api-list=" + c.Record.Kernel, path}).Output()
	if err != nil {
		return nil
	}
	return alone
}

// holds puts a test and its IR into the scratch folder, and reports whether the IR is interesting.
func (c *Case) holds(ctx context.Context, t *test, ir []byte) (bool, error) {
	script := filepath.Join(c.scratch, scriptFile)
	if err := errors.Join(os.WriteFile(script, []byte(t.script()), 0o777),
		os.WriteFile(filepath.Join(c.scratch, reducedFile), ir, 0o666)); err != nil {
		return false, err
	}
	_, err := run(ctx, c.scratch, []string{script})
	return err == nil, ctx.Err()
}

// shrink runs llvm-reduce on the test that holds has left in the scratch folder.
func (c *Case) shrink(ctx context.Context, t *test, ir []byte, limit time.Duration, r *Reduction) ([]byte, error) {
	c.progress("running llvm-reduce")
	reducing, stop := context.WithTimeout(ctx, limit)
	defer stop()
	log, err := command(reducing, c.scratch, []string{t.reducer, "--test=" + filepath.Join(c.scratch, scriptFile),
		fmt.Sprint("-j=", runtime.GOMAXPROCS(0)), reducedFile, "-o", "smaller.ll"}).CombinedOutput()
	if reducing.Err() != nil {
		r.Notes = append(r.Notes, "The time was up before llvm-reduce was done; raise --time for a smaller test.")
	} else if err != nil {
		r.Notes = append(r.Notes, fmt.Sprintf("llvm-reduce ended early (%v). %s", err, signature(string(log))))
	}
	smaller, _ := os.ReadFile(filepath.Join(c.scratch, "smaller.ll")) // it writes one with each success
	smaller = moduleName.ReplaceAll(smaller, nil)
	if holds, err := c.holds(ctx, t, smaller); holds || err != nil {
		return smaller, err
	}
	return ir, nil
}

var moduleName = regexp.MustCompile(`(?m)^(; ModuleID|source_filename) = .*\n`)

// mostQuoted is the length of the longest test that a report quotes, in lines.
const mostQuoted = 150

// report returns the text of a bug report.
func (c *Case) report(a *Answer, r *Reduction, ir []byte) string {
	title := map[string]string{crash: "Crash", wrong: "Wrong result", slower: "Slower code",
		worse: "Worse " + strings.ReplaceAll(c.figure.name, "_", " ")}[c.kind]
	if a.Pass != "" {
		title += " from " + a.Pass
	}
	p := grid.Page{Closing: slices.Concat(a.findings(), r.Notes)}
	for _, rec := range slices.Compact([]*result.Record{c.Record, c.Baseline}) {
		tools := pin.Tools(c.Run, rec)
		p.Closing = append(p.Closing,
			rec.Compiler+" is "+wording.Join(", ", tools.Version, tools.Library, wording.Flags(rec.Flags))+".")
	}
	var b bytes.Buffer
	fmt.Fprintf(&b, "# %s\n", wording.Markdown("["+cmp.Or(c.Record.Target, c.Run.Device.Target)+"] "+title))
	p.Markdown(&b)
	lines := wording.Lines(string(ir))
	if len(lines) > mostQuoted {
		lines = lines[:len(r.Run)]
		b.WriteString("\nThe test is the attached " + reducedFile + ", which starts with:\n")
	}
	fmt.Fprintf(&b, "\n    %s\n", strings.Join(lines, "\n    "))
	return b.String()
}

// Check reports whether a file of IR, built in the variant's place, has the variant's symptom.
func (c *Case) Check(ctx context.Context, file string) (bool, error) {
	file, err := filepath.Abs(file)
	if err == nil {
		_, err = os.Stat(file)
	}
	if err != nil {
		return false, err
	}
	if shows, err := c.reproduce(ctx); !shows {
		return false, err
	}
	p, err := c.probe(ctx, recipe{file, c.bad.dir, c.bad.finish(append(c.bad.forIR(), file))})
	return err == nil && p[0].Shows, err
}
