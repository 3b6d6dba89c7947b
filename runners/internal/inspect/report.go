// Package inspect builds and prints the report of `clgap inspect`.
package inspect

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"
	"unicode"
)

// A Report describes a file and, if a target or a device was named, whether it loads there.
type Report struct {
	File        string   `json:"file"`
	Bytes       int      `json:"bytes"`
	Format      string   `json:"format"`
	Description string   `json:"description"`       // the format in words
	Version     string   `json:"version,omitempty"` // of the format
	Target      string   `json:"target,omitempty"`
	Producer    string   `json:"producer,omitempty"`
	Detail      string   `json:"detail,omitempty"`
	Kernels     []Kernel `json:"kernels"`
	Undefined   []string `json:"undefined,omitempty"`
	Members     []Report `json:"members,omitempty"` // of a bundle; File is each one's id
	Load        *Load    `json:"load,omitempty"`
}

// A Kernel has resources and arguments only in an AMD object.
type Kernel struct {
	Name      string     `json:"name"`
	Resources *Resources `json:"resources,omitempty"`
	Args      []Arg      `json:"args,omitempty"`
}

// Resources are the registers and memory that a kernel needs.
type Resources struct {
	VGPRs        int   `json:"vgprs"`
	AGPRs        int   `json:"agprs"`
	SGPRs        int   `json:"sgprs"`
	Spills       int   `json:"spills"`
	ScratchBytes int   `json:"scratch_bytes"`
	DynamicStack bool  `json:"dynamic_stack"`
	LocalBytes   int   `json:"local_bytes"`
	KernargBytes int   `json:"kernarg_bytes"`
	WaveSize     int   `json:"wave_size"`
	MaxGroupSize int   `json:"max_group_size,omitempty"`
	RequiredSize []int `json:"required_group_size,omitempty"`
}

// An Arg is one field of a kernel's argument block.
type Arg struct {
	Name         string `json:"name,omitempty"`
	Type         string `json:"type,omitempty"`
	Kind         string `json:"kind"`
	AddressSpace string `json:"address_space,omitempty"`
	Offset       int    `json:"offset_bytes"`
	Size         int    `json:"size_bytes"`
}

// An Answer says whether a file loads.
type Answer string

// The answers.
const (
	Yes   Answer = "yes"
	No    Answer = "no"
	Maybe Answer = "maybe"
)

// A Load predicts from a file's headers whether it loads on one target or device.
type Load struct {
	On     string `json:"on"`
	Takes  string `json:"takes"`
	Loads  Answer `json:"loads"`
	Reason string `json:"reason,omitempty"`
	Remedy string `json:"remedy,omitempty"`
	Note   string `json:"note,omitempty"`
}

// Refused reports whether the file is certain not to load.
func (r *Report) Refused() bool { return r.Load != nil && r.Load.Loads == No }

func (r *Report) String() string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	r.write(w)
	if r.Load != nil {
		r.Load.write(w)
	}
	w.Flush()
	return b.String()
}

// printf replaces unprintable characters in its arguments, so that names from a file cannot control the terminal.
func printf(w *tabwriter.Writer, format string, args ...any) {
	for i, arg := range args {
		if text, ok := arg.(string); ok {
			args[i] = strings.Map(func(r rune) rune {
				if !unicode.IsPrint(r) {
					return '?'
				}
				return r
			}, text)
		}
	}
	fmt.Fprintf(w, format, args...)
}

func field(w *tabwriter.Writer, name, value string) {
	if value != "" {
		printf(w, "  %-10s %s\n", name, value)
	}
}

func (r *Report) write(w *tabwriter.Writer) {
	version := ""
	if r.Version != "" {
		version = " (v" + r.Version + ")"
	}
	printf(w, "%s: %s%s, %d bytes\n", r.File, r.Description, version, r.Bytes)
	field(w, "kind", r.Detail)
	field(w, "target", r.Target)
	field(w, "made by", r.Producer)
	field(w, "undefined", strings.Join(r.Undefined, ", "))
	for _, k := range r.Kernels {
		field(w, "kernel", k.Name)
		k.write(w)
	}
	for _, m := range r.Members {
		printf(w, "\nMember ")
		m.write(w)
	}
}

func (k *Kernel) write(w *tabwriter.Writer) {
	r := k.Resources
	if r == nil {
		return
	}
	const indent = "             "
	registers, stack, groups := fmt.Sprintf("%d VGPRs", r.VGPRs), "", ""
	if r.AGPRs > 0 {
		registers += fmt.Sprintf(", %d AGPRs", r.AGPRs)
	}
	if r.DynamicStack {
		stack = " and a dynamic stack"
	}
	if len(r.RequiredSize) > 0 {
		groups = fmt.Sprintf(", groups of exactly %v", r.RequiredSize)
	} else if r.MaxGroupSize > 0 {
		groups = fmt.Sprintf(", groups of at most %d", r.MaxGroupSize)
	}
	printf(w, indent+"%s, %d SGPRs, %d spills, %d bytes of scratch%s, %d of LDS\n",
		registers, r.SGPRs, r.Spills, r.ScratchBytes, stack, r.LocalBytes)
	printf(w, indent+"wave%d%s, %d bytes of arguments\n", r.WaveSize, groups, r.KernargBytes)
	hidden := 0
	for i, a := range k.Args {
		if strings.HasPrefix(a.Kind, "hidden_") {
			hidden++
			continue
		}
		declaration := strings.Join(strings.Fields(a.AddressSpace+" "+cmp.Or(a.Type, a.Kind)+" "+a.Name), " ")
		printf(w, indent+"%d\t%s\t%d bytes at %d\n", i, declaration, a.Size, a.Offset)
	}
	if hidden > 0 {
		printf(w, indent+"and %d hidden arguments\n", hidden)
	}
}

func (l *Load) write(w *tabwriter.Writer) {
	switch l.Loads {
	case Yes:
		printf(w, "\nIt should load on %s.\n", l.On)
	case No:
		printf(w, "\nIt will not load on %s: %s.\n", l.On, l.Reason)
		printf(w, "To mend it:\n  %s\n", l.Remedy)
	case Maybe:
		printf(w, "\nOnly trying tells whether it loads on %s: %s.\n", l.On, l.Reason)
	}
	if l.Note != "" {
		printf(w, "%s\n", l.Note)
	}
	printf(w, "This verdict comes from the file's headers. "+
		"Only a checked launch (kind = \"binary\" in a suite) proves a load.\n")
}
