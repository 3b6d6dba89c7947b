package main

import (
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite"
)

func (c *suiteCommand) addShardFlag() {
	const usage = "do only part `I/N` of the run, with I from 1; clgap merge joins the parts"
	c.Flags().Func("shard", usage, func(text string) error {
		index, count, _ := strings.Cut(text, "/")
		o := &c.options
		o.Shard, _ = strconv.Atoi(index) // 0 if it is not a number, which is refused below
		o.Shards, _ = strconv.Atoi(count)
		if o.Shard < 1 || o.Shard > o.Shards {
			return errors.New("write I/N with I from 1 to N, such as 2/4")
		}
		return nil
	})
}

func mergeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "merge SHARD...",
		Short: "Join the shards of a run",
		Long: "Join the folders that `clgap run --shard I/N` wrote into one run, and report it.\n\n" +
			"Exit 0: all holds. Exit 1: not all holds in the joined run. " +
			"Exit 2: a shard is missing, unfinished or unlike the others.",
		Example: "  clgap merge --out results shard-*",
		Args:    arguments(1, 1<<20),
	}
	out := cmd.Flags().String("out", spec.DefaultFolder, "the `folder` for the joined run")
	output := addOutputFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		run, err := suite.Merge(cmd.Context(), args, suite.MergeOptions{Out: *out, Render: saveReports})
		if err == nil {
			err = output.write(cmd.OutOrStdout(), run)
		}
		if err != nil {
			return err
		}
		return outcomeOf(run)
	}
	return cmd
}
