package llvm

import (
	"context"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

const wrappedName = "kernel.wrapped"

// wrapFiles returns a wrap command's program and the files that it names.
func wrapFiles(command []string) []string {
	if len(command) == 0 {
		return nil
	}
	program, _ := exec.LookPath(command[0]) // a missing one fails at its first use
	files := slices.DeleteFunc(slices.Clone(command), func(arg string) bool { return !filepath.IsAbs(arg) })
	return append(files, program)
}

// wrap replaces out's binary, which lies in dir, with what the recipe's Wrap makes of it.
func (t *Builder) wrap(ctx context.Context, dir string, limit time.Duration, out *build.Output) error {
	command := slices.Clone(t.recipe.Wrap)
	if len(command) == 0 {
		return nil
	}
	names := strings.NewReplacer("{input}", out.FileName, "{output}", wrappedName)
	for i, arg := range command {
		command[i] = names.Replace(arg)
	}
	if err := out.Run(ctx, t.supervisor, dir, command, limit); err != nil {
		return err
	}
	wrapped, err := readOutput(dir, wrappedName)
	if device.AsFault(err) != nil {
		return err
	}
	if err != nil || len(wrapped) == 0 {
		return device.Faultf(result.BuildFailed, "the wrap command wrote nothing to {output}")
	}
	out.Unwrapped = &build.File{Name: out.FileName, Bytes: out.Binary.Bytes}
	out.FileName, out.Binary.Bytes = wrappedName, wrapped
	return nil
}
