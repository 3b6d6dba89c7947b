// Package codeobject reads AMDGPU code objects, and knows the processors that they are for.
package codeobject

import (
	"debug/elf"
	"errors"
	"fmt"
	"slices"

	"github.com/clgap/clgap/runners/internal/binfmt/codeobject/elffile"
)

// HSA is the OS of the objects that ROCm loads.
const HSA = "amdhsa"

// NewestVersion is the last code object version that this package knows.
const NewestVersion = 6

const (
	metadataNote = 32 // NT_AMDGPU_METADATA, owned by "AMDGPU"
	maxUndefined = 32
)

// An Object is a code object, or a relocatable object that can be linked into one.
type Object struct {
	Version     int    // 0 unless OS is HSA
	OS          string // as in a triple
	Linked      bool
	Target      TargetID
	HasMetadata bool
	Kernels     []Kernel
	Undefined   []string // the first few symbols that its code needs and lacks
}

// Kernels returns the kernels that a code object's metadata lists.
func Kernels(object []byte) ([]Kernel, error) {
	f, err := elffile.Read(object)
	if err != nil {
		return nil, err
	}
	o, err := Read(f)
	if err != nil {
		return nil, err
	}
	if !o.HasMetadata {
		return nil, errors.New("it has no metadata note")
	}
	return o.Kernels, nil
}

// Read parses the header, the notes and the undefined symbols of an AMDGPU ELF file.
func Read(f *elffile.File) (*Object, error) {
	if f.Machine != elf.EM_AMDGPU {
		return nil, fmt.Errorf("it is for %v, not for AMDGPU", f.Machine)
	}
	if f.Type != elf.ET_REL && f.Type != elf.ET_DYN && f.Type != elf.ET_EXEC {
		return nil, fmt.Errorf("its ELF type is %v", f.Type)
	}
	o := &Object{OS: "unknown", Linked: f.Type != elf.ET_REL}
	switch f.OSABI {
	case 64:
		o.OS, o.Version = HSA, f.ABIVersion+2
	case 65:
		o.OS = "amdpal"
	case 66:
		o.OS = "mesa3d"
	}
	o.Target = targetOfFlags(f.Flags, o.Version)
	if err := o.readNotes(f); err != nil {
		return nil, err
	}
	if o.Version == 2 {
		o.addKernelCode(f)
	}
	for s := range f.Relocated() {
		if s.Section == elf.SHN_UNDEF && elf.ST_BIND(s.Info) == elf.STB_GLOBAL && len(o.Undefined) < maxUndefined &&
			!slices.ContainsFunc(o.Undefined, func(name string) bool { return name == string(s.Name) }) {
			o.Undefined = append(o.Undefined, string(s.Name))
		}
	}
	return o, nil
}

// readNotes joins the metadata notes: the linker keeps one from each of its inputs.
func (o *Object) readNotes(f *elffile.File) error {
	budget := maxMetadata
	return f.EachNote(func(owner string, kind uint32, content []byte) error {
		var read func([]byte) ([]Kernel, error)
		switch {
		case owner == "AMD" && kind == isaNote && o.Version == 2:
			return o.readISA(content)
		case owner == "AMD" && kind == yamlNote:
			read = yamlKernels
		case owner == "AMDGPU" && kind == metadataNote:
			read = packedKernels
		default:
			return nil
		}
		if budget -= max(len(content), maxMetadata/4096); budget < 0 {
			return fmt.Errorf("its metadata takes more than %d MiB", maxMetadata>>20)
		}
		kernels, err := read(content)
		if err != nil {
			return fmt.Errorf("its metadata is damaged: %w", err)
		}
		o.HasMetadata, o.Kernels = true, append(o.Kernels, kernels...)
		return nil
	})
}
