package binfmt

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
)

// metadataVersion matches amdhsa.version in YAML's block or flow style. 1.0 means code object version 3.
var metadataVersion = regexp.MustCompile(`^amdhsa\.version:[\s\[-]*1[\s,-]+([0-2])`)

// readAssembly recognises AMDGPU assembly by a directive or by s_endpgm at the start of a line.
func readAssembly(d *Description, text []byte) error {
	if !bytes.Contains(text, []byte(".amd")) && !bytes.Contains(text, []byte("s_endpgm")) {
		return ErrUnknown
	}
	o := &codeobject.Object{OS: codeobject.HSA}
	open := 0 // blocks that have begun and not yet ended
	for line := range bytes.Lines(text) {
		line, _, _ = bytes.Cut(line, []byte(";"))
		line = bytes.TrimSpace(line)
		word, operand := line, []byte(nil)
		if i := bytes.IndexAny(line, " \t"); i >= 0 {
			word, operand = line[:i], bytes.Trim(line[i:], " \t\"")
		}
		var err error
		switch string(word) {
		case "s_endpgm":
		case ".amdgcn_target":
			err = readAssemblyTarget(o, printable(operand))
		case ".hsa_code_object_isa":
			var major, minor, stepping uint32
			version := strings.ReplaceAll(printable(operand), " ", "")
			if n, _ := fmt.Sscanf(version, "%d,%d,%d", &major, &minor, &stepping); n == 3 {
				o.Target = codeobject.TargetOfISA(major, minor, stepping)
			}
		case ".hsa_code_object_version":
			o.Version = 2
		case ".amdhsa_code_object_version":
			o.Version, _ = strconv.Atoi(printable(operand)) // an expression leaves it unknown
		case ".amdhsa_kernel":
			open++
			err = d.addKernel(operand)
		case ".amdgpu_hsa_kernel":
			err = d.addKernel(operand)
		case ".amdgpu_metadata", ".amd_amdgpu_hsa_metadata":
			open++
			o.HasMetadata = true
		case ".end_amdhsa_kernel", ".end_amdgpu_metadata", ".end_amd_amdgpu_hsa_metadata":
			open--
		case ".ident":
			d.noteProducer(printable(operand))
			continue
		default:
			continue
		}
		if d.Format = Assembly; err != nil {
			return err
		}
	}
	if d.Format != Assembly {
		return ErrUnknown
	}
	if open > 0 {
		return errors.New("a kernel descriptor or the metadata has no end")
	}
	if i := bytes.Index(text, []byte("amdhsa.version:")); i >= 0 && o.Version == 0 {
		if m := metadataVersion.FindSubmatch(text[i:]); m != nil {
			o.Version = 3 + int(m[1][0]-'0')
		}
	}
	if t := o.Target; o.Version == 3 {
		o.Target = codeobject.TargetOfV3(t.Processor, t.XNACK == codeobject.On, t.SRAMECC == codeobject.On)
	}
	if bytes.Contains(text, []byte(".macro")) || bytes.Contains(text, []byte(".include")) {
		d.Kernels, o.HasMetadata = nil, true // macros and included files may define both
	}
	d.setAMD(o)
	return nil
}

// readAssemblyTarget reads "amdgcn-amd-amdhsa--gfx90a:xnack+", or version 3's "…--gfx906+xnack+sram-ecc".
func readAssemblyTarget(o *codeobject.Object, operand string) (err error) {
	parts := strings.SplitN(operand, "-", 5)
	if len(parts) < 5 {
		return fmt.Errorf("its .amdgcn_target %q is no triple with a processor", operand)
	}
	id, _, _ := strings.Cut(parts[4], `"`)
	o.OS = parts[2]
	id = strings.NewReplacer("+xnack", ":xnack+", "+sram-ecc", ":sramecc+").Replace(id)
	o.Target, err = codeobject.ParseTargetID(id)
	return err
}
