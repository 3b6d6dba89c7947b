// Package render turns a run, a plan or a comparison of two runs into text and
// charts. It reads results and nothing else. Package reports is its public face.
package render

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/clgap/clgap/internal/render/view"
	"github.com/clgap/clgap/suite/result"
)

// Format names a way to render.
type Format string

// The formats that the code picks by name.
const (
	Table    Format = "table"
	JSON     Format = "json"
	Markdown Format = "markdown"
	CSV      Format = "csv"
	Benchfmt Format = "benchfmt"
	HTML     Format = "html"
)

// A renderer appends one form of a run to a buffer.
type renderer func(*bytes.Buffer, *view.View) error

// formats has every format of a run. A line here makes one known to --format and to package reports.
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
	var b bytes.Buffer
	if err = render(&b, view.New(run)); err == nil {
		_, err = b.WriteTo(w)
	}
	if err != nil {
		return fmt.Errorf("cannot write the %s report: %w", f, err)
	}
	return nil
}
