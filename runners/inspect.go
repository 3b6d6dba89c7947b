package runners

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
	"github.com/clgap/clgap/runners/internal/inspect"
	"github.com/clgap/clgap/runners/internal/target"
)

// Inspect says what a file is. Given a target, or else a device's selector, it
// also says whether the file will load there. It loads nothing.
func Inspect(ctx context.Context, path, targetID, selector string) (*inspect.Report, error) {
	data, err := binfmt.ReadFile(path)
	if err != nil {
		return nil, err
	}
	d, err := binfmt.Identify(data)
	if errors.Is(err, binfmt.ErrUnknown) {
		return nil, fmt.Errorf("%s: %w; `clgap inspect --help` lists the formats of binaries, and OpenCL C and textual IR are not among them", path, err)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w; build or copy it again", path, err)
	}
	d.Path = path
	report := inspectionOf(path, d)
	var loader binfmt.Loader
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
	v := d.CheckLoad(loader)
	load := &inspect.Load{On: loader.String(), Takes: loader.Takes(), Loads: inspect.Yes, Note: v.Note}
	if v.Refusal != nil {
		load.Loads, load.Reason, load.Remedy = inspect.No, v.Refusal.Reason, v.Refusal.Remedy
	} else if v.Doubt != "" {
		load.Loads, load.Reason = inspect.Maybe, v.Doubt
	}
	report.Load = load
	return &report, nil
}

// loaderOfTarget takes the targets that `clgap build` does, since that is the usual remedy.
func loaderOfTarget(id string) (binfmt.Loader, error) {
	loader, err := binfmt.LoaderForTarget(id)
	if _, unknown := target.Named(id); err == nil && unknown != nil {
		err = fmt.Errorf("--target %q is no processor that clgap knows; write one such as sm_90, or ask the card with --device", id)
	}
	return loader, err
}

func loaderOfDevice(ctx context.Context, selector string) (_ binfmt.Loader, err error) {
	m, err := newMachine()
	if err != nil {
		return binfmt.Loader{}, err
	}
	defer func() { err = errors.Join(err, m.supervisor.Close()) }()
	info, err := m.choose(ctx, selector)
	if err != nil {
		return binfmt.Loader{}, err
	}
	return binfmt.LoaderFor(info), nil
}

func inspectionOf(name string, d *binfmt.Description) inspect.Report {
	r := inspect.Report{File: name, Bytes: d.Size, Format: string(d.Format), Description: d.Format.Words(), Version: d.Version,
		Target: d.Target, Producer: d.Producer, Detail: d.Detail, Undefined: d.Undefined, Kernels: []inspect.Kernel{}}
	for _, k := range d.Kernels {
		if d.HasResources {
			r.Kernels = append(r.Kernels, inspectedKernel(k))
		} else {
			r.Kernels = append(r.Kernels, inspect.Kernel{Name: k.Name})
		}
	}
	for _, m := range d.Members {
		member := inspect.Report{File: m.ID, Bytes: m.Size, Format: "other", Description: "no device code", Kernels: []inspect.Kernel{}}
		if m.Content != nil {
			member = inspectionOf(m.ID, m.Content)
		}
		r.Members = append(r.Members, member)
	}
	return r
}

func inspectedKernel(k codeobject.Kernel) inspect.Kernel {
	kernel := inspect.Kernel{Name: k.Name, Resources: &inspect.Resources{
		VGPRs: k.VGPRs, AGPRs: k.AGPRs, SGPRs: k.SGPRs, Spills: k.VGPRSpills + k.SGPRSpills,
		ScratchBytes: k.ScratchBytes, DynamicStack: k.DynamicStack, LocalBytes: k.LocalBytes, KernargBytes: k.KernargBytes,
		WaveSize: k.WaveSize, MaxGroupSize: k.MaxGroupSize, RequiredSize: k.RequiredSize,
	}}
	for _, a := range k.Args {
		kernel.Args = append(kernel.Args, inspect.Arg{
			Name: a.Name, Type: a.TypeName, Kind: a.Kind, AddressSpace: a.AddressSpace, Offset: a.Offset, Size: a.Size})
	}
	return kernel
}
