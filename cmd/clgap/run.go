package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/cmd/clgap/internal/explain"
	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/reports"
	"github.com/clgap/clgap/suite"
	"github.com/clgap/clgap/suite/result"
)

// A suiteCommand is a command that runs a suite: run, build or search.
type suiteCommand struct {
	*cobra.Command
	options suite.Options
	output  outputFlags
	choice  configs.Choice
	do      func(context.Context, *configs.Suite, suite.Options) (*result.Run, error)
}

func newSuiteCommand(cmd *cobra.Command) *suiteCommand {
	c := &suiteCommand{Command: cmd, output: addOutputFlags(cmd), do: suite.Run}
	c.options.Method = suite.DefaultMethod()
	cmd.Args, cmd.RunE = arguments(0, 1), c.execute
	addSelectionFlags(cmd, &c.options, spec.DefaultFolder)
	cmd.Flags().BoolVar(&c.options.DryRun, "dry-run", false, "list the variants and stop")
	cmd.Flags().StringVar(&c.choice.Language, "language", "",
		"cuda or hip: build the kernels of both as this `language`, or take that part of the corpus")
	cmd.Flags().StringArrayVar(&c.choice.Clangs, "clang", nil,
		"a `clang` in place of the suite's compilers; if repeated, the first is the baseline")
	cmd.Flags().StringArrayVar(&c.choice.Flags, "flags", nil,
		"more `flags` for LLVM, as one argument; if repeated, each makes a compiler, and the first is the baseline")
	return c
}

// addSelectionFlags adds the flags that say which kernels are built, and where to.
func addSelectionFlags(cmd *cobra.Command, o *suite.Options, out string) {
	flags := cmd.Flags()
	flags.StringVar(&o.Out, "out", out, "the `folder` for the results; an unfinished run in it is resumed")
	flags.StringArrayVar(&o.Kernels, "kernel", nil, "only the kernels that match this `glob`; may be repeated")
	flags.StringSliceVar(&o.Tags, "tag", nil, "only the kernels with one of these `tags`")
	flags.IntVar(&o.Jobs, "jobs", 0, "builds at a time (default: one for each core)")
	flags.BoolVar(&o.NoCache, "no-cache", false, "build everything again, and keep nothing in the build cache")
}

func runCommand() *cobra.Command {
	c := newSuiteCommand(&cobra.Command{
		Use:   "run [SUITE]",
		Short: "Build, check, time and report every variant of a suite",
		Long: "Build, check, time and report every variant of a suite file, or of the embedded suite.\n\n" +
			"Exit 0: all holds. Exit 1: an output was wrong, a variant outside a sweep failed, or none is ok. " +
			"Exit 2: could not run.",
		Example: "  clgap run\n  clgap run suite.toml --kernel 'gemm*' --out results/gemm --format json",
	})
	addDeviceFlags(c.Command, &c.options)
	c.addShardFlag()
	c.addSlurmFlags()
	c.Flags().BoolVar(&c.options.Method.CheckOnly, "check-only", false, "check the outputs and time nothing")
	return c.Command
}

// addDeviceFlags adds the flags of a command that measures.
func addDeviceFlags(cmd *cobra.Command, o *suite.Options) {
	addDeviceFlag(cmd, &o.Device, "the first GPU, else the CPU")
	flags, m := cmd.Flags(), o.Method
	flags.Uint64Var(&m.Seed, "seed", m.Seed, "seed of the random inputs and of the order of rounds")
	flags.BoolVar(&m.ColdCache, "cold-cache", false, "flush the device's caches before each timed launch")
	flags.DurationVar(&m.Warmup, "warmup", m.Warmup, "how long variants run before they are timed")
	flags.IntVar(&m.MinRounds, "min-rounds", m.MinRounds, "the fewest rounds of timing")
	flags.Var((*percentFlag)(&m.Precision), "precision",
		"stop timing a variant when its interval is this narrow on each side")
	flags.DurationVar(&m.MaxTime, "max-time", m.MaxTime, "stop timing a variant when it has held the device this long")
	flags.Var((*percentFlag)(&m.LeastEffect), "least-effect", "the smallest difference that is called faster or slower")
}

// softMemoryLimit makes Go collect garbage sooner while it reports on tens of thousands of kernels.
const softMemoryLimit = 350 << 20

func saveReports(run *result.Run) error { return reports.Save(run.Dir, run) }

func (c *suiteCommand) execute(_ *cobra.Command, args []string) error {
	c.choice.Paths = args
	s, err := c.choice.Load()
	if err != nil {
		return err
	}
	if c.Flags().Changed("min-rounds") {
		c.options.Method.BehindRounds = 0
	}
	if c.options.DryRun {
		plan, err := c.do(c.Context(), s, c.options)
		if err != nil {
			return err
		}
		return reports.WritePlan(c.OutOrStdout(), plan.Records, *c.output.format)
	}
	if len(s.Spec.Paths) > 0 && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softMemoryLimit)
	}
	bar := newProgress(c.ErrOrStderr())
	c.options.Progress = bar.show
	c.options.Render = saveReports
	run, err := c.do(c.Context(), s, c.options)
	if bar.clear(); err != nil {
		c.showTrials()
		return err
	}
	explain.Own(run.Dir)
	if err := c.output.write(c.OutOrStdout(), run); err != nil {
		return err
	}
	fmt.Fprintf(c.ErrOrStderr(), "\nThe records, summary.md, report.html and the charts are in %s.\n", run.Dir)
	return outcomeOf(run)
}

// showTrials says how far a search had got, if it was interrupted.
func (c *suiteCommand) showTrials() {
	if c.Context().Err() == nil {
		return
	}
	if run, err := result.Read(c.options.Out); err == nil && len(run.Pending) > 0 {
		_ = reports.Write(c.ErrOrStderr(), run, reports.Table) // the interruption is the error to report
	}
}

// outcomeOf returns the error with which a command ends once it has printed a finished run.
func outcomeOf(run *result.Run) error {
	switch {
	case run.Holds():
		return nil
	case !slices.ContainsFunc(run.Records, func(rec result.Record) bool { return rec.Status == result.OK }):
		return exitError{exitNotPassed, errors.New("no variant is ok; each one's detail says why")}
	}
	return errNotPassed
}
