package scaffold

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/signature"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// A Request asks for a first suite file. Its paths start at the working folder.
type Request struct {
	Sources  []string
	Includes []string // folders
	Defines  []string // NAME or NAME=VALUE
	Kernels  []string // patterns, as for path.Match; none means all
	Dir      string   // the folder of the suite file
}

// A parsed is sources that compile as one unit.
type parsed struct {
	*signature.Unit
	table   Table
	refusal error // why it cannot be built, or nil
	// switches are the -D flags that select kernels, for a source that has none without them.
	switches    []string
	hasHostCode bool
}

// Write returns the suite's text, and a note on each thing that it lacks.
func (s Request) Write(ctx context.Context) (text string, notes []string, err error) {
	m, err := compiler.NewMachine()
	if err != nil {
		return "", nil, err
	}
	defer func() { err = errors.Join(err, m.Close()) }()
	reader, err := m.SignatureReader(ctx, nil)
	if err != nil {
		return "", nil, err
	} else if reader == nil {
		return "", nil, errors.New("init reads kernels with clang, and none is installed; install it")
	}
	units, notes, err := s.parseAll(ctx, m, reader)
	if err != nil {
		return "", nil, err
	}
	if err := s.checkSelection(units, notes); err != nil {
		return "", nil, err
	}
	dir, err := filepath.Abs(s.Dir)
	if err != nil {
		return "", nil, err
	}
	e, err := openEmulator(ctx, m, dir)
	if err != nil {
		return "", nil, err
	}
	defer e.close()
	if slices.ContainsFunc(units, func(u *parsed) bool { return u.IsCPlusPlus }) {
		if err := e.openHIP(ctx, dir); err != nil {
			return "", nil, err
		}
	}
	w := writer{emulator: e, notes: notes}
	for _, u := range units {
		u.Kernels = slices.DeleteFunc(u.Kernels, func(k signature.Kernel) bool { return !s.selects(k.Name) })
		if err := w.addUnit(ctx, u); err != nil {
			return "", nil, err
		}
	}
	if !w.runnable {
		return "", nil, fmt.Errorf("no kernel of %s can be put in a suite:\n  %s",
			strings.Join(s.Sources, ", "), strings.Join(w.notes, "\n  "))
	}
	return Header + w.text + cmp.Or(offlineCompilers(units), Footer), w.notes, nil
}

// checkSelection returns an error if no kernel is selected. It ends with the notes, which may say why.
func (s Request) checkSelection(units []*parsed, notes []string) error {
	var all []string
	for _, u := range units {
		for _, k := range u.Kernels {
			all = append(all, k.Name)
		}
	}
	files := strings.Join(s.Sources, ", ")
	problem := fmt.Sprintf("--kernel %q matches no kernel; %s has %s",
		strings.Join(s.Kernels, ","), files, strings.Join(all, ", "))
	switch {
	case slices.ContainsFunc(all, s.selects):
		return nil
	case len(all) == 0 && spec.LanguageOf(s.Sources[0]).IsCPlusPlus:
		problem = files + " has no __global__ function; give a template its arguments, as in --kernel 'scale<float, 4>'"
	case len(all) == 0:
		problem = files + " has no __kernel function; if a macro selects one, pass -D NAME"
	}
	return errors.New(strings.Join(append([]string{problem}, notes...), "\n"))
}

// A writer gathers the tables of a suite.
type writer struct {
	emulator     *emulator
	text         string
	names, notes []string
	runnable     bool
}

// lastName captures a kernel's name without its namespaces, its template arguments and its parameters.
var lastName = regexp.MustCompile(`^(?:\w*::)*([^<(]*)`)

func (w *writer) addUnit(ctx context.Context, u *parsed) error {
	if len(u.Kernels) == 0 {
		return nil
	}
	if len(u.Errors) > 0 {
		w.notes = append(w.notes, "clang reports an error, which may be for a vendor's extension: "+u.Errors[0])
	}
	binary, buildErr := w.emulator.build(ctx, u)
	for _, k := range u.Kernels {
		name := lastName.FindStringSubmatch(k.Name)[1]
		u.table.Name = name
		for n := 2; slices.Contains(w.names, u.table.Name); n++ {
			u.table.Name = fmt.Sprintf("%s_%d", name, n)
		}
		w.names = append(w.names, u.table.Name)
		if reason := obstacle(&k); reason != "" {
			w.text += u.table.leftOut(&k, reason)
			w.notes = append(w.notes, fmt.Sprintf("%s is left out: %s", k.Name, reason))
			continue
		}
		var g *guess
		all, err := candidates(u.Unit, &k), buildErr
		if takesImages(&k) {
			err = device.Faultf(result.Unsupported, "the emulator, on which guesses are tried, has no images")
		} else if err == nil {
			g, err = (&trial{w.emulator, binary, time.Now().Add(trialLimit)}).choose(ctx, all)
		}
		if fault := device.AsFault(err); fault != nil {
			g = all[0]
			if g.untried = fault.Summary(); buildErr == nil && !takesImages(&k) {
				g.untried = "no guess worked on the emulator; with this one, " + g.untried
			}
			w.notes = append(w.notes, fmt.Sprintf("check the launch of %s, which is not confirmed: %s",
				u.table.Name, g.untried))
		} else if err != nil {
			return err
		}
		w.text, w.runnable = w.text+"\n"+u.table.head(&k)+g.toml(), true
	}
	return nil
}

func (s Request) selects(name string) bool {
	return len(s.Kernels) == 0 || slices.ContainsFunc(s.Kernels, func(pattern string) bool {
		ok, _ := path.Match(pattern, name) // a bad pattern matches nothing
		return ok || pattern == name
	})
}

// parseAll takes each source on its own if all can stand alone, and else all as one unit. If that fails too,
// it keeps what compiles, with a note on each other source. It returns an error if nothing compiles.
func (s Request) parseAll(
	ctx context.Context, m *compiler.Machine, reader *signature.Reader,
) (units []*parsed, notes []string, err error) {
	var helpers []string // the sources that compile and have no kernel
	alone := map[string]*parsed{}
	for _, file := range s.Sources {
		u, err := s.parse(ctx, m, reader, file)
		if err != nil {
			return nil, nil, err
		}
		if alone[file] = u; u.refusal == nil && len(u.Kernels) == 0 {
			if helpers = append(helpers, file); len(u.switches) > 0 {
				notes = append(notes, fmt.Sprintf("%s has kernels only under a condition; pass %s",
					file, strings.Join(u.switches, " or ")))
			}
		} else if u.refusal == nil {
			units = append(units, u)
		}
	}
	if len(units) == len(s.Sources) {
		return units, nil, nil
	}
	if len(s.Sources) > 1 {
		if u, err := s.parse(ctx, m, reader, s.Sources...); err != nil || u.refusal == nil {
			return []*parsed{u}, notes, err
		}
	}
	units = nil
	var refusals []error
	for _, file := range s.Sources {
		u := alone[file]
		if len(helpers) > 0 && !slices.Contains(helpers, file) {
			if helped, err := s.parse(ctx, m, reader, append(slices.Clone(helpers), file)...); err != nil {
				return nil, nil, err
			} else if helped.refusal == nil {
				u = helped
			}
		}
		if u.refusal == nil {
			units = append(units, u)
		} else {
			refusals, notes = append(refusals, u.refusal), append(notes, file+" is left out: "+u.refusal.Error())
		}
	}
	if len(units) == 0 {
		return nil, nil, errors.Join(refusals...)
	}
	return units, notes, nil
}

// parse reads files as the oldest OpenCL C in which they have the fewest errors.
func (s Request) parse(
	ctx context.Context, m *compiler.Machine, reader *signature.Reader, files ...string,
) (best *parsed, err error) {
	dir, err := filepath.Abs(s.Dir)
	if err != nil {
		return nil, err
	}
	relative := func(name string) string {
		name, _ = filepath.Abs(name)      // the working folder was found above
		name, _ = filepath.Rel(dir, name) // both are absolute
		return name
	}
	var table Table
	for _, file := range files {
		if language := spec.LanguageOf(file); !language.IsSource {
			return &parsed{refusal: fmt.Errorf("%s is %s, which init does not read; write its table by hand",
				file, language.Name)}, nil
		}
		table.Sources = append(table.Sources, relative(file))
	}
	for _, folder := range s.Includes {
		table.Options = append(table.Options, "-I"+relative(folder))
	}
	for _, macro := range s.Defines {
		table.Options = append(table.Options, "-D"+macro)
	}
	if spec.LanguageOf(files[0]).IsCPlusPlus {
		return s.parseModule(ctx, m, dir, table)
	}
	var q build.Request
	for _, version := range [][]string{nil, {"-cl-std=CL2.0"}, {"-cl-std=CL3.0"}} {
		u := &parsed{table: table}
		u.table.Options = slices.Concat(version, table.Options)
		tree, unreadable := source.Snapshot(nil, dir, table.Sources, u.table.Options)
		if u.refusal = unreadable; unreadable != nil {
			return u, ctx.Err()
		}
		q = build.Request{Source: tree, Timeout: buildLimit}
		if u.Unit, err = reader.Parse(ctx, q); err != nil {
			return nil, err
		}
		if best == nil || len(u.Errors) < len(best.Errors) {
			best = u
		}
		if len(best.Errors) == 0 && len(best.Kernels) > 0 {
			return best, nil
		} else if len(best.Errors) == 0 || best.TooLarge {
			break
		}
	}
	text, err := textOf(m, q)
	best.refusal, best.switches = refusal(best.Unit, text), kernelSwitches(text)
	return best, err
}

// textOf returns the sources and headers of a request, one after another.
func textOf(m *compiler.Machine, q build.Request) (string, error) {
	var text []byte
	err := q.InFolder(m.Supervisor, func(dir string) error {
		return filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			content, err := os.ReadFile(path)
			text = append(append(text, content...), '\n')
			return err
		})
	})
	return string(text), err
}
