package plan

import (
	"fmt"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
)

// checkSize bounds the number of variants, before any is listed.
func checkSize(kernels []*spec.Kernel, compilers []*spec.CompilerTable, targets int) error {
	var flagSets, total float64
	for _, c := range compilers {
		flagSets += float64(targets) * count(sweepChoices(c))
	}
	for _, k := range kernels {
		if total += flagSets * count(paramValues(k)); total > limit.Variants {
			return fmt.Errorf("%s: with kernel %q the suite has %.4g variants, and a run takes at most %d; "+
				"sweep fewer params or flags",
				k.Pos, k.Name, total, limit.Variants)
		}
	}
	return nil
}

// A budget bounds the cases of a plan as they are listed.
type budget struct {
	memory   limit.Bytes // 0 if nothing is launched
	launches int         // so far
}

func (b *budget) admit(c *spec.Case) error {
	k := c.Kernel
	if b.launches += len(c.Steps); b.launches > limit.AllLaunches {
		return fmt.Errorf("%s: with kernel %q the suite has over %d launches, which is the limit; "+
			"repeat less, or sweep fewer params",
			k.Pos, k.Name, limit.AllLaunches)
	}
	var size limit.Bytes
	for _, buffer := range c.Buffers {
		size += limit.Bytes(buffer.Size())
	}
	if b.memory > 0 && size*limit.Copies > b.memory {
		return fmt.Errorf("%s: kernel %q: its buffers take %v, a run holds them %d times, "+
			"and this machine has %v of memory; give smaller counts, with sizes if only for this kind of device",
			k.Pos, k.Name, size, limit.Copies, b.memory)
	}
	return nil
}
