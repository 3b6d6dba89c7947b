package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/cmd/clgap/internal/blame"
	"github.com/clgap/clgap/internal/objective"
	"github.com/clgap/clgap/internal/strategy"
	"github.com/clgap/clgap/runners"
)

// flagValues are what the shell offers after a flag of any command.
var flagValues = map[string][]string{
	"device":    append([]string{"gpu", "cpu"}, runners.Selectors()...),
	"target":    runners.ExampleTargets(),
	"figure":    blame.Figures(),
	"strategy":  strategy.Names(),
	"objective": objective.Static(),
}

// completeValues registers flagValues with cmd and all below it. Commands differ
// in their formats, which are taken from the list that ends the flag's help.
func completeValues(cmd *cobra.Command) {
	offer := func(flag string, values []string) {
		complete := cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
		_ = cmd.RegisterFlagCompletionFunc(flag, complete) // fails if cmd has no such flag
	}
	for flag, values := range flagValues {
		offer(flag, values)
	}
	if format := cmd.Flags().Lookup("format"); format != nil {
		_, list, _ := strings.Cut(format.Usage, ": ")
		offer("format", strings.Split(strings.Replace(list, " or ", ", ", 1), ", "))
	}
	for _, below := range cmd.Commands() {
		completeValues(below)
	}
}
