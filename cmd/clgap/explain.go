package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/cmd/clgap/internal/explain"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports"
)

func explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "explain DIR KERNEL",
		Short: "Say where a kernel's gap comes from",
		Long: "Say which library or flag closes how much of a kernel's gap, and how the two binaries differ.\n" +
			"If DIR holds no search, a small one is run into DIR/explain/KERNEL, and used again next time.",
		Example: "  clgap explain clgap-results nbody\n" +
			"  clgap explain clgap-results nbody --target gfx942 --export bug-report",
		Args: arguments(2, 2),
	}
	var q explain.Question
	flags := cmd.Flags()
	flags.StringVar(&q.Target, "target", "", "the `target`, where DIR has builds for several")
	flags.StringVar(&q.Compiler, "compiler", "",
		"the `name` of the compiler to explain (default: the first LLVM beside the baseline)")
	flags.StringVar(&q.Variant, "variant", "",
		"the `id` of the variant to explain, as --format csv or json of the run gives it")
	cmd.MarkFlagsMutuallyExclusive("variant", "target")
	cmd.MarkFlagsMutuallyExclusive("variant", "compiler")
	flags.BoolVar(&q.NoExperiments, "no-experiments", false, "run no search")
	flags.StringArrayVar(&q.Clangs, "clang", nil,
		"a `clang` that may run, and that takes the place of a recorded one that is not installed; may be repeated")
	flags.BoolVar(&q.Trust, "trust", false,
		"also run the flags, plugins, wrap commands and libraries that DIR and its suite name")
	export := flags.String("export", "", "write a new `folder` that is fit for an LLVM bug report")
	listings := flags.Bool("listings", false, "print both listings side by side")
	format := addFormatFlag(cmd)
	flags.Lookup("format").Usage = "what to print: table or json"
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		switch {
		case *format != reports.Table && *format != reports.JSON:
			return fmt.Errorf("explain has no format %s; choose table or json", *format)
		case *format == reports.JSON && *listings:
			return errors.New("--listings needs --format table; the JSON has the listings' paths")
		case *export != "":
			if err := explain.CheckExport(*export); err != nil {
				return err
			}
		}
		bar := newProgress(cmd.ErrOrStderr())
		q.Dir, q.Kernel, q.Progress = args[0], args[1], bar.show
		e, err := explain.Answer(cmd.Context(), q)
		bar.clear()
		if err != nil {
			return err
		}
		if *format == reports.JSON {
			err = wording.WriteJSON(cmd.OutOrStdout(), e)
		} else {
			err = e.WriteText(cmd.OutOrStdout(), *listings)
		}
		if err != nil || *export == "" {
			return err
		}
		notes, err := e.Export(cmd.Context(), *export)
		if err != nil {
			return err
		}
		for _, note := range notes {
			cmd.PrintErrln(wording.Line(note))
		}
		fmt.Fprintf(cmd.ErrOrStderr(), "\nThe sources, IR, listings and reproduce.sh are in %s.\n", *export)
		return nil
	}
	return cmd
}
