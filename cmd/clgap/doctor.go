package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/internal/diagnosis"
	"github.com/clgap/clgap/internal/runners"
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
	noise := cmd.Flags().Bool("noise", false, "measure how small a difference one device resolves (the first GPU, else the CPU)")
	comparisons := cmd.Flags().Int("comparisons", 200, "with --noise, how often a kernel is compared with itself")
	show := addTextOrJSON(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		bar := newProgress(cmd.ErrOrStderr())
		switch {
		case *noise:
			report, err := measureNoise(cmd.Context(), device, *comparisons, bar)
			if err != nil {
				return err
			}
			return show(report, report.Holds())
		case cmd.Flags().Changed("comparisons"):
			return errors.New("--comparisons belongs to the noise test; add --noise")
		}
		report, err := runners.Diagnose(cmd.Context(), device, func(note string) { fmt.Fprintln(cmd.ErrOrStderr(), note) })
		if err != nil {
			return err
		}
		return show(report, report.Usable())
	}
	return cmd
}

func measureNoise(ctx context.Context, device string, comparisons int, bar *progress) (_ *diagnosis.Noise, err error) {
	if comparisons < 2 {
		return nil, fmt.Errorf("--comparisons is %d; it must be at least 2", comparisons)
	}
	devices, err := runners.Open(ctx, device, nil)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, devices.Close()) }()
	defer bar.clear()
	devices.OnWait(func(note string) { bar.show(suite.Progress{Note: note}) })
	return devices[0].Noise(ctx, comparisons, suite.DefaultMethod(), func(done, total int) {
		bar.show(suite.Progress{Done: done, Total: total, Doing: "comparing"})
	})
}
