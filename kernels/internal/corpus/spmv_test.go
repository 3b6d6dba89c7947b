package corpus

import (
	"slices"
	"testing"
)

func TestSpmvWithAnEmptyRow(t *testing.T) {
	r := newTrial("spmv").out("y", "float", 3).in("x", "float", []float32{1, 10, 100}).
		in("starts", "uint", []uint32{0, 2, 2, 3}).in("columns", "uint", []uint32{0, 2, 1}).
		in("values", "float", []float32{2, 3, 4})
	v := &view{c: &r.c, data: r.data, answers: map[string][]byte{}}
	spmv(v)
	wantNear(t, output[float32](v, "y"), 0, 302, 0, 40)
}

func TestSpmvPatternIsValidAndIrregular(t *testing.T) {
	const rows, block, mean = 512, 16, 12
	for seed := range uint64(8) {
		starts, columns := make([]uint32, rows+1), make([]uint32, rows*mean)
		r := newTrial("spmv").size("block", block).size("band", 256).
			in("starts", "uint", starts).in("columns", "uint", columns)
		v := &view{c: &r.c, data: r.data, seed: seed}
		spmvPattern(v)
		starts, columns = input[uint32](v, "starts"), input[uint32](v, "columns")
		if starts[0] != 0 || starts[rows] != rows*mean || !slices.IsSorted(starts) || slices.Max(columns) >= rows {
			t.Fatalf("seed %d: rows start at %v, and the last column is %d", seed, starts, slices.Max(columns))
		}
		lengths := make([]int, rows)
		for row := range rows {
			entries := columns[starts[row]:starts[row+1]]
			lengths[row] = len(entries)
			if !slices.IsSorted(entries) || len(slices.Compact(slices.Clone(entries))) != len(entries) {
				t.Errorf("seed %d: row %d has the columns %v", seed, row, entries)
			}
		}
		if least, most := slices.Min(lengths), slices.Max(lengths); least != 0 || most < 3*mean || most > block*mean {
			t.Errorf("seed %d: rows hold from %d to %d entries", seed, least, most)
		}
	}
}
