package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/reports"
)

// formatFlag is the value of --format.
type formatFlag struct{ reports.Format }

func addFormatFlag(cmd *cobra.Command) *formatFlag {
	f := &formatFlag{reports.Table}
	cmd.Flags().Var(f, "format", "the `format` to print: table, json, markdown, csv, benchfmt or html")
	return f
}

func (f *formatFlag) String() string { return string(f.Format) }
func (f *formatFlag) Type() string   { return "format" }

func (f *formatFlag) Set(name string) (err error) {
	f.Format, err = reports.ParseFormat(name)
	return err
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
	cmd.Flags().StringVar(device, "device", "", "the `device`: its index, part of its name, cpu, gpu, emu:gfx803, emu:gfx942 or oclgrind (default: "+fallback+")")
}

// arguments accepts from least to most arguments, and shows the usage otherwise.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) < least || len(args) > most {
			return fmt.Errorf("wrong number of arguments (%d); usage: %s", len(args), cmd.UseLine())
		}
		return nil
	}
}
