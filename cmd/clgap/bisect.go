package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/cmd/clgap/internal/bisect"
	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/objective"
	"github.com/clgap/clgap/suite"
	"github.com/clgap/clgap/suite/result"
)

// The exit codes that `git bisect run` knows, beside 0 for good and 1 for bad.
const (
	exitSkip  = 125
	exitAbort = 128
)

func bisectCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "bisect [SUITE] --clang GOOD,...,BAD",
		Short: "Find the first slow or wrong compiler in an ordered list",
		Long: "Find the first bad compiler in a list that starts with a good one. " +
			"Each is judged in one interleaved run beside that one.\n\n" +
			"Exit 0: none is bad. Exit 1: one is. Exit 2: could not run, or not tell.\n" +
			"With --git, for `git bisect run`: 0 good, 1 bad, 125 cannot build or tell, 128 could not run.",
		Example: "  clgap bisect --kernel sha256d --clang clang-15,clang-19,clang-22 --target gfx90a --by registers\n" +
			"  clgap bisect suite.toml --git --clang good/bin/clang,build/bin/clang",
	}
	judge := &bisect.Judge{Options: suite.Options{Method: suite.DefaultMethod()}, Threshold: 0.05}
	o, flags := &judge.Options, cmd.Flags()
	clangs := flags.StringSlice("clang", nil, "the `compilers`, as commands or paths, oldest first")
	git := flags.Bool("git", false, "judge the second of two compilers, and exit as git bisect run expects")
	flags.StringVar((*string)(&judge.By), "by", "",
		"the `criterion`: time, correctness, "+objective.StaticNames()+" (default: time, or registers with --target)")
	flags.Var((*percentFlag)(&judge.Threshold), "threshold",
		"how much worse than the first compiler is bad; the default holds for time, and is else 0%")
	flags.StringSliceVar(&o.Targets, "target", nil, "build for these `targets`, with no device")
	addSelectionFlags(cmd, o, "clgap-bisect")
	addDeviceFlags(cmd, o)
	show := addTextOrJSON(cmd)
	checkFormat := cmd.PreRunE
	run := func(args []string) (err error) {
		if err := errors.Join(arguments(0, 1)(cmd, args), checkFormat(cmd, args)); err != nil {
			return err
		}
		if len(*clangs) < 2 || *git && len(*clangs) > 2 {
			return errors.New("--clang needs a good compiler and then at least one more; with --git, exactly one more")
		}
		judge.By = cmp.Or(judge.By, objective.Default(o.Targets))
		judge.Good = (*clangs)[0]
		if judge.By != result.Time && !flags.Changed("threshold") {
			judge.Threshold = 0
		}
		if judge.Suite, err = (configs.Choice{Paths: args}).Load(); err != nil {
			return err
		}
		if err := judge.Check(); err != nil {
			return err
		}
		report, err := bisect.Search(*clangs, func(i int) (bisect.Step, error) {
			fmt.Fprintf(cmd.ErrOrStderr(), "Judging %q.\n", (*clangs)[i])
			return judge.Try(cmd.Context(), (*clangs)[i], fmt.Sprint(i+1))
		})
		if err != nil {
			return err
		}
		if err := show(report, len(report.Suspects) == 0); err != nil || len(report.Unjudged) == 0 {
			return err
		}
		if *git {
			return exitError{code: exitSkip}
		}
		return exitError{code: exitCannotRun}
	}
	// git would take exit code 2 to mean a bad commit, so errors get exitAbort.
	forGit := func(err error, isGit bool) error {
		if _, own := errors.AsType[exitError](err); !isGit || own || err == nil || errors.Is(err, errNotPassed) {
			return err
		}
		return exitError{exitAbort, err}
	}
	cmd.PreRunE, cmd.RunE = nil, func(_ *cobra.Command, args []string) error { return forGit(run(args), *git) }
	cmd.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		return forGit(fmt.Errorf("%w; see `clgap bisect --help`", err), slices.Contains(os.Args, "--git"))
	})
	return cmd
}
