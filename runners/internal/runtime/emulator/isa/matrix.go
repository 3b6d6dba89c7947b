package isa

import "github.com/clgap/clgap/internal/spec"

// A matrixShape is that of a product of side×depth by depth×side, with the type of its factors.
type matrixShape struct {
	side, depth int
	factor      spec.Scalar
}

// matrixShapes are the matrix instructions that compute one product in floats.
var matrixShapes = map[string]matrixShape{
	"v_mfma_f32_16x16x16_f16": {16, 16, spec.Half}, "v_mfma_f32_32x32x8_f16": {32, 8, spec.Half},
	"v_mfma_f32_16x16x16_bf16": {16, 16, spec.BFloat}, "v_mfma_f32_32x32x8_bf16": {32, 8, spec.BFloat},
	"v_mfma_f32_16x16x4_f32": {16, 4, spec.Float}, "v_mfma_f32_32x32x2_f32": {32, 2, spec.Float},
}

// matrix decodes a matrix instruction, which takes all lanes whatever EXEC is. It rounds
// each sum once, where a card may round or cut it after every few products.
func (d *decoder) matrix(s matrixShape, dst int, codes [3]int) func(*Wave) {
	if d.field(8, 7) != 0 || d.field(61, 3) != 0 || min(codes[0], codes[1]) < firstVGPR {
		unsupported(" with a broadcast or a constant factor")
	}
	const toAGPR = firstAGPR - firstVGPR
	a, b := codes[0]-firstVGPR+toAGPR*d.field(59, 1), codes[1]-firstVGPR+toAGPR*d.field(60, 1)
	addend, bank := d.source(codes[2], f32), toAGPR*d.field(15, 1)
	groups, width := Lanes/s.side, 8*s.factor.Size()
	return func(w *Wave) {
		// A lane has some neighbouring elements of one row of A, and the same of one column of B.
		factor := func(first, line, k int) float64 {
			at := k % (s.depth / groups) * width
			return s.factor.Float(uint64(w.V[first+at/32][line+k/(s.depth/groups)*s.side]) >> (at % 32) & ones(width))
		}
		results := make([][Lanes]uint32, s.side/groups)
		for n := range s.side * s.side {
			row, column := n/s.side, n%s.side
			register, lane := row%4+row/(4*groups)*4, column+row/4%groups*s.side
			var sum float64
			if addend.code < firstVGPR {
				sum = f32.value(w.scalar(&addend))
			} else {
				sum = f32.value(uint64(w.V[addend.code-firstVGPR+bank+register][lane]))
			}
			for k := range s.depth {
				sum += factor(a, row, k) * factor(b, column, k)
			}
			results[register][lane] = uint32(f32.round(sum))
		}
		copy(w.V[dst+bank:], results)
	}
}
