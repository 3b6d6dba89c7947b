package inspect

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
	"github.com/clgap/clgap/runners/internal/environment"
	"github.com/clgap/clgap/runners/internal/target"
)

// File describes a binary and, given a target id or a device selector, predicts whether it loads there.
func File(ctx context.Context, path, targetID, selector string) (*Report, error) {
	data, err := binfmt.ReadFile(path)
	if err != nil {
		return nil, err
	}
	d, err := binfmt.Identify(data)
	if errors.Is(err, binfmt.ErrUnknown) {
		return nil, fmt.Errorf("%s: %w; `clgap inspect --help` lists the formats of binaries, "+
			"and OpenCL C and textual IR are not among them", path, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w; build or copy it again", path, err)
	}
	d.Path = path
	report := newReport(path, d)
	var loader binfmt.Loader
	switch {
	case targetID != "":
		_, loader, err = target.Named(strings.ToLower(targetID))
	case selector != "":
		loader, err = loaderOfDevice(ctx, selector)
	default:
		return &report, nil
	}
	if err != nil {
		return nil, err
	}
	v := d.CheckLoad(loader)
	load := &Load{On: loader.String(), Takes: loader.Takes(), Loads: Yes, Note: v.Note}
	if v.Refusal != nil {
		load.Loads, load.Reason, load.Remedy = No, v.Refusal.Reason, v.Refusal.Remedy
	} else if v.Doubt != "" {
		load.Loads, load.Reason = Maybe, v.Doubt
	}
	report.Load = load
	return &report, nil
}

func loaderOfDevice(ctx context.Context, selector string) (binfmt.Loader, error) {
	env, err := environment.Open(ctx, selector, nil)
	if err != nil {
		return binfmt.Loader{}, err
	}
	return env.Destinations[0].Loader, env.Close()
}

func newReport(name string, d *binfmt.Description) Report {
	r := Report{File: name, Bytes: d.Size, Format: string(d.Format), Description: d.Format.Words(), Version: d.Version,
		Target: d.Target, Producer: d.Producer, Detail: d.Detail, Undefined: d.Undefined, Kernels: []Kernel{}}
	for _, k := range d.Kernels {
		if d.HasResources {
			r.Kernels = append(r.Kernels, newKernel(k))
		} else {
			r.Kernels = append(r.Kernels, Kernel{Name: k.Name})
		}
	}
	for _, m := range d.Members {
		member := Report{File: m.ID, Bytes: m.Size, Format: "other", Description: "no device code", Kernels: []Kernel{}}
		if m.Content != nil {
			member = newReport(m.ID, m.Content)
		}
		r.Members = append(r.Members, member)
	}
	return r
}

func newKernel(k codeobject.Kernel) Kernel {
	kernel := Kernel{Name: k.Name, Resources: &Resources{
		VGPRs: k.VGPRs, AGPRs: k.AGPRs, SGPRs: k.SGPRs, Spills: k.VGPRSpills + k.SGPRSpills,
		ScratchBytes: k.ScratchBytes, DynamicStack: k.DynamicStack, LocalBytes: k.LocalBytes,
		KernargBytes: k.KernargBytes, WaveSize: k.WaveSize, MaxGroupSize: k.MaxGroupSize, RequiredSize: k.RequiredSize,
	}}
	for _, a := range k.Args {
		kernel.Args = append(kernel.Args, Arg{
			Name: a.Name, Type: a.TypeName, Kind: a.Kind, AddressSpace: a.AddressSpace, Offset: a.Offset, Size: a.Size})
	}
	return kernel
}
