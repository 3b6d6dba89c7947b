package compiler

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/signature"
	"github.com/clgap/clgap/runners/internal/compiler/source"
)

// Signatures checks the cases of one run against what their kernels declare. It is
// safe for concurrent use.
type Signatures struct {
	reader *signature.Reader // nil where no clang is installed
	dir    string

	trees    memo[string, *source.Tree] // by the kernel's name
	checked  memo[*spec.Case, signature.Findings]
	reported []string // the warnings that Check has returned
}

// Signatures reads sources as the destination sees them, with the newest clang.
// Relative paths in the kernels' options start at dir.
func (d *Destination) Signatures(ctx context.Context, dir string) (*Signatures, error) {
	reader, err := d.machine.SignatureReader(ctx, d.Target.FrontEnd)
	return &Signatures{reader: reader, dir: dir}, err
}

func hasSignatures(k *spec.Kernel) bool { return len(k.Sources) > 0 && k.Language().IsSource }

func (s *Signatures) read(ctx context.Context, c *spec.Case) (*signature.Program, error) {
	k := c.Kernel
	tree, err := s.trees.get(k.Name, func() (*source.Tree, error) { return snapshot(k, s.dir, k.Options) })
	if err != nil {
		return nil, err
	}
	return s.reader.Read(ctx, build.Request{Source: tree, Defines: c.Defines, Timeout: k.Timeout.Build})
}

func (s *Signatures) findings(ctx context.Context, c *spec.Case) (signature.Findings, error) {
	if s.reader == nil || !hasSignatures(c.Kernel) {
		return signature.Findings{}, nil
	}
	return s.checked.get(c, func() (signature.Findings, error) {
		program, err := s.read(ctx, c)
		if err != nil {
			return signature.Findings{}, err
		}
		return program.Check(c), nil
	})
}

// Prepare does the slow part of Check for one case, so that callers can spread it over the cores.
func (s *Signatures) Prepare(ctx context.Context, c *spec.Case) error {
	_, err := s.findings(ctx, c)
	return err
}

// Check returns an error if a case contradicts its kernels' signatures, and
// else the warnings. It must not be called once variants are being built.
func (s *Signatures) Check(ctx context.Context, c *spec.Case) ([]string, error) {
	v, err := s.findings(ctx, c)
	switch {
	case err != nil:
		return nil, err
	case v.Mistake:
		return nil, errors.New(v.Fault.Detail)
	case s.reader == nil && hasSignatures(c.Kernel):
		v.Warnings = []string{"no clang is installed, so the suite's arguments are not checked " +
			"against the kernels' signatures; install clang"}
	}
	fresh := s.unreported(v.Warnings)
	s.reported = append(s.reported, fresh...)
	return fresh, nil
}

func (s *Signatures) unreported(warnings []string) []string {
	return slices.DeleteFunc(slices.Clone(warnings), func(w string) bool { return slices.Contains(s.reported, w) })
}

// newFindings returns what is found in a case, less the warnings that Check has returned. s may be nil.
func (s *Signatures) newFindings(ctx context.Context, c *spec.Case) (signature.Findings, error) {
	if s == nil {
		return signature.Findings{}, nil
	}
	found, err := s.findings(ctx, c)
	found.Warnings = s.unreported(found.Warnings)
	return found, err
}

// ErrUnparsed marks the error of Layouts for a case whose source clang cannot parse.
var ErrUnparsed = errors.New("clang cannot parse the source")

// Layouts returns the structs that a case's kernel names, as the compiler lays them out.
func (s *Signatures) Layouts(ctx context.Context, c *spec.Case) (map[string]spec.Type, error) {
	k := c.Kernel
	subject := func(name string) string { return placeOfStruct(c, name) + ": cannot lay out struct " + name }
	switch {
	case !hasSignatures(k):
		return nil, fmt.Errorf("%s without an OpenCL C source; give its bytes as uchar", subject(k.Structs[0]))
	case s.reader == nil:
		return nil, fmt.Errorf("%s without clang; install it", subject(k.Structs[0]))
	}
	program, err := s.read(ctx, c)
	if err != nil {
		return nil, err
	}
	if program.TooLarge {
		return nil, fmt.Errorf("%s: %s", subject(k.Structs[0]), program.Errors[0])
	}
	if program.Broken {
		return nil, fmt.Errorf("%s: %w; mend it\n  %s", subject(k.Structs[0]), ErrUnparsed, program.Errors[0])
	}
	layouts := map[string]spec.Type{}
	for _, name := range k.Structs {
		found, ok := program.Structs[name]
		switch names := slices.Sorted(maps.Keys(program.Structs)); {
		case len(names) == 0:
			return nil, fmt.Errorf("%s: the source declares no struct; name a scalar or vector type", subject(name))
		case !ok:
			return nil, fmt.Errorf("%s: the source has no such tag or typedef; use one of %s",
				subject(name), strings.Join(names, ", "))
		case found.Obstacle != "":
			return nil, fmt.Errorf("%s: %s; give its %d bytes as plain data, such as uchar or uint",
				subject(name), found.Obstacle, found.Type.Size)
		}
		found.Type.Name = "struct " + name
		layouts[name] = found.Type
	}
	return layouts, nil
}

// placeOfStruct names the first argument of that type.
func placeOfStruct(c *spec.Case, name string) string {
	for _, step := range c.Steps {
		for i, arg := range step.Args {
			if arg.Type.Name == "struct "+name {
				return fmt.Sprintf("%s: kernel %q, argument %d (%s)", arg.Pos, c.Kernel.Name, i+1, arg.Name)
			}
		}
	}
	return fmt.Sprintf("%s: kernel %q", c.Kernel.Pos, c.Kernel.Name)
}
