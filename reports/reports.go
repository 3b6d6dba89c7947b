// Package reports renders a run as a table, JSON, Markdown, HTML, CSV or Go
// benchmark data, and draws its charts. It reads records and nothing else, so
// it needs no device and no compiler.
package reports

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/clgap/clgap/internal/trend"
	"github.com/clgap/clgap/reports/internal/historypage"
	"github.com/clgap/clgap/reports/internal/view"
	"github.com/clgap/clgap/suite/result"
)

// Format names a way to render.
type Format string

// The formats.
const (
	Table    Format = "table"    // for a terminal
	JSON     Format = "json"     // one row per record, under a fixed schema
	Markdown Format = "markdown" // for a pull request or a CI summary
	CSV      Format = "csv"      // one row per record, with fixed columns
	Benchfmt Format = "benchfmt" // one line per round or build, for benchstat
	T4       Format = "t4"       // the Auto-Tuning Association's JSON for results, as Kernel Tuner writes it
	HTML     Format = "html"     // one page that needs no other file
)

// A renderer appends one form of a run to a buffer.
type renderer func(*bytes.Buffer, *view.View) error

// formats lists every format of a run. To add one, add a line here.
var formats = []struct {
	name   Format
	render renderer
}{
	{Table, writeTable},
	{JSON, writeJSON},
	{Markdown, writeMarkdown},
	{CSV, writeCSV},
	{Benchfmt, writeBenchfmt},
	{HTML, writeHTML},
	{T4, writeT4},
}

func rendererOf(name Format) (renderer, error) {
	var names []string
	for _, f := range formats {
		if f.name == name {
			return f.render, nil
		}
		names = append(names, string(f.name))
	}
	return nil, fmt.Errorf("unknown format %q; choose one of %s", name, strings.Join(names, ", "))
}

// ParseFormat returns the format with the given name.
func ParseFormat(name string) (Format, error) {
	if _, err := rendererOf(Format(name)); err != nil {
		return "", err
	}
	return Format(name), nil
}

// Write renders run, finished or not, to w.
func Write(w io.Writer, run *result.Run, f Format) error {
	render, err := rendererOf(f)
	if err != nil {
		return err
	}
	return renderThenWrite(w, string(f)+" report", func(b *bytes.Buffer) error { return render(b, view.New(run)) })
}

// WriteHistory writes one HTML page with a chart for each series of a history.
func WriteHistory(w io.Writer, series []trend.Series) error {
	return renderThenWrite(w, "history as HTML", func(b *bytes.Buffer) error { return historypage.Write(b, series) })
}

// renderThenWrite renders into memory first, so that w gets nothing if rendering
// fails. An error names the output as what, such as "json report".
func renderThenWrite(w io.Writer, what string, render func(*bytes.Buffer) error) error {
	var b bytes.Buffer
	err := render(&b)
	if err == nil {
		_, err = b.WriteTo(w)
	}
	if err != nil {
		return fmt.Errorf("cannot write the %s: %w", what, err)
	}
	return nil
}
