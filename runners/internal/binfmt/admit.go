package binfmt

import (
	"errors"
	"fmt"
	"strings"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/binfmt/symbol"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// Admit checks a binary before it is loaded. It returns a *device.Fault if the binary is damaged, is certain to be
// refused by l, or lacks one of the kernels. The description is nil for an unknown format, which only the driver can
// judge. path is the file name to use in suggested commands.
func Admit(data []byte, path string, l Loader, kernels []string) (*Description, error) {
	d, err := Identify(data)
	if errors.Is(err, ErrUnknown) {
		return nil, nil
	} else if err != nil {
		return nil, device.Faultf(result.LoadFailed, "%v", err)
	}
	d.Path = path
	if refusal := d.CheckLoad(l).Refusal; refusal != nil {
		return d, device.Faultf(result.LoadFailed, "%v", refusal)
	}
	return d, d.Lacks(kernels)
}

// Lacks returns a *device.Fault if the file lists its kernels and one of those given is not among them.
func (d *Description) Lacks(kernels []string) error {
	has := d.KernelNames()
	for _, name := range kernels {
		if has != nil && symbol.Find(has, name) < 0 {
			return device.NoSuchKernel(name, symbol.Listed(has))
		}
	}
	return nil
}

// WhyNotLoaded explains why the driver may have refused a binary that passed Admit. d is nil for an unknown format.
func (d *Description) WhyNotLoaded(l Loader) string {
	const mismatch = "The binary is %s, and this driver takes %s."
	if d == nil {
		return fmt.Sprintf(mismatch, "in a format that clgap does not know", l.Takes())
	}
	var lines []string
	if len(d.Undefined) == 0 {
		lines = append(lines, fmt.Sprintf(mismatch, wording.Join(" for ", d.Format.Words(), d.Target), l.Takes()))
	}
	if doubt := d.CheckLoad(l).Doubt; doubt != "" {
		lines = append(lines, "The likely cause: "+doubt+".")
	}
	return strings.Join(lines, "\n")
}
