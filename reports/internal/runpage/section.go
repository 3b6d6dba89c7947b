package runpage

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports/internal/view"
)

// maxLog bounds a detail or a build's log, in characters.
const maxLog = 2000

// A section is one kernel in full.
type section struct {
	Anchor, Name string
	// Words are what the filter looks in.
	Words   string
	Tables  []sideBySide
	Sources []listing
}

// A sideBySide has a column for each row of a case.
type sideBySide struct {
	Title, Anchor string
	Changes       []change
	Headers       []string
	Lines         []line
	Listings      []listings
}

type line struct {
	Name               string
	Cells              []string
	Differs, IsCommand bool
}

func (s *section) add(rows []*view.Row, files *folder) {
	t := sideBySide{Title: rows[0].CaseName(), Listings: files.listings(rows), Changes: files.changes(rows),
		Anchor: fmt.Sprint(s.Anchor, "-", len(s.Tables))}
	for _, r := range rows {
		t.Headers = append(t.Headers, sideName(r))
	}
	add := func(name string, compare bool, cell func(*view.Row) string) {
		l := line{Name: name, IsCommand: name == "commands" || name == "to learn more"}
		for _, r := range rows {
			l.Cells = append(l.Cells, cell(r))
		}
		l.Differs = compare && slices.ContainsFunc(l.Cells, func(c string) bool { return c != l.Cells[0] })
		if strings.Join(l.Cells, "") != "" {
			t.Lines = append(t.Lines, l)
		}
	}
	add("status", true, func(r *view.Row) string { return string(r.Status) })
	add("detail", false, func(r *view.Row) string { return wording.Shorten(r.Detail, maxLog) })
	add("ratio", false, ratioText)
	add("what differs", false, differences)
	add("to learn more", false, func(r *view.Row) string {
		if r.IsBaseline() || r.Failed() || files.dir == "" {
			return ""
		}
		return "clgap explain " + wording.Shell(files.dir) + " " + wording.Shell(r.Kernel)
	})
	add("flags", false, func(r *view.Row) string { return wording.Flags(r.Flags) })
	add("relaxed", false, func(r *view.Row) string { return wording.Flags(r.Relaxed) })
	add("commands", false, func(r *view.Row) string { return strings.Join(pin.Commands(&r.Record), "\n\n") })
	add("binary", false, binaryOf)
	add("sources", false, func(r *view.Row) string { return wording.Join("\n", r.Build.Sources, r.Build.Origin) })
	for _, f := range view.Figures() {
		if slices.ContainsFunc(rows, func(r *view.Row) bool { _, known := f.Of(r); return known }) {
			add(strings.ReplaceAll(f.Name, "_", " "), true, f.Text)
		}
	}
	add("log", false, func(r *view.Row) string { return wording.Shorten(strings.TrimSpace(r.Build.Log), maxLog) })
	s.Words = wording.Join(" ", s.Words, caseWords(rows))
	if s.Tables = append(s.Tables, t); s.Sources == nil {
		s.Sources = files.sources(rows[0])
	}
}

// differences names the figures that may explain a row's gap.
func differences(r *view.Row) string {
	if r.IsBaseline() || r.Failed() || r.Base == nil || r.Base.Failed() {
		return ""
	}
	var parts []string
	compared := false
	for _, f := range []view.Figure{view.Spills, view.Occupancy, view.Registers, view.Instructions} {
		before, hadIt := f.Of(r.Base)
		if after, hasIt := f.Of(r); hadIt && hasIt {
			if compared = true; before != after {
				parts = append(parts, fmt.Sprintf("%s from %d to %d", f.Name, before, after))
			}
		}
	}
	if !compared {
		return "the two builds have no figures to compare"
	}
	return cmp.Or(strings.Join(parts, ", "), "none of the main figures")
}

// binaryOf returns the path of a row's binary: the one of its files that is loaded, or else is no listing.
func binaryOf(r *view.Row) string {
	others := slices.DeleteFunc(slices.Clone(r.Build.Files), func(name string) bool {
		return slices.Contains([]string{".s", ".ll", ".sass", ".ptx", ".json", ".csv"}, path.Ext(name))
	})
	return cmp.Or(pin.Binary(&r.Record), cmp.Or(others...), fileOf(r, []string{".ptx"}))
}

func caseWords(rows []*view.Row) string {
	words := []string{rows[0].CaseName()}
	for _, r := range rows {
		words = append(words, sideName(r), string(r.Status), r.RelaxedLabel(), r.VerdictText())
	}
	return wording.Join(" ", words...)
}

func sideName(r *view.Row) string {
	if r.Set != nil {
		return r.Set.Name()
	}
	return r.Compiler
}

func ratioText(r *view.Row) string {
	c := r.Comparison
	if c == nil {
		return ""
	}
	return wording.Ratio(c.Ratio) + " " + wording.Interval(c.Low, c.High) + " " + r.VerdictText()
}
