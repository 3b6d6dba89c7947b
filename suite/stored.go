package suite

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite/internal/evaluate"
	"github.com/clgap/clgap/suite/result"
)

// The ways in which a run does not suit a suite's data.
var (
	errOtherLaunch  = errors.New("has another launch than the suite, and no record of it; run it again")
	errOtherBuffers = errors.New("has other buffers than the suite, in their number, type, size or access")
	errOtherData    = errors.New("has other fills, answers or tolerances than the suite")
)

func storedTable(files ...string) *spec.CompilerTable {
	return &spec.CompilerTable{Name: "stored", Kind: spec.Binary, Files: files}
}

// stored returns a variant that launches a record's binary as its run did, on the data of c, which is called workload.
func (j *job) stored(
	ctx context.Context, run *result.Run, rec *result.Record, c *spec.Case, workload string,
) (*evaluate.Variant, error) {
	var binary, launch string
	for _, name := range slices.DeleteFunc(slices.Clone(rec.Build.Files),
		func(n string) bool { return !filepath.IsLocal(n) }) {
		file := filepath.Join(run.Dir, name)
		if path.Base(name) == evaluate.LaunchFile {
			launch = file
		} else if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
			continue
		} else if sum, _ := digest.File(file); sum == rec.Build.SHA256 {
			binary = file
		}
	}
	if binary == "" {
		return nil, fmt.Errorf("%s lacks the binary, or has a damaged one; keep a run's whole folder", run.Dir)
	}
	options := loadOptions(pin.Tools(run, rec).Kind, rec, c.Kernel)
	if digest.Of(c.Steps, workload) != rec.Launch {
		var err error
		if c, err = storedCase(launch, c); err != nil {
			return nil, fmt.Errorf("%s %w", run.Dir, err)
		}
	}
	t, err := j.environment.Destinations[0].Toolchain(ctx, storedTable(binary), "")
	if err != nil {
		return nil, err
	}
	source, err := t.Variant(c, options)
	return &evaluate.Variant{Source: source, Planned: result.Record{
		ID: rec.ID, Key: rec.ID, Kernel: rec.Kernel, Params: rec.Params, Compiler: rec.Compiler,
	}}, err
}

// storedCase returns c with the steps of a launch's file. It has no source, since today's may have other arguments.
func storedCase(file string, c *spec.Case) (*spec.Case, error) {
	var launch evaluate.Launch
	if content, err := limit.ReadFile(file, limit.SuiteFile); err != nil || json.Unmarshal(content, &launch) != nil {
		return nil, errOtherLaunch
	}
	isStray := func(a spec.Arg) bool { return a.Buffer < 0 || a.Buffer >= max(len(c.Buffers), 1) }
	hasStray := func(s spec.Step) bool { return slices.ContainsFunc(slices.Concat(s.Args, s.Variables), isStray) }
	if launch.Buffers != evaluate.Shape(c) || len(launch.Steps) == 0 || slices.ContainsFunc(launch.Steps, hasStray) {
		return nil, errOtherBuffers
	}
	again, k := *c, *c.Kernel
	k.Sources, k.LanguageKey = nil, k.Language().Key
	again.Kernel, again.Steps = &k, launch.Steps
	return &again, nil
}

// loadOptions returns the options under which a driver finishes the compilation of a record's binary.
func loadOptions(kind string, rec *result.Record, k *spec.Kernel) []string {
	options, prefix := slices.Concat(k.Options, rec.Flags), "-cl-nv-"
	switch {
	case kind == string(spec.Binary):
		return rec.Flags
	case kind == string(spec.Vendor) && len(rec.Build.Commands) > 0:
		options, prefix = slices.Clone(rec.Build.Commands[0]), "-cl-"
	}
	return slices.DeleteFunc(options, func(o string) bool { return !strings.HasPrefix(o, prefix) })
}
