// Package compiler turns a variant into an artifact. A Destination is the device or target
// that is built for, a Toolchain is a compiler that works for it, and Variant.Build makes
// the binary. Each kind of compiler registers itself from a file named kind_NAME.go.
package compiler

import (
	"cmp"
	"context"
	"slices"

	"github.com/clgap/clgap/runners/internal/cache"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/compiler/signature"
	"github.com/clgap/clgap/runners/internal/proc"
)

// A Machine is what all the builds of one command share.
type Machine struct {
	Supervisor *proc.Supervisor
	cache      cache.Cache
	clangs     []*llvm.Clang // nil until they are needed
	named      []*llvm.Clang // by compiler tables
	fresh      bool          // nothing comes from an earlier run's cache
}

// NewMachine returns a machine that has started no tool yet.
func NewMachine() (*Machine, error) {
	supervisor, err := proc.NewSupervisor()
	if err != nil {
		return nil, err
	}
	return &Machine{Supervisor: supervisor, cache: cache.Open(supervisor.Scratch())}, nil
}

// ForgetCache makes the machine build everything again, and keep nothing for later runs. Call it before any build.
func (m *Machine) ForgetCache() { m.cache, m.fresh = m.cacheFor(true), true }

// Cache returns where results are kept between runs.
func (m *Machine) Cache() cache.Cache { return m.cache }

// cacheFor returns the cache for some tools. That of volatile ones ends with the run.
func (m *Machine) cacheFor(volatile bool) cache.Cache {
	if volatile {
		return cache.In(m.Supervisor.Scratch())
	}
	return m.cache
}

// Close ends every process that is left.
func (m *Machine) Close() error { return m.Supervisor.Close() }

// Clangs returns the installed clangs: upstream's, newest first, and then AMD's.
func (m *Machine) Clangs(ctx context.Context) (_ []*llvm.Clang, err error) {
	if m.clangs == nil {
		m.clangs, err = llvm.Find(ctx, m.Supervisor, m.cache)
	}
	return m.clangs, err
}

// Disassemble returns llvm-objdump's listing of a binary, or "" if no installed one can read it.
func (m *Machine) Disassemble(ctx context.Context, binary []byte) (string, error) {
	clangs := slices.Concat(m.clangs, m.named)
	slices.SortStableFunc(clangs, func(a, b *llvm.Clang) int { return cmp.Compare(b.Major, a.Major) })
	return llvm.Disassemble(ctx, m.Supervisor, m.cache, clangs, binary)
}

// SignatureReader returns a reader that parses with the newest clang and the
// front-end arguments of a target. It returns nil if no clang is installed.
func (m *Machine) SignatureReader(ctx context.Context, frontEnd []string) (*signature.Reader, error) {
	clangs, err := m.Clangs(ctx)
	if len(clangs) == 0 {
		return nil, err
	}
	return &signature.Reader{Supervisor: m.Supervisor, Cache: m.cache, Clang: clangs[0], FrontEnd: frontEnd}, nil
}
