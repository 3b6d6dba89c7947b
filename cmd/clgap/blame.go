package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/cmd/clgap/internal/blame"
	"github.com/clgap/clgap/cmd/clgap/internal/explain"
)

// suspectFlags choose the variant that blame or reduce looks into.
type suspectFlags struct {
	explain.Question
	figure string
	page   pageFlags
}

func addSuspectFlags(cmd *cobra.Command) *suspectFlags {
	f, flags := &suspectFlags{page: addPageFlags(cmd)}, cmd.Flags()
	cmd.Args = arguments(2, 2)
	flags.StringVar(&f.Target, "target", "", "only the variants for this `target`")
	flags.StringVar(&f.Compiler, "compiler", "", "only the variants of the compiler with this `name`")
	flags.StringVar(&f.Variant, "variant", "", "the `id` of the variant (default: the one that is worst)")
	flags.StringVar(&f.figure, "figure", "",
		"the `figure` that is worse (default: the worst): "+strings.Join(blame.Figures(), ", "))
	flags.BoolVar(&f.Trust, "trust", false, "run whatever DIR records, even if you did not make that run")
	return f
}

// answer opens the variant, and prints what ask finds out about it.
func (f *suspectFlags) answer(cmd *cobra.Command, args []string, ask func(*blame.Case) (pagedAnswer, error)) error {
	if err := f.page.prepare(); err != nil {
		return err
	}
	bar := newProgress(cmd.ErrOrStderr())
	defer bar.clear()
	f.Dir, f.Kernel = args[0], args[1]
	c, err := blame.Open(cmd.Context(), f.Question, f.figure, func(doing string) { bar.step(0, 0, doing) })
	if err != nil {
		return err
	}
	defer c.Close()
	answer, err := ask(c)
	if bar.clear(); err != nil || answer == nil {
		return err
	}
	return f.page.write(cmd.OutOrStdout(), answer, 0)
}

func blameCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "blame DIR KERNEL",
		Short: "Name the LLVM pass behind a crash, a wrong result, or a worse time or figure",
		Long: "Build a kernel of a run again, with passes skipped, to find the one that is to blame.\n" +
			"Between two compilers, first find the stage in which they differ.\n\n" +
			"Exit 0: a pass is named. Exit 1: no single pass is to blame, or nothing is wrong. Exit 2: could not run.",
		Example: "  clgap blame clgap-results nbody\n  clgap blame clgap-results src/gemm.cl:tile --figure registers",
	}
	f := addSuspectFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		return f.answer(cmd, args, func(c *blame.Case) (pagedAnswer, error) { return c.Blame(cmd.Context()) })
	}
	return cmd
}

func reduceCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "reduce DIR KERNEL --out FOLDER",
		Short: "Make a small LLVM test of a crash or a worse figure",
		Long: "Write IR that shows what is wrong with a kernel, a script that tests for it, and a bug report.\n" +
			"llvm-reduce shrinks the IR of a crash or a worse figure.\n" +
			"A wrong result or a time stops at the pass's input.\n\n" +
			"Exit 0: a test is written. Exit 1: there is nothing to reduce. Exit 2: could not run.",
		Example: "  clgap reduce clgap-results nbody --out bug",
	}
	f := addSuspectFlags(cmd)
	var q blame.Request
	cmd.Flags().StringVar(&q.Out, "out", "", "a new or empty `folder` for the test")
	cmd.Flags().DurationVar(&q.Time, "time", 2*time.Minute, "how long llvm-reduce may run")
	check := cmd.Flags().String("check", "",
		"write nothing, and exit with 0 if the IR in this `file` shows the problem")
	cmd.MarkFlagsOneRequired("out", "check")
	cmd.MarkFlagsMutuallyExclusive("out", "check")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if entries, err := os.ReadDir(q.Out); len(entries) > 0 || err != nil && !errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("%s is no new or empty folder; name another with --out", q.Out)
		} else if q.Time <= 0 {
			return errors.New("--time must be above 0, as in 90s or 10m")
		}
		return f.answer(cmd, args, func(c *blame.Case) (_ pagedAnswer, err error) {
			if *check != "" {
				shows, err := c.Check(cmd.Context(), *check)
				if err == nil && !shows {
					err = errNotPassed
				}
				return nil, err
			}
			if q.Self, err = f.self(c); err != nil {
				return nil, err
			}
			return c.Reduce(cmd.Context(), q)
		})
	}
	return cmd
}

// self returns a reduce command that is about the same variant, wherever it is run.
func (f *suspectFlags) self(c *blame.Case) ([]string, error) {
	program, programErr := os.Executable()
	dir, dirErr := filepath.Abs(f.Dir)
	return []string{program, "reduce", dir, c.Record.Kernel, "--variant=" + c.Record.ID, "--figure=" + f.figure,
		fmt.Sprint("--trust=", f.Trust)}, errors.Join(programErr, dirErr)
}
