package main

import (
	"encoding/json"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/reports"
	"github.com/clgap/clgap/suite"
)

// replay is search --replay.
func replay(cmd *cobra.Command, path, strategy string, budget int, seed uint64, format reports.Format) error {
	if format != reports.Table && format != reports.JSON {
		return fmt.Errorf("a replay has no format %q; use table or json", format)
	}
	found, err := suite.Replay(cmd.Context(), path, strategy, budget, seed)
	if err != nil {
		return err
	}
	if format == reports.Table {
		_, err = fmt.Fprint(cmd.OutOrStdout(), found)
		return err
	}
	encoder := json.NewEncoder(cmd.OutOrStdout())
	encoder.SetIndent("", "  ")
	return encoder.Encode(found)
}
