// Package doctor implements `clgap doctor`: it finds what works on a machine, and measures a device's noise.
package doctor

import (
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// A Report lists the devices and what works on each.
type Report struct {
	Devices []DeviceReport `json:"devices"`
	Clangs  []Clang        `json:"clangs"`
	// Checkers are the values of --device that check kernels and never time them.
	Checkers []string `json:"checkers"`
	Problems []string `json:"problems,omitempty"` // of drivers that gave no device, and of --device
	Missing  []Part   `json:"missing,omitempty"`
}

// A Clang is an installed compiler.
type Clang struct {
	Version string `json:"version"`
	Path    string `json:"path"`
}

// A DeviceReport is one device with the outcome of the canary under each compiler.
type DeviceReport struct {
	result.Device
	Selector string  `json:"selector"` // its value for --device
	Default  bool    `json:"default"`
	Library  string  `json:"library"` // the driver's
	Origin   string  `json:"origin"`  // how the driver was found
	Family   string  `json:"family"`  // the line of drivers, such as "ROCm"
	Takes    string  `json:"takes"`   // the binary formats that it loads
	Vendor   Trial   `json:"vendor"`
	LLVM     []Trial `json:"llvm"`             // the first that works is the default
	Remedy   string  `json:"remedy,omitempty"` // where none works
}

// A Trial is the result of testing one toolchain with the canary.
type Trial struct {
	Toolchain string   `json:"toolchain"`
	Libraries []string `json:"libraries,omitempty"` // where its builtins are installed
	Works     bool     `json:"works"`
	Detail    string   `json:"detail,omitempty"`
}

// Usable reports whether some device has both a vendor compiler and an LLVM that work.
func (r *Report) Usable() bool {
	return slices.ContainsFunc(r.Devices, func(d DeviceReport) bool { return d.Vendor.Works && d.Remedy == "" })
}

func (r *Report) String() string {
	var b strings.Builder
	for _, d := range r.Devices {
		d.write(&b)
	}
	b.WriteString("Installed clangs\n")
	for _, c := range r.Clangs {
		fmt.Fprintf(&b, "  %-10s %s\n", c.Version, c.Path)
	}
	if len(r.Clangs) == 0 {
		b.WriteString("  none\n")
	}
	fmt.Fprintf(&b, "\nDevices that check and never time (try one with --device)\n  %s\n",
		strings.Join(r.Checkers, ", "))
	if len(r.Missing) > 0 {
		b.WriteString("\nNot installed (each command adds one part, from clgap's checkout)\n")
	}
	for _, p := range r.Missing {
		fmt.Fprintf(&b, "  %-24s # %s\n", p.Command, p.What)
	}
	if len(r.Problems) > 0 {
		fmt.Fprintf(&b, "\nProblems\n  %s\n", strings.Join(r.Problems, "\n  "))
	}
	return b.String()
}

func (d *DeviceReport) write(b *strings.Builder) {
	note := ""
	if d.Default {
		note = ", the default"
	}
	fmt.Fprintf(b, "Device %s: %s (%s%s)\n", d.Selector, d.Name, d.Kind, note)
	if d.Model() != d.Name || d.PCI != "" {
		fmt.Fprintf(b, "  card     %s\n", wording.Join(" at ", d.Model(), d.PCI))
	}
	fmt.Fprintf(b, "  driver   %s %s\n", d.Platform, d.Driver)
	if d.Library != "" {
		fmt.Fprintf(b, "           %s, %s\n", d.Library, d.Origin)
	}
	fmt.Fprintf(b, "  family   %s, which takes %s\n", d.Family, d.Takes)
	if d.Target != "" {
		fmt.Fprintf(b, "  target   %s\n", d.Target)
	}
	d.Vendor.write(b, "vendor", "")
	label, chosen := "llvm", slices.IndexFunc(d.LLVM, func(t Trial) bool { return t.Works })
	for i, t := range d.LLVM {
		note = ""
		if i == chosen {
			note = " (the default)"
		}
		t.write(b, label, note)
		label = ""
	}
	if d.Remedy != "" {
		fmt.Fprintf(b, "  No LLVM toolchain works here. %s\n", d.Remedy)
	}
	b.WriteString("\n")
}

func (t *Trial) write(b *strings.Builder, label, note string) {
	verdict, more := "works", t.Libraries
	if !t.Works {
		verdict, more = "fails", append(slices.Clone(more), t.Detail)
	}
	fmt.Fprintf(b, "  %-8s %s  %s%s\n", label, verdict, t.Toolchain, note)
	for _, line := range more {
		fmt.Fprintf(b, "%20s%s\n", "", line)
	}
}
