package amdgpu

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/spec"
)

var operations = map[spec.Operation]string{
	spec.PreciseDivide: `v_div_fixup_f32`,
	spec.RoughDivide:   `v_rcp_f32`,
	spec.DivideFixup:   `v_div_fixup_f32`,
	spec.AnyRoot:       `v_(sqrt|rsq)_`,
	spec.Call:          `s_swappc|s_call`,
	spec.Branch:        `s_c?branch`,
	spec.Select:        `v_cndmask`,
	spec.Rotate:        `v_alignbit`,
	spec.Barrier:       `s_barrier$|s_barrier_wait`,
	spec.SingleMath:    `v_(pk_|dual_)?(add|sub|mul|fma|mad|mac)[a-z]*_f32`,
	spec.DoubleMath:    `v_\w*_f64`,
	spec.IntegerMath:   `v_(add|sub|mul|mad|and|or|xor|lsh|ashr|bf)\w*_[biu]\d`,
	spec.GlobalLoad:    `(global|flat)_load_`,
	spec.LocalLoad:     `ds_(read|load)`,
	spec.HardwareMath:  `v_(exp|log|sin|cos)_f32`,
	spec.IntegerDivide: `v_rcp_iflag`,
	spec.GenericAccess: `flat_(load|store)`,
	spec.WideInteger:   `v_\w*_[biu]64`,
}

// width matches the end of a mnemonic that gives a number of words or of bits.
var width = regexp.MustCompile(`(?:(dword)(?:x(\d+))?|_[bsuif](\d+)(?:_d16\w*)?)$`)

func loadBytes(mnemonic string) int {
	m := width.FindStringSubmatch(mnemonic)
	switch {
	case m == nil && strings.Contains(mnemonic, "byte"):
		return 1
	case m == nil:
		return 2 // a short
	}
	n, _ := strconv.Atoi(m[2] + m[3]) // a single dword has no number
	switch {
	case m[1] != "":
		return 4 * max(n, 1)
	case strings.HasPrefix(mnemonic, "ds_read2") || strings.Contains(mnemonic, "_2addr"):
		return 2 * n / 8
	}
	return n / 8
}
