package main

import (
	"github.com/spf13/cobra"

	"github.com/clgap/clgap/cmd/clgap/internal/replay"
)

// searchRecorded is search --replay.
func searchRecorded(cmd *cobra.Command, path, strategy string, budget int, seed uint64, format string) error {
	if err := checkTextOrJSON("a replay", format); err != nil {
		return err
	}
	found, err := replay.Run(cmd.Context(), path, strategy, budget, seed)
	if err != nil {
		return err
	}
	return writeAnswer(cmd.OutOrStdout(), found, format)
}
