package intercept

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/runners/internal/compiler"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/signature"
	"github.com/clgap/clgap/runners/internal/compiler/source"
)

// A Build is one way in which the program has built some source.
type Build struct {
	// Problem says why the source is not known. If it is set, the methods must not be called.
	Problem error
	Bundle  *source.Bundle
	// Tree returns the source as compilers get it.
	Tree func() (*source.Tree, error)

	recipe     recipe
	owner      *builds
	signatures sync.Map
}

// A recipe is what a build is made from. It is kept in the cache for each binary that a program takes.
type recipe struct {
	Units       []*source.Unit
	LinkOptions []string
}

// BuildTime is the deadline for a compiler to read a program's source.
const BuildTime = 10 * time.Minute

// Signatures returns what the source declares, as clang reads it with the front-end arguments of a target.
func (b *Build) Signatures(ctx context.Context, frontEnd []string) (*signature.Program, error) {
	read, _ := b.signatures.LoadOrStore(digest.Of(frontEnd), sync.OnceValues(func() (*signature.Program, error) {
		return b.readSignatures(ctx, frontEnd)
	}))
	return read.(func() (*signature.Program, error))()
}

func (b *Build) readSignatures(ctx context.Context, frontEnd []string) (*signature.Program, error) {
	tree, err := b.Tree()
	if err != nil {
		return nil, err
	}
	reader, err := b.owner.machine.SignatureReader(ctx, frontEnd)
	if reader == nil {
		return &signature.Program{Broken: true}, err
	}
	return reader.Read(ctx, build.Request{Source: tree, Timeout: BuildTime})
}

var (
	errNoSource = errors.New("the program gave the driver SPIR-V or a built-in kernel, and no source")
	errBinary   = errors.New("the program loaded a binary that clgap has not seen built; " +
		"empty the program's own cache of kernels, or switch it off, so that it builds from source once")
)

// builds numbers the distinct builds. Number 0 stands for one that the interposer has not seen.
type builds struct {
	machine *compiler.Machine
	mu      sync.Mutex
	numbers map[string]uint64
	all     []*Build
}

func newBuilds(m *compiler.Machine) *builds {
	return &builds{machine: m, numbers: map[string]uint64{}, all: []*Build{{Problem: errNoSource}}}
}

func (s *builds) get(number uint64) *Build {
	s.mu.Lock()
	defer s.mu.Unlock()
	if number >= uint64(len(s.all)) {
		number = 0
	}
	return s.all[number]
}

func (s *builds) add(key string, b *Build) uint64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.numbers[key] == 0 {
		s.numbers[key], s.all = uint64(len(s.all)), append(s.all, b)
	}
	return s.numbers[key]
}

// Under returns the build in the version of OpenCL C that an option names, unless the program has named one itself.
func (b *Build) Under(standard string) *Build {
	if standard == "" || standard == "-cl-std=CL1.2" || source.NamesStandard(b.Bundle.Options) {
		return b
	}
	r := b.recipe
	r.LinkOptions = append(slices.Clone(r.LinkOptions), standard)
	return b.owner.get(b.owner.addRecipe(r))
}

func (s *builds) addRecipe(r recipe) uint64 {
	b := &Build{recipe: r, owner: s}
	b.Bundle, b.Problem = source.NewBundle(r.Units, r.LinkOptions)
	b.Tree = sync.OnceValues(func() (*source.Tree, error) {
		dir, err := s.machine.Supervisor.TempDir()
		if err != nil {
			return nil, err
		}
		return b.Bundle.Snapshot(dir)
	})
	return s.add(digest.Of(b.Bundle), b)
}

const programSource = 0x1164

// compiled hears of a source that is about to be built or compiled.
func (s *builds) compiled(c *Conversation) uint64 {
	program, dir, options := c.number(), c.text(), c.text()
	programs := map[string]uint64{}
	for count := c.number(); count > 0 && c.err == nil; count-- {
		name := c.text()
		programs[name] = c.number()
	}
	headers := map[string][]byte{}
	for name, header := range programs {
		headers[name] = append([]byte{}, c.askText(getProgramInfo, header, programSource)...)
	}
	text := c.askText(getProgramInfo, program, programSource)
	if len(text) == 0 {
		return 0
	}
	return s.addRecipe(recipe{Units: []*source.Unit{source.Gather(text, dir, options, headers)}})
}

// linked hears of a program that has been linked from others.
func (s *builds) linked(c *Conversation) uint64 {
	r := recipe{LinkOptions: source.SplitOptions(c.text())}
	var unknown []uint64
	for count := c.number(); count > 0 && c.err == nil; count-- {
		number := c.number()
		input := s.get(number)
		if input.Problem != nil {
			unknown = append(unknown, number)
		}
		r.Units = append(r.Units, input.recipe.Units...)
		r.LinkOptions = append(r.LinkOptions, input.recipe.LinkOptions...)
	}
	if len(unknown) > 0 || len(r.Units) == 0 {
		return append(unknown, 0)[0]
	}
	return s.addRecipe(r)
}

func binaryKey(binary []byte) string { return digest.Of("recipe 1", digest.Bytes(binary)) }

// taken hears of a binary that the program has asked the driver for, perhaps to keep it for its next run.
func (s *builds) taken(c *Conversation) {
	if b, binary := s.get(c.number()), c.bytes(); b.Problem == nil && c.err == nil {
		s.machine.Cache().Put(binaryKey(binary), b.recipe)
	}
}

// loaded hears of a program that is made from one binary for each device. Its source is known if they all share it.
func (s *builds) loaded(c *Conversation) uint64 {
	var keys []string
	for count := c.number(); count > 0 && c.err == nil; count-- {
		keys = append(keys, binaryKey(c.bytes()))
	}
	var number uint64
	for i, key := range keys {
		var r recipe
		previous := number
		if s.machine.Cache().Get(key, &r) {
			number = s.addRecipe(r)
		}
		if r.Units == nil || i > 0 && number != previous {
			return s.add(digest.Of(keys), &Build{Problem: errBinary})
		}
	}
	return number
}
