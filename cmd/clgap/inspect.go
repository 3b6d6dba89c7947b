package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/runners"
)

func inspectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "inspect FILE",
		Short: "Say what a binary is, and whether it will load",
		Long: "Say what a file is: an AMD code object, an unlinked object, AMDGPU assembly, " +
			"an ELF of AMD's legacy driver,\n" +
			"a clang offload bundle, PTX, SPIR-V, LLVM bitcode or a PoCL binary. " +
			"With --target or --device, say from\n" +
			"its headers whether it will load there, and if not, why and which command mends it.\n\n" +
			"Exit 0: identified, and nothing rules out a load. Exit 1: it will not load. " +
			"Exit 2: damaged, unreadable or unknown.",
		Example: "  clgap inspect kernel.co\n  clgap inspect kernel.o --target gfx90a:xnack-\n" +
			"  clgap inspect kernel.bc --device cpu --format json",
		Args: arguments(1, 1),
	}
	var device string
	target := cmd.Flags().String("target", "",
		"the `target` that is to load it, such as gfx942, gfx90a:xnack-, sm_90, spir64 or spirv64")
	addDeviceFlag(cmd, &device, "none")
	show := addTextOrJSON(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		switch flags := cmd.Flags(); {
		case flags.Changed("target") && flags.Changed("device"):
			return errors.New("give --target or --device, not both")
		case (flags.Changed("target") || flags.Changed("device")) && *target+device == "":
			// An unset variable in a script must not lead to the answer "it loads".
			return errors.New("--target or --device is empty; name one, or leave the flag out")
		}
		report, err := runners.Inspect(cmd.Context(), args[0], *target, device)
		if err != nil {
			return err
		}
		return show(report, !report.Refused())
	}
	return cmd
}
