package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/cmd/clgap/internal/history"
	"github.com/clgap/clgap/internal/change"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/reports"
	"github.com/clgap/clgap/suite/result"
)

func compareCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare OLD NEW",
		Short: "Say what regressed between two runs",
		Long: "Judge each variant of the run NEW against the baseline OLD. " +
			"Each is a run's folder, or a run in the history:\n" +
			"its number, latest, latest~N, or the start of a commit.\n\n" +
			"Exit 1: a regression, an unfinished run, or no variant in common. Exit 2: could not compare.",
		Example: "  clgap compare results/main results/branch --remeasure --format markdown\n" +
			"  clgap compare latest clgap-results --threshold 3%",
		Args: arguments(2, 2),
	}
	options, flags := change.Defaults(), cmd.Flags()
	output := addOutputFlags(cmd)
	flags.Lookup("format").Usage = "what to print: table, json, markdown, csv or html"
	flags.Var((*percentFlag)(&options.Threshold), "threshold",
		"a variant regresses when it is shown to be slower by more than this")
	flags.Var((*percentFlag)(&options.Drift), "drift",
		"the allowance for drift between the runs, where too few unchanged variants measure it")
	file := flags.String("history", history.DefaultFile, "the history `file`, for a run that is no folder")
	out := flags.String("out", "",
		"write compare.html, .json, .png and .svg into this `folder` (default with --image-url: NEW's)")
	again := addRemeasureFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		before, err := readSide(args[0], *file)
		if err != nil {
			return err
		}
		after, err := readSide(args[1], *file)
		if err != nil {
			return err
		}
		if options.Again, err = again.measure(cmd, before, after, options); err != nil {
			return err
		}
		report, err := change.Compare(before, after, options)
		if err != nil {
			return err
		}
		format, imageURL := *output.format, *output.imageURL
		if *out == "" && imageURL != "" && isFolder(args[1]) {
			*out = args[1]
		}
		if *out != "" || imageURL != "" {
			if err := reports.SaveChanges(cmp.Or(*out, "."), report); err != nil {
				return err
			}
		}
		if err := reports.WriteChanges(cmd.OutOrStdout(), report, format, imageURL); err != nil {
			return err
		}
		if format == reports.CSV { // CSV has no place for warnings
			for _, warning := range report.Warnings {
				fmt.Fprintln(cmd.ErrOrStderr(), "clgap: warning:", wording.Line(warning))
			}
		}
		if !report.Holds() {
			return errNotPassed
		}
		return nil
	}
	return cmd
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// readSide reads the run in a folder, or else the one in the history.
func readSide(ref, file string) (change.Side, error) {
	if isFolder(ref) {
		run, err := result.Read(ref)
		return change.Side{Name: ref, Run: run}, err
	}
	if filepath.Base(ref) == spec.JournalFile {
		return change.Side{}, fmt.Errorf("%s is a run's journal; give its folder, %s", ref, filepath.Dir(ref))
	}
	if _, err := os.Stat(file); err != nil {
		return change.Side{}, fmt.Errorf("%s is no folder, and there is no history to look in (%w); "+
			"give a run's folder, or --history", ref, err)
	}
	db, err := history.Open(file)
	if err != nil {
		return change.Side{}, err
	}
	defer db.Close()
	run, err := db.Run(ref)
	if err != nil {
		return change.Side{}, fmt.Errorf("%s is no folder: %w", ref, err)
	}
	// The start time identifies the run, since "latest" means another one tomorrow.
	started := run.Started.UTC().Format("2006-01-02 15:04 UTC")
	return change.Side{Name: fmt.Sprintf("%s in the history (%s)", ref, started), Run: run}, nil
}
