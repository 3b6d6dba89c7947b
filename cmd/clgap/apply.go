package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/runners"
)

func applyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "apply DIR [flags] -- PROGRAM [ARGUMENT...]",
		Short: "Run an OpenCL program with the winners of a search",
		Long: "Run an unchanged OpenCL program. Each kernel whose source, headers, options, device and driver\n" +
			"are those of the search in DIR gets its winner, if that was faster.\n" +
			"Every other keeps the driver's own build.\n\n" +
			"Exit 0: ran. Exit 1: --check found a difference, or --export found no winner. Exit 2: could not run.\n" +
			"If the program fails, its exit code is returned.",
		Example: "  clgap apply clgap-results -- ./app input.dat\n" +
			"  clgap apply clgap-results --measure -- ./app input.dat\n  clgap apply clgap-results --export kernels",
	}
	var q runners.Apply
	flags := cmd.Flags()
	flags.BoolVar(&q.All, "all", false, "use every winner that passed its check, faster or not")
	flags.BoolVar(&q.Check, "check", false, "run both builds on every launch, and compare their outputs")
	measure := flags.Bool("measure", false, "run the program many times with and without the winners, and compare")
	rounds := flags.Int("rounds", 10, "the `number` of rounds of --measure, each of which runs the program three times")
	export := flags.String("export", "", "run nothing, and write the winners and a manifest into this new `folder`")
	output := addPageFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch exports := flags.Changed("export"); {
		case q.Check && *measure, exports && (q.Check || *measure):
			return errors.New("give only one of --check, --measure and --export")
		case exports && (len(args) != 1 || *export == ""):
			return errors.New("--export takes a folder and no program, as in: clgap apply DIR --export kernels")
		case !exports && (len(args) < 2 || !slices.Contains([]int{-1, 1}, cmd.ArgsLenAtDash())):
			return errors.New("name the search's folder and then the program, as in: clgap apply DIR -- ./app")
		case *rounds < 3 || flags.Changed("rounds") && !*measure:
			return errors.New("--rounds goes with --measure, and must be at least 3: fewer give no useful interval")
		case *measure:
			q.Rounds = *rounds
		}
		if err := output.prepare(); err != nil {
			return err
		}
		bar := newProgress(cmd.ErrOrStderr())
		q.Dir, q.Command, q.Progress = args[0], args[1:], bar.step
		if *export != "" {
			manifest, err := q.Export(*export)
			if err != nil {
				return err
			}
			return output.write(cmd.OutOrStdout(), manifest, 0)
		}
		q.Stdin, q.Stdout, q.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
		report, err := q.Run(cmd.Context())
		if bar.clear(); err != nil {
			return err
		}
		return output.write(cmd.ErrOrStderr(), report, report.Exit)
	}
	return cmd
}
