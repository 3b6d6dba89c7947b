package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/reports"
	"github.com/clgap/clgap/suite/result"
)

// imageFlag is the value of --image-url.
type imageFlag string

func addImageFlag(cmd *cobra.Command) *imageFlag {
	f := new(imageFlag)
	cmd.Flags().Var(f, "image-url", "with --format markdown, link to the chart's file below this address (default: a text chart)")
	return f
}

func (f *imageFlag) String() string { return string(*f) }
func (f *imageFlag) Type() string   { return "prefix" }

func (f *imageFlag) Set(prefix string) error {
	*f = imageFlag(prefix)
	return reports.CheckImageURL(prefix)
}

// write renders run, with the chart's address if the format has a use for it.
func (f *imageFlag) write(w io.Writer, run *result.Run, format reports.Format) error {
	if format == reports.Markdown {
		return reports.WriteComment(w, run, string(*f))
	}
	return reports.Write(w, run, format)
}
