package scaffold

import (
	"context"
	"errors"
	"fmt"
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
	table Table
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
	units, err := s.parseAll(ctx, reader)
	if err != nil {
		return "", nil, err
	}
	var all, names []string
	runnable := false
	for _, u := range units {
		if len(u.Errors) > 0 {
			notes = append(notes, "clang reports an error, which may be for a vendor's extension: "+u.Errors[0])
		}
		for _, k := range u.Kernels {
			if all = append(all, k.Name); !s.selects(k.Name) {
				continue
			}
			u.table.Name = k.Name
			for n := 2; slices.Contains(names, u.table.Name); n++ {
				u.table.Name = fmt.Sprintf("%s_%d", k.Name, n)
			}
			table, reason := u.table.Write(u.Unit, &k)
			text, names, runnable = text+table, append(names, u.table.Name), runnable || reason == ""
			if reason != "" {
				notes = append(notes, fmt.Sprintf("%s is left out: %s", k.Name, reason))
			}
		}
	}
	switch files := strings.Join(s.Sources, ", "); {
	case len(all) == 0:
		return "", nil, fmt.Errorf("%s has no __kernel function; if a macro selects one, pass -D NAME", files)
	case len(names) == 0:
		return "", nil, fmt.Errorf("--kernel %q matches no kernel; %s has %s",
			strings.Join(s.Kernels, ","), files, strings.Join(all, ", "))
	case !runnable:
		return "", nil, fmt.Errorf("no kernel of %s can be put in a suite:\n  %s", files, strings.Join(notes, "\n  "))
	}
	return Header + text + Footer, notes, nil
}

func (s Request) selects(name string) bool {
	return len(s.Kernels) == 0 || slices.ContainsFunc(s.Kernels, func(pattern string) bool {
		ok, _ := path.Match(pattern, name) // a bad pattern matches nothing
		return ok
	})
}

// parseAll takes each source on its own if all can stand alone, and else all as one unit.
func (s Request) parseAll(ctx context.Context, reader *signature.Reader) ([]parsed, error) {
	var units []parsed
	alone := true
	for _, file := range s.Sources {
		if language := spec.LanguageOf(file); !language.IsSource {
			return nil, fmt.Errorf("%s is %s, and init reads only OpenCL C; write its table by hand",
				file, language.Name)
		}
		u, err := s.parse(ctx, reader, file)
		if err != nil {
			return nil, err
		}
		units, alone = append(units, u), alone && len(u.Errors) == 0 && len(u.Kernels) > 0
	}
	if !alone && len(units) > 1 {
		u, err := s.parse(ctx, reader, s.Sources...)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(u.Errors, func(e string) bool { return strings.Contains(e, "redefinition") }) {
			units = []parsed{u}
		}
	}
	for _, u := range units {
		if err := refusal(u.Unit); err != nil {
			return nil, err
		}
	}
	return units, nil
}

// parse reads files as the oldest OpenCL C in which they have the fewest errors.
func (s Request) parse(ctx context.Context, reader *signature.Reader, files ...string) (best parsed, err error) {
	dir, err := filepath.Abs(s.Dir)
	if err != nil {
		return best, err
	}
	relative := func(name string) string {
		name, _ = filepath.Abs(name)      // the working folder was found above
		name, _ = filepath.Rel(dir, name) // both are absolute
		return name
	}
	var table Table
	for _, file := range files {
		table.Sources = append(table.Sources, relative(file))
	}
	for _, folder := range s.Includes {
		table.Options = append(table.Options, "-I"+relative(folder))
	}
	for _, macro := range s.Defines {
		table.Options = append(table.Options, "-D"+macro)
	}
	for _, version := range [][]string{nil, {"-cl-std=CL2.0"}, {"-cl-std=CL3.0"}} {
		u := parsed{table: table}
		u.table.Options = slices.Concat(version, table.Options)
		tree, err := source.Snapshot(nil, dir, table.Sources, u.table.Options)
		if err != nil {
			return best, err
		}
		if u.Unit, err = reader.Parse(ctx, build.Request{Source: tree, Timeout: 2 * time.Minute}); err != nil {
			return best, err
		}
		if best.Unit == nil || len(u.Errors) < len(best.Errors) {
			best = u
		}
		if len(best.Errors) == 0 || best.TooLarge {
			break
		}
	}
	return best, nil
}

var (
	undeclared = regexp.MustCompile(`(?:undeclared identifier|unknown type name) '(\w+)'`)
	// vendorsOwn matches the errors that a vendor's intrinsics and inline assembly cause on a generic target.
	vendorsOwn = regexp.MustCompile(`'(__|amd_|intel_|arm_)\w+'|\basm\b|unknown register`)
)

// refusal returns the error, if any, that would fail every build of a unit.
func refusal(u *signature.Unit) error {
	if u.TooLarge {
		return errors.New(u.Errors[0])
	}
	var missing, errs []string
	for _, message := range u.Errors {
		if !u.Broken && vendorsOwn.MatchString(message) {
			continue
		}
		errs = append(errs, message)
		if m := undeclared.FindStringSubmatch(message); m != nil && !slices.Contains(missing, m[1]) {
			missing = append(missing, m[1])
		}
	}
	switch {
	case len(errs) == 0:
		return nil
	case strings.Contains(errs[len(errs)-1], "file not found"):
		return fmt.Errorf("%s\n  Pass the header's folder with -I DIR", errs[len(errs)-1])
	case len(missing) > 0:
		return fmt.Errorf("%s\n  If the host program defines what is missing, pass -D %s=VALUE\n"+
			"  If another source file does, name that one first", errs[0], strings.Join(missing, "=VALUE -D "))
	}
	return fmt.Errorf("%s\n  Mend the source, or pass the macros that it needs with -D NAME=VALUE", errs[0])
}
