package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/clgap/clgap/cmd/clgap/internal/slurm"
	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/suite"
	"github.com/clgap/clgap/suite/result"
)

// addSlurmFlags adds --slurm and its options, with which the run is submitted to a cluster.
func (c *suiteCommand) addSlurmFlags() {
	var wanted bool
	var r slurm.Request
	own := pflag.NewFlagSet("slurm", pflag.ContinueOnError)
	own.BoolVar(&wanted, "slurm", false, "run the shards as a Slurm job array, and merge them")
	own.IntVar(&r.Shards, "shards", 4, "with --slurm: the number of tasks")
	own.StringVar(&r.Partition, "partition", "", "with --slurm: the partition's `name`")
	own.StringVar(&r.Constraint, "constraint", "", "with --slurm: the `features` that a node must have")
	own.StringVar(&r.GPUs, "gpus", "", "with --slurm: the GPUs of each task, as `[TYPE:]COUNT`")
	own.BoolVar(&r.Exclusive, "exclusive", false, "with --slurm: share no node with another job")
	own.DurationVar(&r.TimeLimit, "time-limit", 0, "with --slurm: the time limit of each task, such as 90m")
	own.StringArrayVar(&r.Extra, "sbatch", nil, "with --slurm: another long `option` for sbatch; may be repeated")
	c.Flags().AddFlagSet(own)

	execute := c.RunE
	c.RunE = func(cmd *cobra.Command, args []string) error {
		var stray error
		cmd.Flags().Visit(func(f *pflag.Flag) {
			switch {
			case own.Lookup(f.Name) == nil:
				r.Args = append(r.Args, taskArguments(f)...)
			case !wanted && f.Name != "slurm":
				stray = fmt.Errorf("--%s is for a cluster; add --slurm, or leave it out", f.Name)
			}
		})
		switch {
		case stray != nil:
			return stray
		case wanted && cmd.Flags().Changed("shard"):
			return errors.New("--slurm runs all shards; give their number with --shards, in place of --shard")
		case wanted && !c.options.DryRun:
			r.Args = slices.Concat(r.Args, []string{"--"}, args)
			c.do = func(ctx context.Context, s *configs.Suite, o suite.Options) (*result.Run, error) {
				return runOnSlurm(ctx, r, s, o)
			}
		}
		return execute(cmd, args)
	}
}

// taskArguments returns the arguments that pass a flag on to the tasks, or none if it concerns only the output.
func taskArguments(f *pflag.Flag) (args []string) {
	values := []string{f.Value.String()}
	switch list, isList := f.Value.(pflag.SliceValue); {
	case f.Name == "out" || f.Name == "format" || f.Name == "image-url":
		return nil
	case isList:
		values = list.GetSlice()
	}
	for _, value := range values {
		args = append(args, "--"+f.Name+"="+value)
	}
	return args
}

func runOnSlurm(ctx context.Context, r slurm.Request, s *configs.Suite, o suite.Options) (run *result.Run, err error) {
	if r.Program, err = os.Executable(); err != nil {
		return nil, err
	}
	if r.Folder, err = os.Getwd(); err != nil {
		return nil, err
	}
	if r.Inputs, err = slurm.DigestInputs(r.Program, s.Spec); err != nil {
		return nil, err
	}
	r.Out, r.CPUs, r.Progress = o.Out, o.Jobs, o.Progress
	r.Merge = func(shards []string) (err error) {
		run, err = suite.Merge(ctx, shards, suite.MergeOptions{Out: o.Out, Render: o.Render})
		return err
	}
	err = slurm.Run(ctx, r)
	return run, err
}
