package llvm

import (
	"bytes"
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/build"
)

const preludeFile = "clgap-macros.h"

// addInputs adds to out's own sources the files that only some builds need.
func (t *Builder) addInputs(ctx context.Context, q build.Request, out *build.Output) error {
	out.OwnSources = maps.Clone(out.OwnSources)
	if q.Prelude != "" {
		out.OwnSources[preludeFile] = q.Prelude
	}
	if q.Language().IsCPlusPlus {
		maps.Copy(out.OwnSources, t.recipe.Headers(q))
	}
	var r *Renaming
	if t.recipe.Renamed != nil {
		r = t.recipe.Renamed(q)
	}
	if r == nil {
		return nil
	}
	bitcode, err := t.rename(ctx, r)
	out.OwnSources[r.Name] = string(bitcode)
	return err
}

// rename makes a Renaming by way of the library's text. That takes seconds, so it is done once and cached.
func (t *Builder) rename(ctx context.Context, r *Renaming) (bitcode []byte, err error) {
	t.renaming.Lock()
	defer t.renaming.Unlock()
	key := digest.Of(t.fingerprint.Local, r)
	if t.cache.Get(key, &bitcode) {
		return bitcode, nil
	}
	dir, err := t.supervisor.TempDir()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	text, err := t.convert(ctx, dir, r.Library, "-S")
	if err == nil {
		text = bytes.ReplaceAll(text, []byte(r.Old), []byte(r.New))
		err = os.WriteFile(filepath.Join(dir, "renamed.ll"), text, 0o666)
	}
	if err == nil {
		bitcode, err = t.convert(ctx, dir, "renamed.ll", "-c")
	}
	if err == nil {
		t.cache.Put(key, bitcode)
	}
	return bitcode, err
}

// convert returns a file of IR as text (-S) or as bitcode (-c), with no pass run on it.
func (t *Builder) convert(ctx context.Context, dir, file, form string) ([]byte, error) {
	const converted = "clgap-converted"
	command := slices.Concat([]string{t.recipe.Clang.Path}, spec.LLVMIR.ClangArgs, t.recipe.Target,
		[]string{"-nogpulib", "-Xclang", "-disable-llvm-passes", "-emit-llvm", form, file, "-o", converted})
	if err := new(build.Output).Run(ctx, t.supervisor, dir, command, 2*time.Minute); err != nil {
		return nil, err
	}
	return readOutput(dir, converted)
}
