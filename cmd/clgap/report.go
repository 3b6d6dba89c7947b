package main

import (
	"github.com/spf13/cobra"

	"github.com/clgap/clgap/reports"
	"github.com/clgap/clgap/suite/result"
)

func reportCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "report DIR",
		Short: "Render a run again, with no device",
		Long: "Print the run in DIR in any format, and write its summary.md, report.html and charts again.\n\n" +
			"Exit 1: the run is unfinished, or not all holds in it.",
		Example: "  clgap report clgap-results --format csv",
		Args:    arguments(1, 1),
	}
	output := addOutputFlags(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		run, err := result.Read(args[0])
		if err != nil {
			return err
		}
		if err := output.write(cmd.OutOrStdout(), run); err != nil {
			return err
		}
		// The folder may belong to another user, so a failure to save is only a warning.
		if err := reports.Save(args[0], run); err != nil {
			cmd.PrintErrln("clgap: the summary and the chart were not written again:", err)
		}
		if len(run.Records) < len(run.Plan) || !run.Holds() {
			return errNotPassed
		}
		return nil
	}
	return cmd
}
