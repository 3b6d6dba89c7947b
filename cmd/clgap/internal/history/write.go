package history

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clgap/clgap/internal/grid"
	"github.com/clgap/clgap/internal/trend"
	"github.com/clgap/clgap/internal/wording"
)

// WriteList prints runs as a table, json or csv.
func WriteList(w io.Writer, runs []Entry, format string) error {
	if format == "json" {
		return writeRunsJSON(w, runs)
	}
	if format == "table" {
		return writeRunsTable(w, runs)
	}
	rows := [][]string{{"run", "started", "commit", "device", "driver", "variants", "failed", "compilers"}}
	for _, e := range runs {
		rows = append(rows, []string{strconv.Itoa(e.Run), e.Started.Format(time.RFC3339), e.Commit, e.Device, e.Driver,
			strconv.Itoa(e.Variants), strconv.Itoa(e.Failed), e.Compilers})
	}
	return writeCSV(w, rows)
}

// writeRunsTable has the long texts in one column, so that it fits a terminal and gives each set-up in full once.
func writeRunsTable(w io.Writer, runs []Entry) error {
	rows := [][]string{{"run", "started", "commit", "variants", "failed", "device; driver; compilers"}}
	for _, e := range runs {
		rows = append(rows, []string{strconv.Itoa(e.Run), e.Started.Format(time.RFC3339), trend.ShortCommit(e.Commit),
			strconv.Itoa(e.Variants), strconv.Itoa(e.Failed),
			wording.Join("; ", cmp.Or(e.Device, "no device"), e.Driver, e.Compilers)})
	}
	var b bytes.Buffer
	if err := grid.Terminal(&b, columnsOf(rows)); err != nil {
		return err
	}
	_, err := b.WriteTo(w)
	return err
}

// WritePoints prints every point of every series as json or csv.
func WritePoints(w io.Writer, series []trend.Series, format string) error {
	if format == "json" {
		return writeSeriesJSON(w, series)
	}
	rows := [][]string{{"kernel", "params", "compiler", "flags", "device", "target", "metric",
		"run", "started", "commit", "status", "value", "ratio", "change", "causes", "id"}}
	for _, s := range series {
		for i, p := range s.Points {
			var value, ratio, causes string
			if s.HasValue(p) {
				value = strconv.FormatFloat(p.Value, 'f', -1, 64)
			}
			if p.Ratio > 0 {
				ratio = strconv.FormatFloat(p.Ratio, 'f', -1, 64)
			}
			var changes []string
			for _, c := range s.Changes {
				if c.At == i {
					changes, causes = append(changes, s.Describe(c)), strings.Join(c.Causes, "; ")
				}
			}
			rows = append(rows, []string{s.Kernel, s.Params, s.Compiler, s.Flags, s.Device, s.Target, s.Metric,
				strconv.Itoa(p.Run), p.Time.Format(time.RFC3339), p.Commit, string(p.Status),
				value, ratio, strings.Join(changes, "; "), causes, s.ID})
		}
	}
	return writeCSV(w, rows)
}

// WriteTrend prints the changes, newest first, and then each series' latest
// runs, as a table or markdown. Other formats are as in WritePoints.
func WriteTrend(w io.Writer, series []trend.Series, format string) error {
	if format != "table" && format != "markdown" {
		return WritePoints(w, series, format)
	}
	var changes [][]string
	regressions, started := 0, map[string]time.Time{} // by the number of the run
	latest := [][]string{{"kernel", "compiler", "on", "figure", "runs", "latest", "ratio", "last 30 runs"}}
	for _, s := range series {
		name := []string{s.Subject(), s.Build(), s.Place()}
		for _, c := range s.Changes {
			p, what := s.Points[c.At], s.Describe(c)
			if c.Regression {
				what, regressions = what+" (regression)", regressions+1
			}
			when := []string{strconv.Itoa(p.Run), p.Time.Format("2006-01-02 15:04")}
			started[when[0]] = p.Time
			changes = append(changes, slices.Concat(when, name, []string{what, strings.Join(c.Causes, "; ")}))
		}
		value, ratio := s.PointText(s.Points[len(s.Points)-1])
		latest = append(latest, append(name, s.Figure(), strconv.Itoa(len(s.Points)), value, ratio, sparkline(s)))
	}
	var b bytes.Buffer
	fmt.Fprintf(&b, "Series: %d. Changes: %d. Regressions among them: %d.\n", len(series), len(changes), regressions)
	slices.SortStableFunc(changes, func(a, b []string) int { return started[b[0]].Compare(started[a[0]]) })
	if format == "markdown" {
		header := []string{"run", "started (UTC)", "kernel", "compiler", "on", "change", "what changed there"}
		for _, rows := range [][][]string{slices.Insert(changes, 0, header), latest} {
			if len(rows) > 1 {
				grid.Markdown(&b, columnsOf(rows))
			}
		}
	} else if err := terminalTrend(&b, changes, latest); err != nil {
		return err
	}
	_, err := b.WriteTo(w)
	return err
}

// terminalTrend writes WriteTrend's rows to fit a terminal: the changes as a list, and a place that all share once.
func terminalTrend(b *bytes.Buffer, changes, latest [][]string) error {
	if len(changes) > 0 {
		b.WriteByte('\n')
	}
	for _, c := range changes {
		grid.Wrap(b, "", "    ", fmt.Sprintf("Run %s, %s UTC: %s (%s) on %s", c[0], c[1], c[2], c[3], c[4]))
		grid.Wrap(b, "  ", "    ", c[5]+"; changed there: "+c[6])
	}
	if len(latest) == 1 { // only the header
		return nil
	}
	b.WriteByte('\n')
	columns := columnsOf(latest)
	if places := slices.Compact(slices.Clone(columns[2].Cells)); len(places) == 1 {
		grid.Wrap(b, "", "", "On "+places[0]+":")
		columns = slices.Delete(columns, 2, 3)
	}
	columns[len(columns)-1].Optional = true
	return grid.Terminal(b, columns)
}

// sparkline draws the latest points. Its height is at least a tenth of the largest, so that noise looks small.
func sparkline(s trend.Series) string {
	points := s.Points[max(0, len(s.Points)-30):]
	var values []float64
	for _, p := range points {
		if s.HasValue(p) {
			values = append(values, p.Value)
		}
	}
	var low, height float64
	if len(values) > 0 {
		low = slices.Min(values)
		height = max(slices.Max(values)-low, slices.Max(values)/10, 1)
	}
	bars := []rune("▁▂▃▄▅▆▇█")
	var line []rune
	for _, p := range points {
		switch {
		case trend.Fails(p.Status):
			line = append(line, '×')
		case !s.HasValue(p):
			line = append(line, '·')
		default:
			line = append(line, bars[int(7*(p.Value-low)/height+0.5)])
		}
	}
	return string(line)
}

// columnsOf turns a header and its rows into columns.
func columnsOf(rows [][]string) []grid.Column {
	columns := make([]grid.Column, len(rows[0]))
	for i, header := range rows[0] {
		columns[i].Header = header
		for _, row := range rows[1:] {
			columns[i].Cells = append(columns[i].Cells, row[i])
		}
	}
	return columns
}

// writeCSV prints a header and its rows. It overwrites the cells.
func writeCSV(w io.Writer, rows [][]string) error {
	for _, row := range rows {
		for i := range row {
			row[i] = wording.Cell(row[i])
		}
	}
	return csv.NewWriter(w).WriteAll(rows)
}
