package main

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/reports"
	"github.com/clgap/clgap/suite/result"
)

// A checkedFlag is a string flag whose value is checked when it is set.
type checkedFlag[T ~string] struct {
	value    T
	typeName string // shown in the help
	check    func(string) error
}

func (f *checkedFlag[T]) String() string { return string(f.value) }
func (f *checkedFlag[T]) Type() string   { return f.typeName }

func (f *checkedFlag[T]) Set(text string) error {
	f.value = T(text)
	return f.check(text)
}

func addFormatFlag(cmd *cobra.Command) *reports.Format {
	f := &checkedFlag[reports.Format]{reports.Table, "format", func(name string) error {
		_, err := reports.ParseFormat(name)
		return err
	}}
	cmd.Flags().Var(f, "format", "the `format` to print: table, json, markdown, csv, benchfmt, html or t4")
	return &f.value
}

// outputFlags are the values of --format and --image-url.
type outputFlags struct {
	format   *reports.Format
	imageURL *string
}

func addOutputFlags(cmd *cobra.Command) outputFlags {
	url := &checkedFlag[string]{typeName: "prefix", check: reports.CheckImageURL}
	cmd.Flags().Var(url, "image-url",
		"with --format markdown, link to the chart's file below this address (default: a text chart)")
	return outputFlags{addFormatFlag(cmd), &url.value}
}

// write prints a run in the chosen format. Only Markdown links to the chart.
func (o outputFlags) write(w io.Writer, run *result.Run) error {
	if *o.format == reports.Markdown {
		return reports.WriteComment(w, run, *o.imageURL)
	}
	return reports.Write(w, run, *o.format)
}

// percentFlag is a fraction that is written as a percentage. The sign is
// required, since a bare 0.5 could mean either.
type percentFlag float64

func (p *percentFlag) String() string { return fmt.Sprintf("%g%%", 100*float64(*p)) }
func (p *percentFlag) Type() string   { return "percent" }

func (p *percentFlag) Set(text string) error {
	digits, hasSign := strings.CutSuffix(text, "%")
	value, err := strconv.ParseFloat(digits, 64)
	if !hasSign || err != nil {
		return errors.New("write a percentage, such as 0.5%")
	}
	*p = percentFlag(value / 100)
	return nil
}

func addDeviceFlag(cmd *cobra.Command, device *string, fallback string) {
	cmd.Flags().StringVar(device, "device", "", "the `device`: its index, part of its name, cpu, gpu, "+
		"emu:gfx803, emu:gfx942 or oclgrind (default: "+fallback+")")
}

// arguments checks that the number of arguments is between least and most, and shows the usage if not.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("wrong number of arguments (%d); usage: %s", len(args), cmd.UseLine())
		}
		return nil
	}
}
