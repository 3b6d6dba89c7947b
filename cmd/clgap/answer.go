package main

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/internal/wording"
)

// addTextOrJSON adds --format to a command whose output is not a run. The function that it
// returns prints the answer, and returns errNotPassed if passed is false.
func addTextOrJSON(cmd *cobra.Command) func(answer fmt.Stringer, passed bool) error {
	format := cmd.Flags().String("format", "table", "the `format` to print: table or json")
	cmd.PreRunE = func(*cobra.Command, []string) error { return checkTextOrJSON(cmd.Name(), *format) }
	return func(answer fmt.Stringer, passed bool) error {
		err := writeAnswer(cmd.OutOrStdout(), answer, *format)
		if err == nil && !passed {
			return errNotPassed
		}
		return err
	}
}

func checkTextOrJSON(command, format string) error {
	if format != "table" && format != "json" {
		return fmt.Errorf("%s has no format %q; use table or json", command, format)
	}
	return nil
}

// writeAnswer prints an answer as text or as JSON.
func writeAnswer(w io.Writer, answer fmt.Stringer, format string) error {
	if format != "json" {
		_, err := fmt.Fprint(w, answer)
		return err
	}
	return writeJSON(w, answer)
}

// writeJSON writes an object with at least one field. "schema": 1
// is inserted, unless the object starts with a schema of its own.
func writeJSON(w io.Writer, answer any) error {
	var b bytes.Buffer
	if err := wording.WriteJSON(&b, answer); err != nil {
		return err
	}
	text := b.Bytes()
	if schema := "{\n  \"schema\":"; !bytes.HasPrefix(text, []byte(schema)) {
		text = slices.Concat([]byte(schema+" 1,"), text[len("{"):])
	}
	_, err := w.Write(text)
	return err
}
