// Command clgap measures the gap between upstream LLVM and a vendor's OpenCL compiler.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/version"
	"github.com/clgap/clgap/internal/wording"
)

// The exit codes.
const (
	exitPassed    = 0
	exitNotPassed = 1
	exitCannotRun = 2
)

// errNotPassed ends a command that ran to its end and has printed a failing result, such as a regression.
var errNotPassed = errors.New("finished, but not all holds")

// An exitError ends a command with a code of its own. Its cause, if any, is printed.
type exitError struct {
	code  int
	cause error
}

func (e exitError) Error() string { return fmt.Sprint(e.cause) }

func main() { os.Exit(clgap()) }

func clgap() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the program at once

	root := &cobra.Command{
		Use:           "clgap",
		Short:         "Measure the gap between upstream LLVM and a vendor's OpenCL compiler",
		Version:       version.String(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
	root.AddCommand(captureCommand(), applyCommand(), initCommand(), runCommand(), searchCommand(), buildCommand(),
		mergeCommand(), bisectCommand(), reportCommand(), compareCommand(), historyCommand(), explainCommand(),
		blameCommand(), reduceCommand(), catalogueCommand(), inspectCommand(), doctorCommand())
	completeValues(root)

	err := root.ExecuteContext(ctx)
	code := exitCannotRun
	if own, ok := errors.AsType[exitError](err); ok {
		if code = own.code; own.cause == nil {
			return code
		}
	}
	switch {
	case err == nil:
		return exitPassed
	case errors.Is(err, errNotPassed):
		return exitNotPassed
	case ctx.Err() != nil:
		fmt.Fprintln(os.Stderr, "clgap: interrupted; the same command goes on where this one stopped")
	default:
		fmt.Fprintln(os.Stderr, "clgap:", strings.Join(wording.Lines(limit.WithRemedy(err).Error()), "\n"))
	}
	return code
}
