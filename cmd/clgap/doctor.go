package main

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/runners"
)

func doctorCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "doctor",
		Short: "List the devices and toolchains, and try what works",
		Long: "List the devices, drivers and clangs, and put each toolchain to a canary kernel on each device.\n\n" +
			"Exit 0: some device works with both its own compiler and LLVM. Exit 1: none does.",
		Example: "  clgap doctor\n  clgap doctor --device 0 --format json",
		Args:    arguments(0, 0),
	}
	var device string
	addDeviceFlag(cmd, &device, "all")
	show := addTextOrJSON(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		report, err := runners.Diagnose(cmd.Context(), device)
		if err != nil {
			return err
		}
		return show(report, report.Usable())
	}
	return cmd
}

// addTextOrJSON adds --format to a command whose answer is not a run. The
// function that it returns prints the answer and gives the command's error.
func addTextOrJSON(cmd *cobra.Command) func(answer fmt.Stringer, holds bool) error {
	format := cmd.Flags().String("format", "table", "what to print: table or json")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if *format != "table" && *format != "json" {
			return fmt.Errorf("%s has no format %q; use table or json", cmd.Name(), *format)
		}
		return nil
	}
	return func(answer fmt.Stringer, holds bool) (err error) {
		if *format == "json" {
			encoder := json.NewEncoder(cmd.OutOrStdout())
			encoder.SetIndent("", "  ")
			err = encoder.Encode(answer)
		} else {
			_, err = fmt.Fprint(cmd.OutOrStdout(), answer)
		}
		if err == nil && !holds {
			return errDoesNotHold
		}
		return err
	}
}
