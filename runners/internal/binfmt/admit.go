package binfmt

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// Admit is the check before a load. It gives a *device.Fault for a binary that
// is damaged, that l surely refuses, or that lacks one of the kernels. The
// description is nil for an unknown format, which only the driver can judge.
// path names the file in a remedy.
func Admit(data []byte, path string, l Loader, kernels []string) (*Description, error) {
	d, err := Identify(data)
	if errors.Is(err, ErrUnknown) {
		return nil, nil
	} else if err != nil {
		return nil, device.Faultf(result.LoadFailed, "%v", err)
	}
	d.Path = path
	if refusal := d.Refusal(l); refusal != nil {
		return d, device.Faultf(result.LoadFailed, "%v", refusal)
	}
	return d, d.Lacks(kernels)
}

// Lacks gives a *device.Fault if the file surely does not have all of the kernels.
func (d *Description) Lacks(kernels []string) error {
	has := d.KernelNames()
	for _, name := range kernels {
		if has != nil && !slices.Contains(has, name) {
			return device.NoSuchKernel(name, has)
		}
	}
	return nil
}

// WhyNotLoaded says what is known of a binary that Admit passed and the driver refused. d may be nil.
func (d *Description) WhyNotLoaded(l Loader) string {
	var lines []string
	if d == nil || len(d.Undefined) == 0 {
		lines = append(lines, fmt.Sprintf("The binary is %s, and this driver takes %s.", d.summary(), l.Takes()))
	}
	if d != nil && d.CheckLoad(l).Doubt != "" {
		lines = append(lines, "The likely cause: "+d.CheckLoad(l).Doubt+".")
	}
	return strings.Join(lines, "\n")
}

// summary says in a few words what the file is. d may be nil.
func (d *Description) summary() string {
	if d == nil {
		return "in a format that clgap does not know"
	}
	return strings.TrimSuffix(d.Format.Words()+" for "+d.Target, " for ")
}
