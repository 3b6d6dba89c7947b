package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/cmd/clgap/internal/history"
	"github.com/clgap/clgap/reports"
)

func historyCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "history",
		Short:   "Keep runs in one file, and find where they changed",
		Example: "  clgap history add clgap-results\n  clgap history trend --fail-within 1",
		Args:    cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return fmt.Errorf("there is no `history %s`; use add, list, trend or export", args[0])
			}
			return cmd.Help()
		},
	}
	file := cmd.PersistentFlags().String("history", history.DefaultFile, "the history's `file`")
	cmd.AddCommand(historyAddCommand(file), historyListCommand(file),
		historyTrendCommand(file), historyExportCommand(file))
	return cmd
}

func historyAddCommand(file *string) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "add DIR...",
		Short:   "Store finished runs; adding one twice is harmless",
		Example: "  clgap history add clgap-results",
		Args:    arguments(1, math.MaxInt),
	}
	commit := cmd.Flags().String("commit", "",
		"store the runs under this `commit` (default: the one that each run recorded)")
	cmd.RunE = func(_ *cobra.Command, dirs []string) error {
		var runs []*history.Finished
		for _, dir := range dirs {
			run, err := history.Load(dir)
			if err != nil {
				return err
			}
			runs = append(runs, run)
		}
		db, err := history.Create(*file)
		if err != nil {
			return err
		}
		defer db.Close()
		for i, run := range runs {
			if err := cmd.Context().Err(); err != nil {
				return err
			}
			number, isNew, err := db.Add(run, *commit)
			if err != nil {
				return err
			}
			how := "is already"
			if isNew {
				how = "added as"
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%s %s run %d\n", dirs[i], how, number)
		}
		return nil
	}
	return cmd
}

func historyListCommand(file *string) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "list",
		Short:   "List the runs, oldest first",
		Example: "  clgap history list --format csv",
		Args:    arguments(0, 0),
	}
	format := addHistoryFormatFlag(cmd, "table", "json", "csv")
	cmd.RunE = func(*cobra.Command, []string) error {
		return readHistory(*file, func(_ *history.DB, runs []history.Entry) error {
			return history.WriteList(cmd.OutOrStdout(), runs, *format)
		})
	}
	return cmd
}

func historyTrendCommand(file *string) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "trend",
		Short:   "Show where each variant changed, and what changed there",
		Example: "  clgap history trend --fail-within 1\n  clgap history trend --format html > trend.html",
		Long: "Show where each variant's time, status or resources changed, and what changed there.\n\n" +
			"Exit 1: with --fail-within N, a regression became certain in one of the last N runs.",
		Args: arguments(0, 0),
	}
	format := addHistoryFormatFlag(cmd, "table", "json", "csv", "markdown", "html")
	kernels := cmd.Flags().StringArray("kernel", nil, "only the kernels that match this `glob`; may be repeated")
	within := cmd.Flags().Int("fail-within", 0,
		"exit 1 on a slowdown, a new failure, more spills or lower occupancy in the last `N` runs")
	cmd.RunE = func(*cobra.Command, []string) error {
		if cmd.Flags().Changed("fail-within") && *within < 1 {
			return errors.New("--fail-within is a number of runs; give 1 or more")
		}
		return readHistory(*file, func(db *history.DB, runs []history.Entry) error {
			series, err := db.Series(runs, *kernels)
			switch {
			case err != nil:
			case *format == "html":
				err = reports.WriteHistory(cmd.OutOrStdout(), series)
			default:
				err = history.WriteTrend(cmd.OutOrStdout(), series, *format)
			}
			if n := history.Regressions(series, runs, *within); err == nil && n > 0 {
				cmd.PrintErrf("clgap: regressions in the last %d of %d runs: %d\n",
					min(*within, len(runs)), len(runs), n)
				return errNotPassed
			}
			return err
		})
	}
	return cmd
}

func historyExportCommand(file *string) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export [RUN]",
		Short: "Give back a run's results.jsonl, or the figures of all runs",
		Long: "Print the results.jsonl of RUN: a number, latest (the default), latest~N or a commit.\n" +
			"With --format json or csv, print the figures of RUN, or by default of all runs.",
		Example: "  clgap history export latest~1 --out yesterday\n  clgap history export --format csv",
		Args:    arguments(0, 1),
	}
	format := addHistoryFormatFlag(cmd, "jsonl", "json", "csv")
	kernels := cmd.Flags().StringArray("kernel", nil,
		"with json or csv, only the kernels that match this `glob`; may be repeated")
	out := cmd.Flags().String("out", "", "write results.jsonl into this `folder`, which report and compare then read")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		whole := *format == "jsonl"
		if whole && len(*kernels) > 0 {
			return errors.New("results.jsonl is exported whole; drop --kernel, or add --format csv")
		}
		if !whole && *out != "" {
			return errors.New("--out writes a run's folder; drop it or --format")
		}
		if whole && len(args) == 0 {
			args = []string{"latest"}
		}
		return readHistory(*file, func(db *history.DB, runs []history.Entry) error {
			if len(args) > 0 {
				run, err := db.Find(args[0])
				if err != nil {
					return err
				}
				runs = []history.Entry{run}
			}
			if *out != "" {
				return db.Export(runs[0].Run, *out)
			}
			if whole {
				journal, err := db.Journal(runs[0].Run)
				if err == nil {
					_, err = cmd.OutOrStdout().Write(journal)
				}
				return err
			}
			series, err := db.Series(runs, *kernels)
			if err != nil {
				return err
			}
			return history.WritePoints(cmd.OutOrStdout(), series, *format)
		})
	}
	return cmd
}

// readHistory calls read with the history in file, and its runs.
func readHistory(file string, read func(*history.DB, []history.Entry) error) error {
	db, err := history.Open(file)
	if err != nil {
		return err
	}
	defer db.Close()
	runs, err := db.List()
	if err != nil {
		return err
	}
	return read(db, runs)
}

// addHistoryFormatFlag adds a --format with the given choices, of which the first is the default.
func addHistoryFormatFlag(cmd *cobra.Command, choices ...string) *string {
	list := strings.Join(choices, ", ")
	f := &checkedFlag[string]{choices[0], "format", func(name string) error {
		if !slices.Contains(choices, name) {
			return errors.New("choose one of " + list)
		}
		return nil
	}}
	cmd.Flags().Var(f, "format", "what to print: "+list)
	return &f.value
}
