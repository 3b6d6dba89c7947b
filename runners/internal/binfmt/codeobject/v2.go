package codeobject

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/clgap/clgap/runners/internal/binfmt/codeobject/elffile"
)

// Constants of code object version 2.
const (
	isaNote        = 3               // NT_AMD_HSA_ISA_VERSION
	yamlNote       = 10              // NT_AMD_HSA_METADATA
	kernelSymbol   = elf.SymType(10) // STT_AMDGPU_HSA_KERNEL
	kernelCodeSize = 256             // of amd_kernel_code_t

	maxYAML     = 2 << 20
	maxYAMLKeys = 32
)

// isaTargets maps the ISA versions whose digits are not simply the target id.
var isaTargets = map[string]TargetID{
	"gfx800": {Processor: "gfx802"}, "gfx804": {Processor: "gfx803"},
	"gfx801": {"gfx801", On, Any}, "gfx810": {"gfx810", On, Any},
	"gfx900": {"gfx900", Off, Any}, "gfx901": {"gfx900", On, Any},
	"gfx902": {"gfx902", Off, Any}, "gfx903": {"gfx902", On, Any},
	"gfx904": {"gfx904", Off, Any}, "gfx905": {"gfx904", On, Any},
	"gfx906": {"gfx906", Off, Off}, "gfx907": {"gfx906", On, Off},
	"gfx90c": {"gfx90c", Off, Any},
}

// TargetOfISA returns the target that a version 2 ISA version stands for.
func TargetOfISA(major, minor, stepping uint32) TargetID {
	name := fmt.Sprintf("gfx%d%x%x", major, minor, stepping)
	if id, ok := isaTargets[name]; ok {
		return id
	}
	return TargetID{Processor: name}
}

func (o *Object) readISA(note []byte) error {
	if len(note) < 16 {
		return errors.New("its ISA note is cut short")
	}
	le := binary.LittleEndian
	o.Target = TargetOfISA(le.Uint32(note[4:]), le.Uint32(note[8:]), le.Uint32(note[12:]))
	return nil
}

type yamlKernel struct {
	Name  string `yaml:"Name"`
	Attrs struct {
		RequiredSize []int `yaml:"ReqdWorkGroupSize"`
	} `yaml:"Attrs"`
	Args []struct {
		Arg   `yaml:",inline"`
		Align int `yaml:"Align"`
	} `yaml:"Args"`
	Code Kernel `yaml:"CodeProps"`
}

// yamlKernels reads version 2's metadata, and converts it to the terms of later versions.
func yamlKernels(note []byte) ([]Kernel, error) {
	if len(note) > maxYAML {
		return nil, fmt.Errorf("it takes more than %d MiB", maxYAML>>20)
	}
	var document yaml.Node
	if err := yaml.Unmarshal(bytes.TrimRight(note, "\x00"), &document); err != nil {
		return nil, err
	}
	if !isCheapToDecode(&document, 0) {
		return nil, errors.New("it has an alias, or a table too large or too deep")
	}
	var metadata struct {
		Kernels []yamlKernel `yaml:"Kernels"`
	}
	if err := document.Decode(&metadata); err != nil {
		return nil, errors.New("a key is repeated or has the wrong type")
	}
	var kernels []Kernel
	for _, y := range metadata.Kernels {
		k := y.Code
		k.Name, k.RequiredSize = y.Name, y.Attrs.RequiredSize
		offset := 0
		for _, a := range y.Args {
			align := max(a.Align, 1)
			a.Offset = (offset + align - 1) / align * align
			a.Kind, a.AddressSpace = snakeCase(a.Kind), snakeCase(a.AddressSpace)
			k.Args = append(k.Args, a.Arg)
			offset = a.Offset + a.Size
		}
		kernels = append(kernels, k)
	}
	return kernels, nil
}

// isCheapToDecode rejects aliases, which multiply the decoder's work, and large mappings,
// in which its search for repeated keys is quadratic.
func isCheapToDecode(n *yaml.Node, depth int) bool {
	if n.Kind == yaml.AliasNode || depth > maxDepth || n.Kind == yaml.MappingNode && len(n.Content) > 2*maxYAMLKeys {
		return false
	}
	return !slices.ContainsFunc(n.Content, func(child *yaml.Node) bool { return !isCheapToDecode(child, depth+1) })
}

var wordBreak = regexp.MustCompile(`([a-z])([A-Z])`)

func snakeCase(s string) string { return strings.ToLower(wordBreak.ReplaceAllString(s, "${1}_$2")) }

// addKernelCode reads resources from the amd_kernel_code_t at the start of each kernel.
// It is needed because hand-written metadata may omit the resources, or the whole kernel.
func (o *Object) addKernelCode(f *elffile.File) {
	index := map[string]int{}
	for i, k := range o.Kernels {
		index[k.Name] = i
	}
	budget := 0
	for _, s := range f.Sections {
		budget += len(s.Data)
	}
	for s := range f.Symbols() {
		if elf.ST_TYPE(s.Info) != kernelSymbol || int(s.Section) >= len(f.Sections) {
			continue
		}
		section := f.Sections[s.Section]
		start := s.Value - section.Addr
		if start > uint64(len(section.Data)) || len(section.Data[start:]) < kernelCodeSize {
			continue
		}
		if budget -= kernelCodeSize; budget < 0 {
			return
		}
		i, listed := index[string(s.Name)]
		if !listed {
			i, o.Kernels = len(o.Kernels), append(o.Kernels, Kernel{Name: string(s.Name)})
		}
		if k, code, le := &o.Kernels[i], section.Data[start:], binary.LittleEndian; k.WaveSize == 0 {
			k.ScratchBytes, k.LocalBytes = int(le.Uint32(code[60:])), int(le.Uint32(code[64:]))
			k.KernargBytes, k.WaveSize = int(le.Uint32(code[72:])), 1<<(code[103]&7)
			k.SGPRs, k.VGPRs = int(le.Uint16(code[84:])), int(le.Uint16(code[86:]))
		}
	}
}
