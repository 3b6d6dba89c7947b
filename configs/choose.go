package configs

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/configs/internal/files"
	"github.com/clgap/clgap/configs/internal/words"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
)

// A Choice is what a command line says of the kernels and the compilers. The zero value chooses the embedded suite.
type Choice struct {
	// Paths has at most one suite file. With Files, it may also have a capture's folder
	// in place of that, or any number of kernels' files and of folders that hold them.
	Paths []string
	Files bool
	// Options are for each of those files. FileOptions are written as GLOB=OPTIONS, and are for the files that match.
	Options, FileOptions []string
	// Each combination of one of the Clangs with one of the Flags is a compiler.
	Clangs, Flags []string
	// Language is "cuda" or "hip" to build every kernel of those two languages as that. It
	// also chooses that part of the corpus. "opencl" and "" change nothing.
	Language string
}

// Load returns the suite that is chosen. One that has whole files can only be built, and not launched.
func (c Choice) Load() (*Suite, error) {
	var suites, paths []string
	for _, path := range c.Paths {
		switch {
		case c.Files && files.IsCapture(path):
			suites = append(suites, filepath.Join(path, spec.CaptureSuite))
		case c.Files && files.HasKernels(path):
			paths = append(paths, path)
		default:
			suites = append(suites, path)
		}
	}
	load := Embedded
	switch {
	case len(suites) > 1:
		return nil, fmt.Errorf("neither %s nor %s is a kernel's file or a folder of them, "+
			"and only one can be a suite or a capture", suites[0], suites[1])
	case len(paths) == 0 && len(c.Options)+len(c.FileOptions) > 0:
		return nil, errors.New("-D, -I and --file-options are for kernels' files; a suite has the key options for them")
	case len(suites) == 1:
		load = func() (*Suite, error) { return Load(suites[0]) }
	}
	s, err := load()
	if err == nil {
		err = c.takeCorpus(s.Spec)
	}
	if err == nil && len(paths) > 0 {
		err = c.takeFiles(s.Spec, paths)
	}
	if err == nil {
		c.takeLanguage(s.Spec)
	}
	if err == nil && len(c.Clangs)+len(c.Flags) > 0 {
		err = c.takeCompilers(s.Spec)
	}
	return s, err
}

// takeCorpus replaces the corpus's kernels in OpenCL C with those in the language that is chosen.
func (c Choice) takeCorpus(s *spec.Suite) (err error) {
	switch language := spec.LanguageNamed(c.Language); {
	case language == nil && c.Language != "":
		return fmt.Errorf("--language %q is unknown; %s", c.Language, wording.Remedy(c.Language, spec.LanguageKeys()))
	case language != nil && language.IsCPlusPlus && s.Kernels[0].Embedded:
		s.Kernels, err = readCorpus("corpus/cuda")
	}
	return err
}

func (c Choice) takeLanguage(s *spec.Suite) {
	for _, k := range s.Kernels {
		if language := spec.LanguageNamed(c.Language); language != nil && language.IsCPlusPlus &&
			k.Language().IsCPlusPlus {
			k.LanguageKey = c.Language
		}
	}
}

func (c Choice) takeFiles(s *spec.Suite, paths []string) (err error) {
	if !s.Kernels[0].Embedded {
		return fmt.Errorf("%s has kernels of its own; beside %s, name a suite that has only compilers",
			s.Path, paths[0])
	}
	s.Paths = paths
	if s.Kernels, err = files.Gather(paths, files.Absolute(c.Options), c.FileOptions); err != nil || s.Path != "" {
		return err
	}
	// The vendors' compilers for CUDA and HIP need no device.
	hasOthers := slices.ContainsFunc(s.Kernels, func(k *spec.Kernel) bool { return !k.Language().IsCPlusPlus })
	if hasOthers || len(c.Clangs)+len(c.Flags) > 0 {
		s.Compilers = []*spec.CompilerTable{s.LLVMTable()}
	}
	for _, table := range s.Compilers {
		table.Pos = spec.Pos{}
	}
	s.Dir, err = os.Getwd()
	return err
}

// takeCompilers replaces the suite's compilers. If only one is given, a baseline of another kind stays.
func (c Choice) takeCompilers(s *spec.Suite) error {
	var tables []*spec.CompilerTable
	taken := map[string]int{}
	for _, clang := range orEmpty(c.Clangs) {
		for _, flags := range orEmpty(c.Flags) {
			t, err := given(s, clang, flags)
			if err != nil {
				return err
			}
			if len(c.Clangs) > 1 {
				t.Name = clang
			}
			if len(c.Flags) > 1 {
				t.Name = wording.Join(" ", t.Name, flags)
			}
			if taken[t.Name]++; taken[t.Name] > 1 {
				t.Name += fmt.Sprint(" #", taken[t.Name])
			}
			tables = append(tables, t)
		}
	}
	if baseline := s.Compilers[0]; len(tables) == 1 && baseline.Kind != spec.LLVM {
		tables = slices.Insert(tables, 0, baseline)
	}
	s.Compilers = tables
	return nil
}

func orEmpty(values []string) []string { return append(slices.Clone(values), "")[:max(1, len(values))] }

// given returns the suite's first LLVM compiler with another clang, and with more flags.
func given(s *spec.Suite, clang, flags string) (*spec.CompilerTable, error) {
	more, err := words.Split(flags)
	if err != nil {
		return nil, fmt.Errorf("--flags %q: %w", flags, err)
	}
	t, isLevel := s.LLVMTable(), func(flag string) bool { return strings.HasPrefix(flag, "-O") }
	if slices.ContainsFunc(more, isLevel) {
		t.Flags = slices.DeleteFunc(slices.Clone(t.Flags), isLevel)
	}
	t.Pos, t.FromCommandLine = spec.Pos{}, true
	t.Clang, t.Flags = cmp.Or(clang, t.Clang), slices.Concat(t.Flags, files.Absolute(more))
	return t, nil
}
