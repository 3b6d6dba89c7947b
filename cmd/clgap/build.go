package main

import (
	"errors"

	"github.com/spf13/cobra"
)

func buildCommand() *cobra.Command {
	c := newSuiteCommand(&cobra.Command{
		Use:   "build [SUITE] --target ID",
		Short: "Build every variant with no device, and compare the resources",
		Long: "Build every variant of a suite for some targets, keep the IR, the assembly and the binary, " +
			"and compare\n" +
			"registers, spills, memory, occupancy, code size and instruction mix. Nothing is launched.\n\n" +
			"Exit 0: all was built. Exit 1: a variant outside a sweep failed, or none was built. " +
			"Exit 2: could not run.",
		Example: "  clgap build --target gfx90a,gfx942,gfx1100\n  clgap build suite.toml --target sm_90 --format json",
	})
	c.Flags().StringSliceVar(&c.options.Targets, "target", nil,
		"the `targets`, with commas: gfx942, gfx90a:xnack+, sm_90, spir64, spirv64, "+
			"or offline[:NAME] for an AMD driver's offline devices")
	c.Flags().StringVar(&c.options.Device, "device", "", "with --target offline, a `device` of the driver to ask")
	c.addShardFlag()
	c.PreRunE = func(*cobra.Command, []string) error {
		if len(c.options.Targets) == 0 {
			return errors.New("build needs --target, such as --target gfx942,sm_90; `clgap run` builds for a device")
		}
		return nil
	}
	return c.Command
}
