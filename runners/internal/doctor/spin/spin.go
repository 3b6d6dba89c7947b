// Package spin is a kernel for the noise test. An argument sets how long it runs, and does not change its output.
package spin

import (
	"embed"
	"encoding/binary"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/source"
)

//go:embed spin.cl spin.cu
var files embed.FS

var uintType, _ = spec.ParseType("uint")

// Source returns the kernel.
func Source(language *spec.Language) (*source.Tree, error) {
	return source.Own(files, "spin", language, nil)
}

// Data returns the output buffer for that many work-items, with its right answer.
func Data(items int) []spec.Data {
	var want []byte
	for i := range items {
		want = binary.LittleEndian.AppendUint32(want, uint32(i))
	}
	return []spec.Data{{Name: "out", Type: uintType, Count: items, Access: spec.Out, Want: want}}
}

// Case returns a launch in which each work-item loops turns times. items must be a multiple of 64.
func Case(items, turns int) *spec.Case {
	scalar := func(n int) spec.Arg {
		return spec.Arg{Kind: spec.ScalarArg, Type: uintType, Value: binary.LittleEndian.AppendUint32(nil, uint32(n))}
	}
	return &spec.Case{
		Kernel: &spec.Kernel{Name: "spin", Timeout: spec.Timeout{Build: 2 * time.Minute, Launch: 30 * time.Second}},
		Steps: []spec.Step{{Entry: "spin", Global: []int{items}, Local: []int{64},
			Args: []spec.Arg{{Kind: spec.BufferArg}, scalar(turns), scalar(0)}}},
	}
}
