package main

import (
	"errors"

	"github.com/spf13/cobra"
)

func buildCommand() *cobra.Command {
	c := newSuiteCommand(&cobra.Command{
		Use:   "build [SUITE | PATH...] --target ID",
		Short: "Build kernels with no device, and compare the resources",
		Long: "Build every variant of a suite, or every kernel in files and folders of OpenCL C, CUDA, HIP or " +
			"LLVM IR.\n" +
			"Compare registers, spills, memory, occupancy, code size, instruction mix and compile time.\n" +
			"Nothing is launched.\n\n" +
			"Exit 0: all was built. Exit 1: a variant outside a sweep failed, or none was built. " +
			"Exit 2: could not run.",
		Example: "  clgap build --target gfx90a,gfx942,gfx1100\n" +
			"  clgap build suite.toml --target sm_90 --format json\n" +
			"  clgap build kernels/ --target gfx942 --clang old/bin/clang --clang new/bin/clang --format markdown",
	})
	c.Args, c.choice.Files = cobra.ArbitraryArgs, true
	macros := c.Flags().StringArrayP("define", "D", nil, "a `macro`, as NAME or NAME=VALUE, for every file")
	folders := c.Flags().StringArrayP("include", "I", nil, "a `folder` of headers, for every file")
	c.Flags().StringArrayVar(&c.choice.FileOptions, "file-options", nil,
		"options for the files that match, as `GLOB=OPTIONS`; may be repeated")
	c.Flags().StringSliceVar(&c.options.Targets, "target", nil,
		"the `targets`, with commas: gfx942, gfx90a:xnack+, sm_90, spir64, spirv64, "+
			"or offline[:NAME] for an AMD driver's offline devices")
	c.Flags().StringVar(&c.options.Device, "device", "", "with --target offline, a `device` of the driver to ask")
	c.addShardFlag()
	c.PreRunE = func(*cobra.Command, []string) error {
		if len(c.options.Targets) == 0 {
			return errors.New("build needs --target, such as --target gfx942,sm_90; `clgap run` builds for a device")
		}
		for _, macro := range *macros {
			c.choice.Options = append(c.choice.Options, "-D"+macro)
		}
		for _, folder := range *folders {
			c.choice.Options = append(c.choice.Options, "-I"+folder)
		}
		// Compile times compare only if nothing comes from the cache.
		c.options.NoCache = c.options.NoCache || len(c.choice.Clangs) > 1 || len(c.choice.Flags) > 1
		return nil
	}
	return c.Command
}
