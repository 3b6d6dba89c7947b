package runners

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/clgap/clgap/internal/inspection"
	"github.com/clgap/clgap/internal/runners/binaries"
	"github.com/clgap/clgap/internal/runners/codeobject"
	"github.com/clgap/clgap/internal/runners/target"
)

// Inspect says what a file is. Given a target, or else a device's selector, it
// also says whether the file will load there. It loads nothing.
func Inspect(ctx context.Context, path, targetID, selector string) (*inspection.Report, error) {
	data, err := binaries.ReadFile(path)
	if err != nil {
		return nil, err
	}
	d, err := binaries.Identify(data)
	if errors.Is(err, binaries.ErrUnknown) {
		return nil, fmt.Errorf("%s: %w; `clgap inspect --help` lists the formats of binaries, and OpenCL C and textual IR are not among them", path, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w; build or copy it again", path, err)
	}
	d.Path = path
	report := inspectionOf(path, d)
	var loader binaries.Loader
	switch {
	case targetID != "":
		loader, err = loaderOfTarget(strings.ToLower(targetID))
	case selector != "":
		loader, err = loaderOfDevice(ctx, selector)
	default:
		return &report, nil
	}
	if err != nil {
		return nil, err
	}
	v := d.Verdict(loader)
	load := &inspection.Load{On: loader.String(), Takes: loader.Takes(), Loads: inspection.Yes, Note: v.Note}
	if v.Refusal != nil {
		load.Loads, load.Reason, load.Remedy = inspection.No, v.Refusal.Reason, v.Refusal.Remedy
	} else if v.Doubt != "" {
		load.Loads, load.Reason = inspection.Maybe, v.Doubt
	}
	report.Load = load
	return &report, nil
}

// loaderOfTarget takes the targets that `clgap build` does, since that is the usual remedy.
func loaderOfTarget(id string) (binaries.Loader, error) {
	loader, err := binaries.LoaderForTarget(id)
	if _, unknown := target.Named(id); err == nil && unknown != nil {
		err = fmt.Errorf("--target %q is no processor that clgap knows; write one such as sm_90, or ask the card with --device", id)
	}
	return loader, err
}

func loaderOfDevice(ctx context.Context, selector string) (_ binaries.Loader, err error) {
	m, err := newMachine()
	if err != nil {
		return binaries.Loader{}, err
	}
	defer func() { err = errors.Join(err, m.keeper.Close()) }()
	info, err := m.choose(ctx, selector)
	if err != nil {
		return binaries.Loader{}, err
	}
	return binaries.LoaderFor(info), nil
}

func inspectionOf(name string, d *binaries.Description) inspection.Report {
	r := inspection.Report{File: name, Bytes: d.Size, Format: string(d.Format), Description: d.Format.Words(), Version: d.Version,
		Target: d.Target, Producer: d.Producer, Detail: d.Detail, Undefined: d.Undefined, Kernels: []inspection.Kernel{}}
	for _, k := range d.Kernels {
		if d.HasResources {
			r.Kernels = append(r.Kernels, inspectedKernel(k))
		} else {
			r.Kernels = append(r.Kernels, inspection.Kernel{Name: k.Name})
		}
	}
	for _, m := range d.Members {
		member := inspection.Report{File: m.ID, Bytes: m.Size, Format: "other", Description: "no device code", Kernels: []inspection.Kernel{}}
		if m.Content != nil {
			member = inspectionOf(m.ID, m.Content)
		}
		r.Members = append(r.Members, member)
	}
	return r
}

func inspectedKernel(k codeobject.Kernel) inspection.Kernel {
	kernel := inspection.Kernel{Name: k.Name, Resources: &inspection.Resources{
		VGPRs: k.VGPRs, AGPRs: k.AGPRs, SGPRs: k.SGPRs, Spills: k.VGPRSpills + k.SGPRSpills,
		ScratchBytes: k.ScratchBytes, DynamicStack: k.DynamicStack, LocalBytes: k.LocalBytes, KernargBytes: k.KernargBytes,
		WaveSize: k.WaveSize, MaxGroupSize: k.MaxGroupSize, RequiredSize: k.RequiredSize,
	}}
	for _, a := range k.Args {
		kernel.Args = append(kernel.Args, inspection.Arg{
			Name: a.Name, Type: a.TypeName, Kind: a.Kind, AddressSpace: a.AddressSpace, Offset: a.Offset, Size: a.Size})
	}
	return kernel
}
