package nvptx

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/spec"
)

var operations = map[spec.Operation]string{
	spec.PreciseDivide: `(div|rcp)\.r[nzmp]\..*f32`,
	spec.RoughDivide:   `(div|rcp)\.(full|approx)\..*f32`,
	spec.PreciseRoot:   `sqrt\.r[nzmp]\..*f32`,
	spec.RoughRoot:     `r?sqrt\.approx\..*f32`,
	spec.AnyRoot:       `r?sqrt\.`,
	spec.Call:          `call\b`,
	spec.Branch:        `bra\b`,
	spec.Select:        `selp\.`,
	spec.Rotate:        `shf\.`,
	spec.Barrier:       `bar(rier)?\.`,
	spec.SingleMath:    `(add|sub|mul|fma|mad)\..*f32`,
	spec.DoubleMath:    `(add|sub|mul|fma|mad|div|rcp|r?sqrt)\..*f64`,
	spec.IntegerMath:   `(add|sub|mul|mad|and|or|xor|shl|shr)\..*[bsu](16|32|64)`,
	spec.GlobalLoad:    `ld\.global\.`,
	spec.ConstantLoad:  `ld\.const\.`,
	spec.LocalLoad:     `ld\.shared\.`,
	spec.HardwareMath:  `(ex2|lg2|sin|cos|tanh)\.approx`,
	spec.IntegerDivide: `(div|rem)\.[su]`,
	spec.GenericAccess: `(ld|st)\.(v\d\.)?[bsuf]\d`,
	spec.WideInteger:   `(add|sub|mul|mad|and|or|xor|not|neg|shl|shr|min|max|setp|selp)\..*[bsu]64`,
}

// width matches the lanes and the bits at the end of an opcode.
var width = regexp.MustCompile(`(?:\.v(\d))?\.[bsuf](\d+)$`)

func loadBytes(opcode string) int {
	if strings.HasPrefix(opcode, "LD") || strings.HasPrefix(opcode, "ULD") {
		return sassLoadBytes(opcode)
	}
	m := width.FindStringSubmatch(opcode)
	if m == nil {
		return 0
	}
	lanes, _ := strconv.Atoi(m[1]) // a scalar has no number
	bits, _ := strconv.Atoi(m[2])
	return max(lanes, 1) * bits / 8
}
