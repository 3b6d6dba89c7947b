package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners"
)

func initCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "init SOURCE...",
		Short: "Write a first suite file for a source's kernels",
		Long: "Read the kernels through clang and write a suite file that runs as it stands for ordinary kernels.\n" +
			"Each guess is tried on the emulator, and marked. A source that does not compile is left out.\n" +
			"No file is ever overwritten.\n\n" +
			"Exit 0: written. Exit 2: could not read the kernels, or write the file.",
		Example: "  clgap init saxpy.cl\n  clgap init gemm.cl -I include -D TILE=16 --kernel 'gemm*' --out -",
		Args:    arguments(1, 1000),
	}
	var s runners.Scaffold
	flags := cmd.Flags()
	flags.StringArrayVarP(&s.Includes, "include", "I", nil, "a `folder` of headers; may be repeated")
	flags.StringArrayVarP(&s.Defines, "define", "D", nil, "a `macro`, as NAME or NAME=VALUE; may be repeated")
	flags.StringArrayVar(&s.Kernels, "kernel", nil, "only the kernels that match this `glob`; may be repeated")
	out := flags.String("out", "",
		"the suite `file`, or - for standard output (default: KERNEL.toml beside the first source)")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		path := cmp.Or(*out, strings.TrimSuffix(args[0], filepath.Ext(args[0]))+".toml")
		s.Sources, s.Dir = args, filepath.Dir(path)
		write := s.Write
		if configs.IsT1(args[0]) && len(args) == 1 {
			write = func(context.Context) (string, []string, error) {
				text, err := configs.FromT1(args[0], s.Dir)
				return text, nil, err
			}
		}
		text, notes, err := write(cmd.Context())
		if err != nil {
			return err
		}
		for _, note := range notes {
			cmd.PrintErrln("clgap:", note)
		}
		if path == "-" {
			_, err = fmt.Fprint(cmd.OutOrStdout(), text)
			cmd.PrintErrln("Save this in the working folder, read any lines marked \"guess\", then: clgap run FILE")
			return err
		}
		if err := createFile(path, text); err != nil {
			return err
		}
		cmd.PrintErrf("Wrote %s. Read any lines marked \"guess\", then:\n  clgap run %s\n", path, wording.Shell(path))
		return nil
	}
	return cmd
}

// createFile writes a new file whole, or not at all.
func createFile(path, text string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already; remove it, or name another file with --out", path)
	} else if err != nil {
		return fmt.Errorf("cannot write the suite: %w; name another file with --out", err)
	}
	_, err = f.WriteString(text)
	if err = errors.Join(err, f.Close()); err != nil {
		return errors.Join(fmt.Errorf("cannot write the suite: %w", err), os.Remove(path))
	}
	return nil
}
