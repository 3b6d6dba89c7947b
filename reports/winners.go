package reports

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/view"
)

// maxWinners is how many tuned variants a terminal shows in full.
const maxWinners = 3

func terminalWinners(b *bytes.Buffer, v *view.View) {
	if len(v.Tuned) > maxWinners {
		terminalFacts(b, "Winners (how many times worse without each setting, and its share)", v.Brief())
		terminalFacts(b, "Bad trials, which do not fail the run", view.BadTrials(v.Tuned...))
		b.WriteString("\nEach winner's command and suite fragment are in summary.md, " +
			"and in `clgap explain DIR KERNEL`.\n")
		return
	}
	for _, w := range v.Winners() {
		terminalFacts(b, "Winner for "+wording.Line(w.Title), w.Facts)
		for _, block := range winnerBlocks(w) {
			fmt.Fprintf(b, "\n%s\n", wording.Line(block.title))
			for _, line := range block.lines { // never wrapped, so that it can be pasted
				fmt.Fprintf(b, "  %s\n", wording.Line(line))
			}
		}
	}
}

func markdownWinners(b *bytes.Buffer, v *view.View) {
	for _, w := range v.Winners() {
		markdownFacts(b, wording.Markdown("Winner for "+w.Title), w.Facts)
		for _, block := range winnerBlocks(w) {
			// Use an indented code block: no text can end it early, and nothing in it needs escaping.
			text := strings.Join(wording.Lines(strings.Join(block.lines, "\n")), "\n    ")
			fmt.Fprintf(b, "\n%s\n\n    %s\n", wording.Markdown(block.title), text)
		}
	}
}

type block struct {
	title string
	lines []string
}

func winnerBlocks(w view.Winner) (blocks []block) {
	if len(w.Commands) > 0 {
		blocks = append(blocks, block{"To build it, in " + w.Where + ":", w.Commands})
	}
	if len(w.Fragment) > 0 {
		blocks = append(blocks,
			block{"To pin it, in the suite after the baseline's table, such as [compiler.vendor]:", w.Fragment})
	}
	return blocks
}
