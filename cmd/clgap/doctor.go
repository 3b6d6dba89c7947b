package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/runners"
	"github.com/clgap/clgap/suite"
)

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "List the devices and toolchains, and try what works",
		Long: "List the devices, drivers and clangs, and put each toolchain to a canary kernel on each device.\n\n" +
			"Exit 0: some device works with both its own compiler and LLVM. Exit 1: none does.\n\n" +
			"With --noise, compare a kernel with itself on one device, and say how small a difference it resolves.\n" +
			"Exit 1: over 1% of those comparisons were called faster or slower.",
		Example: "  clgap doctor\n  clgap doctor --device 0 --format json\n  clgap doctor --noise",
		Args:    arguments(0, 0),
	}
	var device string
	addDeviceFlag(cmd, &device, "all")
	noise := cmd.Flags().Bool("noise", false,
		"measure how small a difference one device resolves (the first GPU, else the CPU)")
	comparisons := cmd.Flags().Int("comparisons", 200, "with --noise, how often a kernel is compared with itself")
	show := addTextOrJSON(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		bar := newProgress(cmd.ErrOrStderr())
		switch {
		case *noise && *comparisons < 2:
			return fmt.Errorf("--comparisons is %d; it must be at least 2", *comparisons)
		case *noise:
			report, err := runners.MeasureNoise(cmd.Context(), device, *comparisons, suite.DefaultMethod(),
				func(done, total int) { bar.show(suite.Progress{Done: done, Total: total, Doing: "comparing"}) },
				func(note string) { bar.show(suite.Progress{Note: note}) })
			if bar.clear(); err != nil {
				return err
			}
			return show(report, report.Holds())
		case cmd.Flags().Changed("comparisons"):
			return errors.New("--comparisons belongs to the noise test; add --noise")
		}
		report, err := runners.Diagnose(cmd.Context(), device, func(note string) { cmd.PrintErrln(note) })
		if err != nil {
			return err
		}
		return show(report, report.Usable())
	}
	return cmd
}
