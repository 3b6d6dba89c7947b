package main

import (
	"fmt"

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
	format, imageURL := addFormatFlag(cmd), addImageFlag(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		run, err := result.Read(args[0])
		if err != nil {
			return err
		}
		if err := imageURL.write(cmd.OutOrStdout(), run, format.Format); err != nil {
			return err
		}
		// A run that someone else owns can still be read.
		if err := reports.Save(args[0], run); err != nil {
			fmt.Fprintln(cmd.ErrOrStderr(), "clgap: the summary and the chart were not written again:", err)
		}
		if len(run.Records) < len(run.Plan) || !run.Holds() {
			return errDoesNotHold
		}
		return nil
	}
	return cmd
}
