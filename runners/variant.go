package runners

import (
	"context"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/build"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// A Variant is a case as one compiler builds it with some flags. Building,
// checking and timing each fill in their part of its Record.
type Variant struct {
	Record result.Record
	// Files are what is worth keeping of the build, by name.
	Files map[string][]byte

	compiler   *Compiler
	kernelCase *spec.Case
	request    build.Request
	binary     device.Binary
}

// Build makes the variant's binary, or takes it from the cache. Different
// variants may build at the same time.
func (v *Variant) Build(ctx context.Context) error {
	out, err := v.compiler.builder.Build(ctx, v.request)
	v.Record.Status, v.Record.Detail = result.OK, ""
	v.Record.Build = result.Build{Commands: out.Commands, Log: out.Log}
	if err != nil {
		return v.blame(err)
	}
	v.binary = out.Binary
	v.Files = map[string][]byte{out.FileName: out.Binary.Bytes}
	v.Record.Build.SHA256 = digest.Bytes(out.Binary.Bytes)
	v.noteResources("")
	return nil
}

func (v *Variant) ok() bool { return v.Record.Status == result.OK }

// blame puts a fault into the record, and returns any other error.
func (v *Variant) blame(err error) error {
	f := device.AsFault(err)
	if f == nil {
		return err
	}
	v.Record.Status, v.Record.Detail = f.Status, f.Detail
	v.Record.Timing, v.Record.Comparison = nil, nil
	return nil
}

// noteResources records the most that any of the case's kernels takes.
func (v *Variant) noteResources(loadLog string) {
	var most *result.Resources
	for _, step := range v.kernelCase.Steps {
		r := v.compiler.device.target.Resources(v.binary.Bytes, loadLog, step.Entry)
		if r != nil && (most == nil || r.Spills > most.Spills || r.Spills == most.Spills && r.Registers > most.Registers) {
			most = r
		}
	}
	v.Record.Build.Resources = most
}

// identity is equal for variants of one case that the device cannot tell apart.
func (v *Variant) identity() string {
	return digest.Of(v.Record.Build.SHA256, v.binary.IL, v.binary.Options)
}
