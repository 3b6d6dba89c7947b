// Package canary is a small kernel with known answers. A toolchain that builds and links can still
// produce wrong code for a device, so clgap uses only toolchains whose canary gives those answers.
package canary

import (
	"embed"
	"encoding/binary"
	"fmt"
	"math"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/source"
)

//go:embed canary.cl canary.cu
var files embed.FS

// A Probe is one launch of the canary with its right answers.
type Probe struct {
	Case *spec.Case
	Data []spec.Data
}

// Source returns the kernel, to be built with options.
func Source(language *spec.Language, options []string) (*source.Tree, error) {
	return source.Own(files, "canary", language, options)
}

// Probes returns the launches to check: several work-groups with a global offset and,
// for a driver that splits launches, more groups than the hardware takes in one launch.
func Probes(language *spec.Language, splitsLaunches bool) []Probe {
	if language.IsCPlusPlus { // which has no offset, and takes its shared memory by size
		p := probe([2]int{48, 8}, [2]int{16, 4}, [2]int{})
		step := &p.Case.Steps[0]
		step.Args, step.Shared, step.Offset = step.Args[:3], 4*step.Args[3].Count, nil
		return []Probe{p}
	}
	probes := []Probe{probe([2]int{48, 8}, [2]int{16, 4}, [2]int{5, 3})}
	if splitsLaunches {
		probes = append(probes, probe([2]int{1, 140_000}, [2]int{1, 2}, [2]int{0, 7}))
	}
	return probes
}

func probe(global, local, offset [2]int) Probe {
	var ids, results, inputs []byte
	for row := range global[1] {
		for column := range global[0] {
			i := row*global[0] + column
			next := (row%local[1]*local[0] + column%local[0] + 1) % (local[0] * local[1])
			neighbour := (row-row%local[1]+next/local[0])*global[0] + column - column%local[0] + next%local[0]
			for _, field := range []int{
				column + offset[0], row + offset[1], column / local[0], row / local[1],
				global[0] / local[0], global[1] / local[1], 2 * []int{2, 3, 5, 7}[i%4], neighbour,
			} {
				ids = binary.LittleEndian.AppendUint32(ids, uint32(field))
			}
			x := 0.5 + float64(i%256)/64
			inputs = binary.LittleEndian.AppendUint32(inputs, math.Float32bits(float32(x)))
			y := math.Sqrt(x) + 1/math.Sqrt(x) + math.Exp(x) + math.Log(x)
			results = binary.LittleEndian.AppendUint32(results, math.Float32bits(float32(y)))
		}
	}
	items := global[0] * global[1]
	uintType, _ := spec.ParseType("uint")
	args := []spec.Arg{
		{Kind: spec.BufferArg, Buffer: 0}, {Kind: spec.BufferArg, Buffer: 1}, {Kind: spec.BufferArg, Buffer: 2},
		{Kind: spec.LocalArg, Type: uintType, Count: local[0] * local[1]},
	}
	floatType, _ := spec.ParseType("float")
	timeout := spec.Timeout{Build: 2 * time.Minute, Launch: 30 * time.Second}
	return Probe{
		Data: []spec.Data{
			{Name: "ids", Type: uintType, Count: len(ids) / 4, Access: spec.Out, Want: ids},
			{Name: "math", Type: floatType, Count: items, Access: spec.Out, Want: results,
				Check: spec.Tolerance{Rel: 1e-5}},
			{Name: "x", Type: floatType, Count: items, Access: spec.In, Initial: inputs},
		},
		Case: &spec.Case{
			Kernel:  &spec.Kernel{Name: "canary", Timeout: timeout},
			Defines: []string{fmt.Sprintf("-DITEMS=%d", items)},
			Steps:   []spec.Step{{Entry: "canary", Global: global[:], Local: local[:], Offset: offset[:], Args: args}},
		},
	}
}
