package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/runners"
)

func catalogueCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "catalogue",
		Short: "List the options that a search varies",
		Long: "List the options of the catalogue that the installed LLVM and the vendor's compiler accept " +
			"for a device or a target.\n\n" +
			"Exit 0: listed. Exit 2: a catalogue has an error, or no LLVM toolchain works.",
		Example: "  clgap catalogue --target sm_90\n  clgap catalogue --device cpu --catalogue mine.toml --format json",
		Args:    arguments(0, 0),
	}
	var device string
	addDeviceFlag(cmd, &device, "the first GPU, else the CPU")
	target := cmd.Flags().String("target", "",
		"a `target` instead of a device, such as gfx942, sm_90, spir64 or spirv64")
	files := cmd.Flags().StringArray("catalogue", nil,
		"a `file` that adds, replaces or switches off options; may be repeated")
	language := cmd.Flags().String("language", "", "cuda or hip: the options for kernels in this `language`")
	relaxed := cmd.Flags().Bool("relaxed-math", false, "list the options that loosen numerics too")
	show := addTextOrJSON(cmd)
	cmd.RunE = func(*cobra.Command, []string) error {
		if *target != "" && device != "" {
			return errors.New("give --target or --device, not both")
		}
		listing, err := runners.ListCatalogueFor(cmd.Context(), device, *target, *language, *files, *relaxed)
		if err != nil {
			return err
		}
		for _, warning := range listing.Warnings {
			fmt.Fprintln(cmd.ErrOrStderr(), "warning:", warning)
		}
		return show(listing, true)
	}
	return cmd
}
