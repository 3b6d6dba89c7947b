package main

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/clgap/clgap/suite"
)

// progress shows a run's state: a bar on a terminal, and only the notes elsewhere.
// It draws when told to and never on a timer, which would wake up during a measurement.
type progress struct {
	w        io.Writer
	terminal bool
	bar      *progressbar.ProgressBar
}

func newProgress(w io.Writer) *progress {
	f, ok := w.(*os.File)
	return &progress{w: w, terminal: ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"}
}

func (p *progress) show(state suite.Progress) {
	if state.Note != "" {
		p.clear()
		fmt.Fprintln(p.w, state.Note)
	}
	if !p.terminal {
		return
	}
	// Kernel names come from the user, so control characters in them are escaped.
	doing := fmt.Sprintf("%-32.32s", strings.Trim(strconv.Quote(state.Doing), `"`))
	if state.Total == 0 {
		fmt.Fprint(p.w, "\r", doing)
		return
	}
	if p.bar == nil {
		p.bar = progressbar.NewOptions(state.Total, progressbar.OptionSetWriter(p.w), progressbar.OptionSetWidth(24),
			progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false))
	}
	p.bar.Describe(doing)
	_ = p.bar.Set(state.Done) // a bar that cannot be drawn is no reason to stop
}

func (p *progress) step(done, total int, doing string) {
	p.show(suite.Progress{Done: done, Total: total, Doing: doing})
}

func (p *progress) clear() {
	if p.terminal {
		fmt.Fprint(p.w, "\r\x1b[K")
	}
}
