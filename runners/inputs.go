package runners

import (
	"slices"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
)

// DigestSources returns a name that changes with every source of a suite, and
// with every header that one of its variants might include. It needs no compiler.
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
