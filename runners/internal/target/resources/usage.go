// Package resources finds what a built kernel takes from the hardware, without
// running it. A figure that the evidence does not give is left out.
package resources

import (
	"slices"
	"strings"

	"github.com/clgap/clgap/suite/result"
)

// Heavier reports whether a takes more than b: by spills, then registers, then
// instructions. Either may be nil, which takes the least.
func Heavier(a, b *result.Resources) bool { return slices.Compare(weight(a), weight(b)) > 0 }

func weight(r *result.Resources) (figures []int) {
	if r == nil {
		return nil
	}
	figures = make([]int, 3)
	if r.Spills != nil {
		figures[0] = *r.Spills
	}
	if r.Registers != nil {
		figures[1] = *r.Registers
	}
	if r.Instructions != nil {
		figures[2] = r.Instructions.Total
	}
	return figures
}

func newMix() *result.Instructions {
	return &result.Instructions{ByClass: map[result.InstructionClass]int{}, ByMnemonic: map[string]int{}}
}

func count(mix *result.Instructions, mnemonic string, class result.InstructionClass) {
	mix.Total++
	mix.ByClass[class]++
	mix.ByMnemonic[mnemonic]++
}

func hasPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(p string) bool { return strings.HasPrefix(s, p) })
}
