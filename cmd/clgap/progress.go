package main

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite"
)

// progress shows a run's state: a bar on a terminal, and a line now and then elsewhere.
// It draws when told to and never on a timer, which would wake up during a measurement.
type progress struct {
	w        io.Writer
	terminal bool
	bar      *progressbar.ProgressBar
	// since is when the work that is counted began, and logged when the last line was written.
	since, logged time.Time
	first         float64 // the share that was done then, as by a run that is resumed
	now           func() time.Time
}

// logInterval is the time between two lines in a file.
const logInterval = 30 * time.Second

func newProgress(w io.Writer) *progress {
	f, ok := w.(*os.File)
	return &progress{w: w, logged: time.Now(), now: time.Now,
		terminal: ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb"}
}

func (p *progress) show(state suite.Progress) {
	if state.Note != "" {
		p.clear()
		fmt.Fprintln(p.w, state.Note)
	}
	if !p.terminal {
		p.log(state)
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

// log writes what is done and the time left, unless it has only just done so.
func (p *progress) log(state suite.Progress) {
	now, share := p.now(), max(state.Share, float64(state.Done)/float64(max(state.Total, 1)))
	if p.since.IsZero() && state.Total > 0 {
		p.since, p.first = now, share
	}
	if now.Sub(p.logged) < logInterval {
		return
	}
	var done, left string
	if p.logged = now; state.Share > 0 {
		done = fmt.Sprintf("about %.0f%% done", 100*share)
	} else if state.Total > 0 {
		done = fmt.Sprintf("%d of %d done", state.Done, state.Total)
	}
	if share > p.first && share < 1 {
		rest := float64(now.Sub(p.since)) * (1 - share) / (share - p.first)
		left = fmt.Sprintf("about %v left", time.Duration(rest).Round(time.Second))
	}
	if line := wording.Join("; ", done, left, wording.Line(state.Doing)); line != "" {
		fmt.Fprintln(p.w, "clgap:", line)
	}
}

func (p *progress) step(done, total int, doing string) {
	p.show(suite.Progress{Done: done, Total: total, Doing: doing})
}

func (p *progress) clear() {
	if p.terminal {
		fmt.Fprint(p.w, "\r\x1b[K")
	}
}
