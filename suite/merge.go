package suite

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite/internal/folder"
	"github.com/clgap/clgap/suite/result"
)

type shard struct {
	*result.Run
	dir string
}

// MergeOptions say where a merge puts the whole run. The zero value gives the defaults.
type MergeOptions struct {
	// Out and Render are as in Options.
	Out    string
	Render func(*result.Run) error
}

// Merge joins the folders of all shards of one run, in any order, and leaves
// them as they are. It fails if one is missing or unfinished, or if they differ
// in suite, device, tools or method.
func Merge(ctx context.Context, shards []string, o MergeOptions) (*result.Run, error) {
	out := cmp.Or(o.Out, spec.DefaultFolder)
	parts, err := readShards(out, shards)
	if err != nil {
		return nil, err
	}
	whole := *parts[0].Run
	whole.Shard, whole.Warnings = nil, nil
	keys := map[int]string{}
	for _, part := range parts {
		for i, key := range part.Plan {
			keys[part.Shard.Places[i]] = key
		}
		for _, warning := range part.Warnings {
			if !slices.Contains(whole.Warnings, warning) {
				whole.Warnings = append(whole.Warnings, warning)
			}
		}
		whole.Device = joinDevices(whole.Device, part.Device)
		if part.Started.Before(whole.Started) {
			whole.Started = part.Started
		}
	}
	whole.Plan = nil
	for _, place := range slices.Sorted(maps.Keys(keys)) {
		whole.Plan = append(whole.Plan, keys[place])
	}
	into, err := folder.Lock(out)
	if err != nil {
		return nil, err
	}
	defer into.Close()
	if err := into.Begin(&whole); err != nil {
		return nil, err
	}
	for _, part := range parts {
		for _, rec := range part.Records {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if err := copyRecord(into, part.dir, rec); err != nil {
				return nil, fmt.Errorf("cannot copy from %s: %w", part.dir, err)
			}
		}
	}
	return finish(into, out, o.Render)
}

// joinDevices returns what is known of two alike devices. It has an address only if they share one.
func joinDevices(a, b result.Device) result.Device {
	a.Board, a.ComputeUnits = cmp.Or(a.Board, b.Board), cmp.Or(a.ComputeUnits, b.ComputeUnits)
	if a.PCI != b.PCI {
		a.PCI = ""
	}
	return a
}

// copyRecord copies a record, and those of its files that its shard still has.
func copyRecord(into *folder.Folder, from string, rec result.Record) error {
	root, err := os.OpenRoot(from)
	if err != nil {
		return err
	}
	defer root.Close()
	files := map[string][]byte{}
	for _, name := range rec.Build.Files {
		if content, err := root.ReadFile(name); err == nil {
			files[path.Base(name)] = content
		}
	}
	sources, err := root.OpenRoot(rec.Build.Sources)
	if rec.Build.Sources = ""; err == nil {
		defer sources.Close()
		copySources := func(dir string) error { return os.CopyFS(dir, sources.FS()) }
		rec.Build.Sources, err = into.KeepSources(filepath.Base(sources.Name()), copySources)
		if err != nil {
			return err
		}
	}
	return into.Add(&rec, files)
}

// readShards returns the shards in order, if they make one whole run.
func readShards(out string, dirs []string) ([]shard, error) {
	var parts []shard
	outInfo, _ := os.Stat(out)
	for _, dir := range dirs {
		run, err := result.Read(dir)
		if err != nil {
			return nil, err
		}
		switch info, _ := os.Stat(dir); {
		case run.Shard == nil || len(run.Shard.Places) != len(run.Plan):
			return nil, fmt.Errorf("%s is no shard; merge takes the folders of `clgap run --shard I/N`", dir)
		case os.SameFile(info, outInfo):
			return nil, fmt.Errorf("%s is one of the shards; give --out another folder", out)
		case !run.Finished:
			return nil, fmt.Errorf("shard %d/%d in %s is unfinished; run its command again",
				run.Shard.Index, run.Shard.Count, dir)
		}
		part := shard{run, dir}
		for _, other := range parts {
			if what := part.unlike(other); what != "" {
				return nil, fmt.Errorf("cannot join %s and %s: %s", other.dir, dir, what)
			}
		}
		parts = append(parts, part)
	}
	if len(parts) == 0 {
		return nil, errors.New("there is no shard to merge")
	}
	slices.SortFunc(parts, func(a, b shard) int { return cmp.Compare(a.Shard.Index, b.Shard.Index) })
	var missing []string
	for i, count := 1, parts[0].Shard.Count; i <= count && len(missing) < 50; i++ {
		if !slices.ContainsFunc(parts, func(s shard) bool { return s.Shard.Index == i }) {
			missing = append(missing, strconv.Itoa(i)+"/"+strconv.Itoa(count))
		}
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("missing shards: %s; run them with --shard, and name their folders too",
			strings.Join(missing, ", "))
	}
	return parts, nil
}

// unlike says why two shards cannot be joined, with the remedy, or returns "".
func (s shard) unlike(other shard) string {
	switch {
	case s.Shard.Count != other.Shard.Count:
		return fmt.Sprintf("they are one of %d and one of %d; give all the same N in --shard I/N",
			other.Shard.Count, s.Shard.Count)
	case !s.Device.Alike(other.Device) ||
		s.Device.Platform != other.Device.Platform || s.Device.Driver != other.Device.Driver:
		return fmt.Sprintf("their devices are %s (%s) and %s (%s); run all on one kind of machine",
			other.Device.Model(), other.Device.Driver, s.Device.Model(), s.Device.Driver)
	case s.Shard.Suite != other.Shard.Suite:
		return "their suites, sources or choices of kernels differ; run all from one checkout, with one command"
	case s.Shard.Index == other.Shard.Index:
		return fmt.Sprintf("both are shard %d; name it once", s.Shard.Index)
	case s.Method != other.Method || s.Version != other.Version:
		return "their seeds, methods or versions of clgap differ; run all with one command"
	case s.tools() != other.tools():
		return "their compilers or builtin libraries differ; install the same on all machines"
	}
	return ""
}

// tools digests the compilers, wherever they are installed.
func (s shard) tools() string {
	var facts []any
	for _, c := range s.Compilers {
		facts = append(facts, c.Name, c.Version, c.Library, c.Format, slices.Sorted(maps.Values(c.LibraryFiles)))
	}
	return digest.Of(facts)
}
