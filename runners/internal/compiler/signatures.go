package compiler

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/signature"
	"github.com/clgap/clgap/runners/internal/compiler/source"
)

// Signatures checks the cases of one run against what their kernels declare. It is
// safe for concurrent use.
type Signatures struct {
	reader   *signature.Reader // nil where no clang is installed
	frontEnd *Toolchain        // for CUDA and HIP; nil if the destination has neither
	dir      string
	// flags holds the flags of each compiler's first variant. varied says that some
	// compiler's flags can change a declaration; without that, flags is one empty list.
	flags  [][]string
	varied bool

	trees    memo[string, *source.Tree] // by the kernel's name and the flags
	checked  memo[reading, verdict]
	reported []string // the warnings that Check has returned
}

// A reading is a case with a digest of the files and options that decide its declarations.
type reading struct {
	kernelCase *spec.Case
	source     string
}

// A verdict is what a check finds, with the case whose steps have the work-group sizes that their kernels require.
type verdict struct {
	signature.Findings
	kernelCase *spec.Case
}

// Signatures reads sources as the destination and the compilers see them, with the
// newest clang. Relative paths in the options of kernels and compilers start at dir.
func (d *Destination) Signatures(
	ctx context.Context, dir string, compilers ...*spec.CompilerTable,
) (*Signatures, error) {
	reader, err := d.machine.SignatureReader(ctx, d.Target.FrontEnd)
	s := &Signatures{reader: reader, dir: dir}
	if err == nil && slices.ContainsFunc(d.Dialects(), func(in *Destination) bool { return in.Language.IsCPlusPlus }) {
		s.frontEnd, err = d.frontEnd(ctx, dir, compilers)
	}
	for _, c := range compilers {
		if kinds[c.Kind].prebuilt {
			continue
		}
		first, all := c.Flags, c.Flags
		for _, axis := range c.Sweep {
			first, all = slices.Concat(first, axis.Choices[0]), slices.Concat(all, slices.Concat(axis.Choices...))
		}
		s.flags, s.varied = append(s.flags, first), s.varied || slices.ContainsFunc(all, signature.Matters)
	}
	if !s.varied {
		s.flags = [][]string{nil}
	}
	return s, err
}

func hasSignatures(k *spec.Kernel) bool { return len(k.Sources) > 0 && k.Language().IsSource }

func (s *Signatures) sources(k *spec.Kernel, flags []string) (*source.Tree, error) {
	return s.trees.get(digest.Of(k.Name, flags), func() (*source.Tree, error) {
		return snapshot(k, s.dir, slices.Concat(k.Options, flags))
	})
}

func (s *Signatures) read(ctx context.Context, c *spec.Case, tree *source.Tree) (*signature.Program, error) {
	if s.frontEnd != nil && c.Kernel.Language().IsCPlusPlus {
		return s.frontEnd.Declarations(ctx, c, tree)
	}
	return s.reader.Read(ctx, build.Request{Source: tree, Defines: c.Defines, Timeout: c.Kernel.Timeout.Build})
}

// check checks a case against one snapshot of its sources.
func (s *Signatures) check(ctx context.Context, c *spec.Case, tree *source.Tree) (verdict, error) {
	key := reading{kernelCase: c}
	if s.varied {
		key.source = digest.Of(tree.FilesDigest(), tree.Sources, signature.Meaningful(tree.Options))
	}
	return s.checked.get(key, func() (verdict, error) {
		program, err := s.read(ctx, c, tree)
		if err != nil {
			return verdict{kernelCase: c}, err
		}
		if s.varied { // other flags may require another work-group size
			c = new(*c)
			c.Steps = slices.Clone(c.Steps)
		}
		return verdict{program.Check(c, s.varied || len(c.Kernel.Params) > 0), c}, nil
	})
}

// findings checks a case with each compiler's flags until it finds no mistake.
// If it finds one with all of them, it returns the first.
func (s *Signatures) findings(ctx context.Context, c *spec.Case) (first signature.Findings, _ error) {
	if s.reader == nil || !hasSignatures(c.Kernel) {
		return first, nil
	}
	for i, flags := range s.flags {
		tree, err := s.sources(c.Kernel, flags)
		if err != nil {
			return first, err
		}
		if v, err := s.check(ctx, c, tree); err != nil || !v.Mistake {
			return v.Findings, err
		} else if i == 0 {
			first = v.Findings
		}
	}
	return first, nil
}

// Prepare does the slow part of Check for one case, so that callers can spread it over the cores.
func (s *Signatures) Prepare(ctx context.Context, c *spec.Case) error {
	_, err := s.findings(ctx, c)
	return err
}

// Check returns an error if a case contradicts its kernels' signatures under every
// compiler, and else the warnings. It must not be called once variants are being built.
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

// checkVariant checks a variant with its own flags. It returns the variant with the work-group sizes
// that its kernels require, and what is found, less the warnings that Check has returned. s may be nil.
func (s *Signatures) checkVariant(ctx context.Context, v *Variant) (*Variant, signature.Findings, error) {
	c, tree := v.kernelCase, v.general
	if s == nil || s.reader == nil || !hasSignatures(c.Kernel) {
		return v, signature.Findings{}, nil
	}
	if !s.varied || len(tree.Sources) == 0 { // a prebuilt binary has no flags for the source
		var err error
		if tree, err = s.sources(c.Kernel, s.flags[0]); err != nil {
			return v, signature.Findings{}, err
		}
	}
	found, err := s.check(ctx, c, tree)
	found.Warnings = s.unreported(found.Warnings)
	sameLocal := func(a, b spec.Step) bool { return slices.Equal(a.Local, b.Local) }
	if !slices.EqualFunc(c.Steps, found.kernelCase.Steps, sameLocal) {
		v = new(*v)
		v.kernelCase = found.kernelCase
	}
	return v, found.Findings, err
}

// ErrUnparsed marks the error of Layouts for a case whose source clang cannot parse.
var ErrUnparsed = errors.New("clang cannot parse the source")

// Layouts returns the structs that a case's kernel names, as the first compiler lays them out.
func (s *Signatures) Layouts(ctx context.Context, c *spec.Case) (map[string]spec.Type, error) {
	k := c.Kernel
	subject := func(name string) string { return placeOfStruct(c, name) + ": cannot lay out struct " + name }
	switch {
	case !hasSignatures(k):
		return nil, fmt.Errorf("%s without a source; give its bytes as uchar", subject(k.Structs[0]))
	case s.reader == nil:
		return nil, fmt.Errorf("%s without clang; install it", subject(k.Structs[0]))
	}
	tree, err := s.sources(k, s.flags[0])
	if err != nil {
		return nil, err
	}
	program, err := s.read(ctx, c, tree)
	if err != nil {
		return nil, err
	}
	if program.TooLarge || program.Misnamed || program.Unread {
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
