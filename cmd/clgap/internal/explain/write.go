package explain

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

const (
	maxDifferences = 6  // in text; JSON has all
	columnWidth    = 78 // of a listing beside another
)

// WriteText writes a few lines for a terminal, and both listings if asked.
func (e *Explanation) WriteText(w io.Writer, listings bool) error {
	lines := e.findings()
	if x := e.Experiment; x != nil && len(x.Settings) > 0 && len(x.Commands) > 0 {
		lines = slices.Concat(lines,
			section("To build the tuned variant, in a copy of "+cmp.Or(x.Sources, "the sources"), x.Commands),
			section("To pin it, in the suite after the baseline's table, such as [compiler.vendor]", x.Fragment))
	}
	var paths [][2]string
	for _, s := range e.sides() {
		paths = append(paths, [2]string{s.Compiler, cmp.Or(s.Listing, "none")})
	}
	lines = append(lines, section("Listings", aligned(paths))...)
	if listings {
		lines = slices.Concat(lines, []string{""}, sideBySide(e.Baseline, e.Stock))
	}
	_, err := io.WriteString(w, printable(lines))
	return err
}

func (e *Explanation) sides() []Side {
	return slices.CompactFunc([]Side{e.Baseline, e.Stock}, func(a, b Side) bool { return a.record == b.record })
}

func printable(lines []string) string {
	var b strings.Builder
	for _, line := range lines {
		b.WriteString(strings.TrimRight(wording.Line(line), " ") + "\n")
	}
	return b.String()
}

// findings are the lines that say what was found.
func (e *Explanation) findings() []string {
	lines := []string{e.headline()}
	if x := e.Experiment; x != nil {
		var settings [][2]string
		for _, s := range x.Settings {
			settings = append(settings, [2]string{s.Option + "=" + s.Choice, x.describeGain(s)})
		}
		title := fmt.Sprintf("By experiment (%s, in %s)", wording.Count(x.Evaluations, "evaluation"), x.Folder)
		lines = append(lines, section(title, append([]string{e.outcome()}, aligned(settings)...))...)
	}
	lines = append(lines, e.assumed()...)
	var differences [][2]string
	for _, d := range e.Differences[:min(len(e.Differences), maxDifferences)] {
		differences = append(differences, [2]string{d.Topic, d.Text})
	}
	if n := len(e.Differences) - maxDifferences; n > 0 {
		differences = append(differences, [2]string{"…", fmt.Sprintf("%d more with --format json", n)})
	}
	if len(differences) == 0 && e.Baseline.record != e.Stock.record {
		differences = [][2]string{{"none was found", ""}}
	}
	const title = "By difference (counted in the code, not as executed; none is a proven cause)"
	return slices.Concat(lines, section(title, aligned(differences)), section("Notes", e.Notes))
}

func (e *Explanation) headline() string {
	subject := wording.Join(" ", e.Kernel, wording.Params(e.Params))
	if e.Target != "" {
		subject += " for " + e.Target
	} else {
		subject += " on " + e.Device.Name
	}
	for _, s := range []Side{e.Stock, e.Baseline} {
		if s.Status != result.OK {
			return fmt.Sprintf("%s: %s is %s: %s", subject, s.Compiler, s.Status, firstLine(s.Detail))
		}
	}
	switch {
	case e.Stock.Ratio > 0:
		return fmt.Sprintf("%s: %s takes %s %s's time: %s.", subject, e.Stock.Compiler,
			interval(e.Stock.Ratio, e.Stock.Low, e.Stock.High), e.Baseline.Compiler, e.Stock.Verdict)
	case e.Stock.MedianNS > 0:
		return fmt.Sprintf("%s: %s takes %s.", subject, e.Stock.Compiler, wording.Time(e.Stock.MedianNS))
	case e.Stock.record == e.Baseline.record:
		return fmt.Sprintf("%s: %s; nothing was timed.", subject, e.Stock.Compiler)
	}
	return fmt.Sprintf("%s: %s against %s; nothing was timed.", subject, e.Stock.Compiler, e.Baseline.Compiler)
}

func firstLine(text string) string { return cmp.Or(wording.Lines(text)...) }

func times(ratio float64) string { return wording.Ratio(ratio) + "×" }

func interval(ratio, low, high float64) string {
	if low == high { // an exact figure
		return times(ratio)
	}
	return times(ratio) + " " + wording.Interval(low, high)
}

// outcome says how far the tuned variant got.
func (e *Explanation) outcome() string {
	x := e.Experiment
	switch {
	case x.Tuned.Status != result.OK:
		return fmt.Sprintf("The best variant that was found is %s: %s", x.Tuned.Status, firstLine(x.Tuned.Detail))
	case len(x.Settings) == 0:
		return "No library or flag that was tried did better than stock."
	case x.Objective != result.Time:
		stock, _ := figure(x.Stock.Resources, x.Objective)
		tuned, _ := figure(x.Tuned.Resources, x.Objective)
		text := fmt.Sprintf("Tuning takes the %s from %d to %d", x.Objective, stock, tuned)
		if base, known := figure(e.Baseline.Resources, x.Objective); known {
			text += fmt.Sprintf("; %s has %d", e.Baseline.Compiler, base)
		}
		return text + "."
	case x.Tuned.Ratio == 0:
		return "The tuned variant could not be compared with the baseline."
	}
	text := fmt.Sprintf("Tuned, it takes %s %s's time: %s.",
		interval(x.Tuned.Ratio, x.Tuned.Low, x.Tuned.High), e.Baseline.Compiler, x.Tuned.Verdict)
	switch {
	case x.Stock.Verdict != result.Slower:
	case x.Tuned.Verdict == result.Same || x.Tuned.Verdict == result.Faster:
		text += fmt.Sprintf(" That closes the gap of %s.", times(x.Stock.Ratio))
	case x.Tuned.High < x.Stock.Low:
		closed := min(1, (x.Stock.Ratio-x.Tuned.Ratio)/(x.Stock.Ratio-1))
		text += fmt.Sprintf(" That closes %.0f%% of the gap of %s.", 100*closed, times(x.Stock.Ratio))
	default:
		text += fmt.Sprintf(" That is not clearly below stock's %s.", times(x.Stock.Ratio))
	}
	return text
}

func (x *Experiment) describeGain(s result.Setting) string {
	text := "the winner fails without it"
	if s.Unmeasured {
		text = "not measured"
	} else if s.Without > 0 {
		worse := "worse"
		if x.Objective == result.Time {
			worse = "the time"
		}
		text = fmt.Sprintf("%.0f%% of the gain; %s %s without it",
			100*s.Share, interval(s.Without, s.WithoutLow, s.WithoutHigh), worse)
	}
	if len(s.Flags) > 0 {
		text += " (" + wording.Shell(s.Flags...) + ")"
	}
	return text
}

// section is empty if its body is.
func section(title string, body []string) (lines []string) {
	if len(body) > 0 {
		lines = []string{"", title}
	}
	for _, line := range body {
		lines = append(lines, "  "+line)
	}
	return lines
}

func aligned(pairs [][2]string) (lines []string) {
	width := 0
	for _, p := range pairs {
		width = max(width, utf8.RuneCountInString(p[0]))
	}
	for _, p := range pairs {
		lines = append(lines, fmt.Sprintf("%-*s  %s", width, p[0], p[1]))
	}
	return lines
}

// sideBySide sets two listings in columns. Long lines are folded, and blank ones left out.
func sideBySide(left, right Side) (lines []string) {
	var columns [2][]string
	for i, s := range []Side{left, right} {
		title := wording.Shorten(wording.Line(s.Compiler), columnWidth)
		columns[i] = []string{title, strings.Repeat("─", columnWidth)}
		for _, line := range wording.Lines(string(s.listing)) {
			for part := range slices.Chunk([]rune(strings.Join(strings.Fields(line), " ")), columnWidth) {
				columns[i] = append(columns[i], string(part))
			}
		}
	}
	n := max(len(columns[0]), len(columns[1]))
	for i := range columns {
		columns[i] = append(columns[i], make([]string, n-len(columns[i]))...)
	}
	for i := range n {
		lines = append(lines, fmt.Sprintf("%-*s │ %s", columnWidth, columns[0][i], columns[1][i]))
	}
	return lines
}
