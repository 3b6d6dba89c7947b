package codeobject

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// A Setting is the state of xnack or sramecc, as a target id writes it.
type Setting string

// The settings. Code built for Any runs in both modes; a processor without the feature has Any too.
const (
	Any Setting = ""
	Off Setting = "-"
	On  Setting = "+"
)

// A TargetID is a processor with its xnack and sramecc modes. Code loads only if the modes agree.
type TargetID struct {
	Processor      string // such as "gfx90a" or "gfx11-generic"
	XNACK, SRAMECC Setting
}

// String returns the id in its canonical order, as in "gfx90a:sramecc+:xnack-".
func (t TargetID) String() string {
	id := t.Processor
	if t.SRAMECC != Any {
		id += ":sramecc" + string(t.SRAMECC)
	}
	if t.XNACK != Any {
		id += ":xnack" + string(t.XNACK)
	}
	return id
}

var processorName = regexp.MustCompile(`^gfx(([6-9]|1[0-9])[0-9a-f]{2}|[1-9][0-9]?(-[0-9])?-generic)$`)

// ParseTargetID reads an id such as "gfx90a:xnack-". A well-formed processor
// that is newer than this package is accepted, with any feature.
func ParseTargetID(id string) (TargetID, error) {
	parts := strings.Split(id, ":")
	t := TargetID{Processor: parts[0]}
	if !processorName.MatchString(t.Processor) {
		return TargetID{}, fmt.Errorf("%q is no AMD target id; write one such as gfx942 or gfx90a:xnack-", id)
	}
	p, known := processorNamed(t.Processor)
	for _, part := range parts[1:] {
		setting, has := &t.XNACK, p.xnack
		switch part {
		case "xnack+", "xnack-":
		case "sramecc+", "sramecc-":
			setting, has = &t.SRAMECC, p.sramecc
		default:
			return TargetID{}, fmt.Errorf("target id %q: %q is none of xnack+, xnack-, sramecc+ and sramecc-", id, part)
		}
		switch name := part[:len(part)-1]; {
		case *setting != Any:
			return TargetID{}, fmt.Errorf("target id %q sets %s twice", id, name)
		case known && !has:
			return TargetID{}, fmt.Errorf("target id %q: %s has no %s; leave it out", id, t.Processor, name)
		}
		*setting = Setting(part[len(part)-1:])
	}
	return t, nil
}

// Generic reports whether the id stands for a family of processors.
func (t TargetID) Generic() bool { return strings.HasSuffix(t.Processor, "-generic") }

// Known reports whether this package lists the processor.
func (t TargetID) Known() bool {
	_, known := processorNamed(t.Processor)
	return known
}

// Covers reports whether code for t's processor runs on another, whatever the modes.
func (t TargetID) Covers(other TargetID) bool {
	p, _ := processorNamed(other.Processor)
	return t.Processor == other.Processor || t.Generic() && t.Processor == p.family
}

// TargetOfV3 returns a target of code object version 3, which has no "any": each feature is on or off.
func TargetOfV3(name string, xnack, sramecc bool) TargetID {
	p, _ := processorNamed(name)
	setting := func(has, on bool) Setting {
		switch {
		case !has:
			return Any
		case on:
			return On
		}
		return Off
	}
	return TargetID{name, setting(p.xnack, xnack), setting(p.sramecc, sramecc)}
}

// targetOfFlags reads an ELF header's e_flags.
func targetOfFlags(flags uint32, version int) TargetID {
	name := fmt.Sprintf("AMDGPU machine %#x", flags&0xff)
	if i := slices.IndexFunc(processors, func(p processor) bool { return p.machine == byte(flags) }); i >= 0 {
		name = processors[i].name
	}
	if version < 4 {
		return TargetOfV3(name, flags&0x100 != 0, flags&0x200 != 0)
	}
	settings := [4]Setting{Any, Any, Off, On}
	return TargetID{name, settings[flags>>8&3], settings[flags>>10&3]}
}

// OpenCLVersion returns what ROCm's device of this processor says of its version.
func (t TargetID) OpenCLVersion() string {
	if len(t.Processor) == len("gfx803") && t.Processor < "gfx900" {
		return "OpenCL 1.2"
	}
	return "OpenCL 2.0"
}
