package plan

import (
	"fmt"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
)

// checkSize bounds the number of variants that the constraints leave, before any is listed.
func checkSize(kernels []*spec.Kernel, compilers []*spec.CompilerTable, kind spec.DeviceKind, targets int) error {
	var flagSets, total float64
	for _, c := range compilers {
		flagSets += float64(targets) * count(sweepChoices(c))
	}
	for _, k := range kernels {
		err := eachCombination(k, kind, func([]any) error {
			if total += flagSets; total > limit.Variants {
				return fmt.Errorf("%s: with kernel %q the suite has too many variants: a run takes at most %d; "+
					"sweep fewer params or flags, rule out more with where, or use `clgap search`",
					k.Pos, k.Name, limit.Variants)
			}
			return nil
		})
		if err != nil {
			return err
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
		needed, memory := limit.Apart(size*limit.Copies, b.memory)
		return fmt.Errorf("%s: kernel %q: its buffers take %v, a run holds them %d times, which is %s, "+
			"and this machine has %s of memory; give smaller counts, with sizes if only for this kind of device",
			k.Pos, k.Name, size, limit.Copies, needed, memory)
	}
	return nil
}
