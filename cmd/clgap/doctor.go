package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/cmd/clgap/internal/selftest"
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
			"Exit 1: over 1% of those comparisons were called faster or slower.\n\n" +
			"With --self-test, try the whole route on one device: the canary, a fault of each harmless kind, the\n" +
			"embedded suite and the noise test. It takes up to about five minutes on a GPU, and writes one file\n" +
			"that you can attach to a bug report. Exit 1: a part failed.",
		Example: "  clgap doctor\n  clgap doctor --device 0 --format json\n  clgap doctor --noise\n" +
			"  clgap doctor --self-test",
		Args: arguments(0, 0),
	}
	var device string
	addDeviceFlag(cmd, &device, "all")
	noise := cmd.Flags().Bool("noise", false,
		"measure how small a difference one device resolves (the first GPU, else the CPU)")
	comparisons := cmd.Flags().Int("comparisons", 200,
		"with --noise or --self-test, how often a kernel is compared with itself")
	selfTest := cmd.Flags().Bool("self-test", false, "try the whole route on one device (the first GPU, else the CPU)")
	out := cmd.Flags().String("out", "clgap-self-test.json", "with --self-test, the `file` for all that it saw")
	cmd.MarkFlagsMutuallyExclusive("noise", "self-test")
	show := addTextOrJSON(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		bar := newProgress(cmd.ErrOrStderr())
		switch {
		case (*noise || *selfTest) && *comparisons < 2:
			return fmt.Errorf("--comparisons is %d; it must be at least 2", *comparisons)
		case *selfTest:
			report, err := runSelfTest(cmd.Context(), device, *comparisons, *out, bar)
			if err != nil {
				return err
			}
			defer cmd.PrintErrf("\nAll that it saw is in %s, which names this machine's devices and tools.\n", *out)
			return show(report, report.Passed())
		case cmd.Flags().Changed("out"):
			return errors.New("--out belongs to the self-test; add --self-test")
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

// runSelfTest opens the file first, so that no minutes are spent on a report that cannot
// be kept. It leaves an earlier report as it is until the new one is complete.
func runSelfTest(
	ctx context.Context, device string, comparisons int, path string, bar *progress,
) (*selftest.Report, error) {
	defer bar.clear()
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return nil, fmt.Errorf("cannot write the report: %w; name another file with --out", err)
	}
	defer file.Close()
	report, err := selftest.Run(ctx, device, comparisons, bar.show)
	if err == nil {
		err = file.Truncate(0)
	}
	if err == nil {
		err = writeAnswer(file, report, "json")
	}
	return report, err
}
