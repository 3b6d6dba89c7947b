package main

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/runners"
)

func captureCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "capture [flags] -- PROGRAM [ARGUMENT...]",
		Short: "Run an OpenCL program, and write its kernels' launches as a suite",
		Long: "Run an unchanged OpenCL program, and record one real launch of each kernel with its source, options,\n" +
			"inputs and outputs. The folder then holds the program's source and data, and a suite to search.\n\n" +
			"Exit 0: captured. Exit 1: no kernel was captured. Exit 2: could not run.\n" +
			"If the program fails, its exit code is returned, and what it has launched is still captured.",
		Example: "  clgap capture -- ./app input.dat\n" +
			"  clgap capture --kernel 'gemm*' --launch 10 --out gemm -- python3 app.py",
	}
	// A suite's data must fit into memory.
	q := runners.Capture{MaxDisk: min(8<<30, limit.Memory()/(limit.Copies+1))}
	flags := cmd.Flags()
	flags.SetInterspersed(false) // the program's own flags need no -- before them
	flags.StringVar(&q.Out, "out", "clgap-capture",
		"the `folder` for the suite; an earlier capture in it is moved aside")
	flags.StringArrayVar(&q.Kernels, "kernel", nil, "only the kernels that match this `glob`; may be repeated")
	flags.Uint64Var(&q.Launch, "launch", 0,
		"record each kernel's launch of this `number`, from 1 (default: one of the size that takes most time)")
	flags.Var((*bytesFlag)(&q.MaxDisk), "max-disk", "the most room that the data and the sources may take")
	output := addPageFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case len(args) == 0:
			return errors.New("name the program to run, as in: clgap capture -- ./app input.dat")
		case flags.Changed("launch") && q.Launch == 0:
			return errors.New("--launch counts from 1")
		}
		bar := newProgress(cmd.ErrOrStderr())
		q.Command, q.Progress = args, bar.step
		q.Stdin, q.Stdout, q.Stderr = cmd.InOrStdin(), cmd.OutOrStdout(), cmd.ErrOrStderr()
		if err := output.prepare(); err != nil {
			return err
		}
		report, err := q.Run(cmd.Context())
		if bar.clear(); err != nil {
			return err
		}
		return output.write(cmd.ErrOrStderr(), report, report.Exit)
	}
	return cmd
}

// bytesFlag is a size that is written with its unit.
type bytesFlag limit.Bytes

func (b *bytesFlag) String() string { return limit.Bytes(*b).String() }
func (b *bytesFlag) Type() string   { return "size" }

var sizeWithUnit = regexp.MustCompile(`(?i)^(\d+(?:\.\d+)?) ?(?:([KMGT])(i?B)?|B)$`)

func (b *bytesFlag) Set(text string) error {
	m := sizeWithUnit.FindStringSubmatch(text)
	if m == nil {
		return errors.New("write a size with its unit, such as 500MiB or 2GB")
	}
	size, _ := strconv.ParseFloat(m[1], 64) // it matched a number
	base := 1024.0
	if strings.EqualFold(m[3], "B") {
		base = 1000
	}
	*b = bytesFlag(min(size*math.Pow(base, float64(strings.Index(" KMGT", strings.ToUpper(m[2])))), 1<<62))
	return nil
}
