package compiler

import (
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"sync"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/kernels"
	"github.com/clgap/clgap/runners/internal/compiler/source"
)

// sources returns a kernel's files as they are for a build with options. Each snapshot is taken once.
func (t *Toolchain) sources(k *spec.Kernel, options []string) (*source.Tree, error) {
	return t.trees.get(k.Name+"\x00"+strings.Join(options, "\x00"), func() (*source.Tree, error) {
		tree, err := snapshot(k, t.dir, options)
		if err != nil {
			return nil, err
		}
		if first, ok := t.firstTrees.LoadOrStore(k.Name, tree); ok {
			tree.Share(first.(*source.Tree))
		}
		return tree, nil
	})
}

func snapshot(k *spec.Kernel, dir string, options []string) (*source.Tree, error) {
	var corpus fs.FS
	if k.Embedded {
		corpus = kernels.Sources()
	}
	tree, err := source.Snapshot(corpus, dir, k.Sources, options)
	if err != nil {
		return nil, fmt.Errorf("%s: kernel %q: %w", k.Pos, k.Name, err)
	}
	if tree.ReadAs(k.Language()); k.Link {
		tree.Separate(len(k.Sources))
	}
	return tree, nil
}

// DigestSources implements runners.DigestSources.
func DigestSources(s *spec.Suite) (string, error) {
	var flags []string
	for _, c := range s.Compilers {
		flags = append(flags, c.Flags...)
		for _, axis := range c.Sweep {
			flags = append(flags, slices.Concat(axis.Choices...)...)
		}
	}
	var sums []string
	for _, k := range s.Kernels {
		if len(k.Sources) == 0 {
			continue
		}
		tree, err := snapshot(k, s.Dir, slices.Concat(k.Options, flags))
		if err != nil {
			return "", err
		}
		sums = append(sums, tree.Digest)
	}
	return digest.Of(sums), nil
}

// A memo computes each key's value once.
type memo[K comparable, V any] struct{ entries sync.Map }

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	entry, _ := m.entries.LoadOrStore(key, sync.OnceValues(compute))
	return entry.(func() (V, error))()
}
