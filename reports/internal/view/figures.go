package view

import (
	"slices"
	"strconv"

	"github.com/clgap/clgap/suite/result"
)

// A Figure is one of the numbers among a row's resources.
type Figure struct {
	Name   string // in CSV and benchfmt, as in JSON
	header string // in a table; see Header
	// MoreIsBetter is false for resources that a kernel consumes, such as registers.
	MoreIsBetter bool

	get func(*result.Resources) *int
}

// The figures that the headline and the chart pick out.
var (
	Registers = Figure{"registers", "VGPRs", false, func(r *result.Resources) *int { return r.Registers }}
	Spills    = Figure{"spills", "spills", false, func(r *result.Resources) *int { return r.Spills }}
	Occupancy = Figure{"occupancy", "occupancy", true, func(r *result.Resources) *int { return r.Occupancy }}

	Instructions = Figure{"instructions", "all", false, func(r *result.Resources) *int {
		if r.Instructions == nil {
			return nil
		}
		return &r.Instructions.Total
	}}
)

var (
	accumulators = Figure{"accumulation_registers", "AGPRs", false,
		func(r *result.Resources) *int { return r.AccumulationRegisters }}
	scratch    = Figure{"scratch_bytes", "scratch", false, func(r *result.Resources) *int { return r.ScratchBytes }}
	scalars    = Figure{"scalar_registers", "SGPRs", false, func(r *result.Resources) *int { return r.ScalarRegisters }}
	localBytes = Figure{"local_bytes", "LDS", false, func(r *result.Resources) *int { return r.LocalBytes }}
	codeBytes  = Figure{"code_bytes", "code", false, func(r *result.Resources) *int { return r.CodeBytes }}

	hardwareFigures = []Figure{Registers, accumulators, scalars, Spills, scratch, localBytes, Occupancy, codeBytes}
	mixFigures      = []Figure{
		Instructions, ofClass(result.VectorALU, "vector"), ofClass(result.ScalarALU, "scalar"),
		ofClass(result.GlobalMemory, "global"), ofClass(result.ConstantMemory, "const"),
		ofClass(result.LocalMemory, "local"),
		ofClass(result.ScratchMemory, "scratch"), ofClass(result.ControlFlow, "branch"),
		ofClass(result.Waiting, "wait"),
	}
)

// Figures lists every figure, in the order of the tables.
func Figures() []Figure { return slices.Concat(hardwareFigures, mixFigures) }

// Header names the figure in a table of some rows. AMD's words are kept for its own hardware, which alone has SGPRs.
func (f Figure) Header(rows []*Row) string {
	lacksSGPRs := func(r *Row) bool { return Registers.Text(r) != absent && scalars.Text(r) == absent }
	plain, hasPlain := map[string]string{Registers.Name: "regs", localBytes.Name: "shared"}[f.Name]
	if hasPlain && slices.ContainsFunc(rows, lacksSGPRs) {
		return plain
	}
	return f.header
}

func ofClass(class result.InstructionClass, header string) Figure {
	return Figure{string(class), header, false, func(r *result.Resources) *int {
		if r.Instructions == nil {
			return nil
		}
		return new(r.Instructions.ByClass[class])
	}}
}

// Of returns a row's figure, if it is known. The row may be nil.
func (f Figure) Of(r *Row) (n int, known bool) {
	if r == nil || r.Build.Resources == nil || f.get(r.Build.Resources) == nil {
		return 0, false
	}
	return *f.get(r.Build.Resources), true
}

// Change returns a row's figure less its baseline's, if it is a compared row and both are known.
func (f Figure) Change(r *Row) (change int, known bool) {
	own, hasOwn := f.Of(r)
	base, hasBase := f.Of(r.Base)
	if !hasOwn || !hasBase || r.IsBaseline() {
		return 0, false
	}
	return own - base, true
}

// Text writes a row's figure, or a dash.
func (f Figure) Text(r *Row) string {
	n, known := f.Of(r)
	switch {
	case !known:
		return absent
	case f.Name == scratch.Name && r.Build.Resources.DynamicStack:
		return "≥" + strconv.Itoa(n)
	}
	return strconv.Itoa(n)
}

// pair writes the baseline's figure and then the row's, as in "32→40".
func (f Figure) pair(r *Row) string {
	switch base, own := f.Text(r.Base), f.Text(r); {
	case base == absent && own == absent:
		return ""
	case r.IsBaseline():
		return own
	default:
		return base + "→" + own
	}
}

// Difference is like pair, but writes equal figures once, so that the others stand out.
func (f Figure) Difference(r *Row) string {
	if own := f.Text(r); own != absent && own == f.Text(r.Base) {
		return own
	}
	return f.pair(r)
}
