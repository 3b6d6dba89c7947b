// Package configs loads suite files, whose format docs/suite-format.md describes.
package configs

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/clgap/clgap/configs/internal/suitefile"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
)

// A Suite is a loaded and checked suite file. Get it from Load or Embedded, and
// hand it to package suite. It never changes, and is safe for concurrent use.
type Suite struct {
	// Spec is the suite as plain data. Its type is internal, so its members may change.
	Spec *spec.Suite
}

// Case evaluates a kernel's table for a kind of device and one value of each of its params.
// It returns nil if a where clause rules that combination out. The cases of a kernel share
// their types, Fill.Data and Expect, which nobody may change.
func Case(k *spec.Kernel, device spec.DeviceKind, values []any) (*spec.Case, error) {
	return suitefile.Case(k, device, values)
}

// LayOut returns a kernel's template as it is with a layout for each of its structs.
func LayOut(k *spec.Kernel, layouts map[string]spec.Type) (*spec.Template, error) {
	return suitefile.LayOut(k, layouts)
}

// Load reads the suite file at path and the data files that it names. Kernel
// sources are read when the suite is run. An error in the file starts with path
// and the line. A file that has only compilers gets the kernels of the corpus. One that
// ends in .json is a tuning problem in the format T1.
func Load(path string) (*Suite, error) {
	if spec.IsKernelFile(path) && spec.LanguageOf(path).IsSource {
		return nil, fmt.Errorf("%s is a kernel, not a suite; `clgap init %[1]s` writes a suite for it", path)
	}
	if IsT1(path) {
		return loadT1(path)
	}
	if within := filepath.Join(path, "suite.toml"); limit.CheckFile(within, limit.SuiteFile) == nil {
		return nil, fmt.Errorf("%s is a folder; name the suite file in it, %s", path, within)
	}
	text, err := limit.ReadFile(path, limit.SuiteFile)
	if errors.Is(err, limit.ErrTooLarge) {
		return nil, fmt.Errorf("cannot read the suite file: %w; move long lists into data files, or split the suite",
			err)
	} else if err != nil {
		return nil, fmt.Errorf("cannot read the suite file: %w; %s", err, limit.Remedy(err, "name a TOML file"))
	}
	dir, err := filepath.Abs(filepath.Dir(path))
	if err != nil {
		return nil, fmt.Errorf("cannot find the folder of %s: %w", path, err)
	}
	suite, err := suitefile.Read(path, dir, text)
	if err != nil {
		return nil, err
	}
	if len(suite.Kernels) == 0 {
		embedded, err := Embedded()
		if err != nil {
			return nil, err
		}
		suite.Kernels = embedded.Spec.Kernels
	}
	return &Suite{Spec: suite}, nil
}

//go:embed corpus
var corpus embed.FS

// Embedded returns the suite that is built into clgap: every kernel of the
// corpus that is in OpenCL C, in name order, and the default compilers.
func Embedded() (*Suite, error) {
	kernels, err := readCorpus("corpus")
	if err != nil {
		return nil, err
	}
	return &Suite{Spec: &spec.Suite{Kernels: kernels, Compilers: suitefile.DefaultCompilers("corpus")}}, nil
}

func readCorpus(dir string) (kernels []*spec.Kernel, _ error) {
	files, err := fs.Glob(corpus, dir+"/*.toml")
	if err != nil {
		return nil, err
	}
	for _, file := range files {
		text, err := corpus.ReadFile(file)
		if err != nil {
			return nil, err
		}
		part, err := suitefile.Read(file, "", text)
		if err != nil {
			return nil, err
		}
		kernels = append(kernels, part.Kernels...)
	}
	slices.SortFunc(kernels, func(a, b *spec.Kernel) int { return cmp.Compare(a.Name, b.Name) })
	return kernels, nil
}
