package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/internal/grid"
)

// A pagedAnswer has rows, which are shown as a page or written as JSON.
type pagedAnswer interface {
	Page() grid.Page
	// Holds is false if the command is to exit with 1.
	Holds() bool
}

// pageFlags are the values of --format and --summary.
type pageFlags struct {
	format, summary *string
}

func addPageFlags(cmd *cobra.Command) pageFlags {
	format := &checkedFlag[string]{"table", "format", func(name string) error {
		if !slices.Contains([]string{"table", "json", "markdown"}, name) {
			return errors.New("use table, json or markdown")
		}
		return nil
	}}
	cmd.Flags().Var(format, "format", "the `format` to print: table, json or markdown")
	return pageFlags{&format.value, cmd.Flags().String("summary", "", "also write the JSON into this `file`")}
}

// prepare finds out whether the summary can be written, before the work that it sums up.
func (f pageFlags) prepare() error {
	if *f.summary == "" {
		return nil
	}
	if folder := filepath.Dir(*f.summary); syscall.Access(*f.summary, writable) != nil {
		if err := syscall.Access(folder, writable); err != nil {
			return fmt.Errorf("cannot write the summary in %s: %w; name another file with --summary", folder, err)
		}
	}
	return nil
}

const writable = 2 // W_OK

// write prints the answer, and returns the error with which the command ends. exit is that of the user's program.
func (f pageFlags) write(w io.Writer, answer pagedAnswer, exit int) error {
	var page, json bytes.Buffer
	err := writeJSON(&json, answer)
	switch *f.format {
	case "json":
		page.Write(json.Bytes())
	case "markdown":
		answer.Page().Markdown(&page)
	default:
		err = errors.Join(err, answer.Page().Terminal(&page))
	}
	_, printErr := page.WriteTo(w)
	if err = errors.Join(err, printErr); err == nil && *f.summary != "" {
		err = os.WriteFile(*f.summary, json.Bytes(), 0o666)
	}
	switch {
	case exit != 0:
		return exitError{exit, err}
	case err == nil && !answer.Holds():
		return errNotPassed
	}
	return err
}
