package explain

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite"
	"github.com/clgap/clgap/suite/result"
)

// A Suspect is a variant of a run, which may be built again in other ways and measured as it was there.
type Suspect struct {
	Run              *result.Run
	Record, Baseline *result.Record

	e     *Explanation
	isOwn bool // the user made the run, or trusts it
}

// Suspect returns the one of the question's LLVM variants to which badness gives the highest score.
func (q Question) Suspect(badness func(rec, baseline *result.Record) float64) (*Suspect, error) {
	allowed, err := newPolicy(q)
	if err != nil {
		return nil, err
	}
	dir := runFolder(cmp.Or(q.Dir, "."))
	run, err := dir.readRun(".")
	if err != nil {
		return nil, err
	}
	if failed := q.inFailedFile(run); failed != nil {
		q.Kernel = failed.File
	}
	records, err := q.records(run, true)
	if err != nil {
		return nil, err
	}
	var worst *Suspect
	for _, rec := range records {
		if rec.Search != nil || pin.Tools(run, rec).Kind != string(spec.LLVM) ||
			cmp.Or(q.Compiler, rec.Compiler) != rec.Compiler || cmp.Or(q.Variant, rec.ID) != rec.ID {
			continue
		}
		e, err := q.about(run, rec, allowed)
		if err != nil {
			return nil, err
		}
		if worst == nil || badness(rec, e.Baseline.record) > badness(worst.Record, worst.Baseline) ||
			worst.Record == worst.Baseline && badness(worst.Record, worst.Baseline) == 0 {
			worst = &Suspect{Run: run, Record: rec, Baseline: e.Baseline.record, e: e}
		}
	}
	if worst == nil {
		return nil, fmt.Errorf("the run in %s has no such variant of %q that LLVM built; "+
			"`clgap report %[1]s --format csv` lists them", q.Dir, q.Kernel)
	}
	worst.isOwn = q.Trust || dir.isOwn()
	return worst, nil
}

// inFailedFile returns the record of a file that no compiler could build and
// that mentions the question's kernel, if no record has that kernel's name.
func (q Question) inFailedFile(run *result.Run) *result.Record {
	if len(run.Paths) == 0 || find(run, q.names) != nil {
		return nil
	}
	declared := regexp.MustCompile(`\b` + regexp.QuoteMeta(q.Kernel) + `\s*\(`)
	return find(run, func(r *result.Record) bool {
		return r.Build.SHA256 == "" && slices.ContainsFunc(slices.Concat(r.Build.Commands...), func(arg string) bool {
			text, err := runFolder(run.Dir).read(filepath.Join(r.Build.Sources, arg))
			return err == nil && declared.Match(text)
		})
	})
}

// Unpack copies a record's sources into a folder, and returns the commands that build them there in one stage.
func (s *Suspect) Unpack(ctx context.Context, rec *result.Record, dir string) (commands [][]string, _ error) {
	clang := pin.Tools(s.Run, rec).Path
	compiles := slices.DeleteFunc(slices.Clone(rec.Build.Commands), func(c []string) bool {
		return len(c) < 3 || c[0] != clang
	})
	if len(compiles) == 0 {
		return nil, fmt.Errorf("%s never ran on %q: %s", rec.Compiler, rec.Kernel, rec.Detail)
	}
	later := rec.Build.Commands[len(compiles):]
	if rec.Language == spec.CUDA.Key { // its PTX goes through ptxas when it is measured
		later = nil
	}
	emit := compiles[len(compiles)-1]
	if commands = inOneStage(slices.Clone(compiles)); len(commands) < len(compiles) {
		joined := commands[len(commands)-1]
		commands[len(commands)-1] = slices.Insert(joined, len(joined)-2, emit[len(emit)-3])
	}
	commands = slices.Concat(commands, later)
	for i := 0; i < len(commands) && !s.isOwn; i++ {
		checked, err := s.e.policy.checkBuild(ctx, commands[i], clang)
		if commands[i] = checked; err != nil {
			return nil, err
		}
	}
	return commands, s.e.copySources(rec, dir)
}

// Measure returns a record for each of some binaries, as the run would have made it in the suspect's place.
func (s *Suspect) Measure(ctx context.Context, binaries []string, timed bool) (_ []result.Record, err error) {
	o := s.e.options()
	o.Method.CheckOnly, o.NoCache = s.e.Target == "" && !timed, true
	if o.Out, err = os.MkdirTemp("", "clgap-blame-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(o.Out)
	narrow, err := s.suite(ctx, o.Out)
	if err != nil {
		return nil, err
	}
	first := len(narrow.Compilers)
	for i, path := range binaries {
		probe := &spec.CompilerTable{Name: fmt.Sprint("probe ", i), Kind: spec.Binary, Files: []string{path}}
		if s.Record.Language == spec.CUDA.Key {
			probe.Flags = s.Record.Flags // some may be for ptxas
		}
		narrow.Compilers = append(narrow.Compilers, probe)
	}
	run, err := suite.Run(ctx, &configs.Suite{Spec: narrow}, o)
	if err != nil {
		return nil, err
	} else if s.e.Target == "" && !run.Device.Alike(s.Run.Device) {
		return nil, s.e.deviceGone()
	}
	records := make([]result.Record, len(binaries))
	for i, table := range narrow.Compilers[first:] {
		rec := find(run, func(r *result.Record) bool { return r.Compiler == table.Name && r.Kernel == s.Record.Kernel })
		if records[i].Status = result.LoadFailed; rec != nil {
			records[i] = *rec
		}
	}
	return records, nil
}

// suite returns the suspect's kernel with the compilers that a measurement needs beside the binaries.
func (s *Suspect) suite(ctx context.Context, scratch string) (*spec.Suite, error) {
	if len(s.Run.Paths) > 0 { // binaries need no source
		empty := filepath.Join(scratch, "empty.cl")
		file := &spec.Kernel{Name: s.Record.File, Sources: []string{empty}, LanguageKey: s.Record.Language,
			Timeout: spec.Timeout{Build: spec.DefaultBuildTimeout}}
		return &spec.Suite{Paths: s.Run.Paths, Kernels: []*spec.Kernel{file}}, os.WriteFile(empty, nil, 0o666)
	}
	narrow, err := s.e.narrowedSuite()
	if err != nil {
		return nil, err
	}
	if narrow.Spec.Compilers = narrow.Spec.Compilers[:1]; s.e.Target != "" || s.Record == s.Baseline {
		narrow.Spec.Compilers = nil
	}
	if !s.isOwn {
		err = s.e.admit(ctx, narrow.Spec)
	}
	return narrow.Spec, err
}
