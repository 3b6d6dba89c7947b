package fill

import (
	"cmp"
	"fmt"
	"maps"
	"math/big"
	"slices"

	"github.com/clgap/clgap/internal/formula"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/kernels/internal/parallel"
)

// A position gives a fill's formula its values at one index.
type position struct {
	vars  map[string]any
	index int64
}

func (p *position) Lookup(name string) (any, error) {
	if name == spec.IndexName {
		return p.index, nil
	}
	return p.vars[name], nil
}

// indexed returns the content of a buffer whose fill is a formula of the index.
func indexed(b *spec.Buffer) ([]byte, error) {
	f, err := formula.Compile(b.Fill.Formula, append(slices.Collect(maps.Keys(b.Fill.Vars)), spec.IndexName))
	if err != nil {
		return nil, err
	}
	content, count := make([]byte, b.Size()), b.Count*len(b.Type.Components)
	failures := make([]error, (count+chunkLen-1)/chunkLen)
	parallel.For(len(failures), func(chunk int) {
		at, integer := &position{vars: b.Fill.Vars}, new(big.Int)
		for i := chunk * chunkLen; i < min(count, (chunk+1)*chunkLen); i++ {
			at.index = int64(i)
			scalar, offset := b.Type.At(i)
			value, err := f.Eval(at)
			var bits uint64
			switch v := value.(type) {
			case int64:
				bits, err = scalar.Bits(spec.Number{Int: integer.SetInt64(v), Float: float64(v)})
			case float64:
				bits, err = scalar.Bits(spec.Number{Float: v})
			default:
				err = cmp.Or(err, fmt.Errorf("%s is no number; write CONDITION ? 1 : 0", formula.Format(value)))
			}
			if err != nil {
				failures[chunk] = fmt.Errorf("fill %q at i=%d: %w", b.Fill.Formula, i, err)
				return
			}
			scalar.Store(content[offset:], bits)
		}
	})
	return content, cmp.Or(failures...)
}
