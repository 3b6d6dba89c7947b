package nvptx

import (
	"cmp"
	"slices"
	"strings"

	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/binfmt/ptx"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

// resources returns a kernel's figures, or nil if neither text nor log has it. The
// text gives only the instructions: all else is decided by NVIDIA's assembler,
// whose log may be empty.
func resources(text []byte, assemblerLog, entry string) *result.Resources {
	opcodes, _ := ptx.ReadFunctions(text).Code(entry)
	return withMix(ptx.Resources(assemblerLog, entry), opcodes)
}

// split returns every kernel of a module.
func split(e target.Evidence) (kernels []target.Kernel) {
	found, err := binfmt.Identify(e.Binary)
	if err != nil {
		return nil
	}
	functions, machineCode := ptx.ReadFunctions(e.Binary), readSASS(e.Disassembly)
	for _, k := range found.Kernels {
		opcodes, listing := functions.Code(k.Name)
		if code := machineCode[k.Name]; code != nil {
			listing = []byte(k.Name + ":\n\t" + strings.Join(code, "\n\t") + "\n")
		}
		r := withSASS(withMix(ptx.Resources(e.LoadLog, k.Name), opcodes), machineCode[k.Name])
		kernels = append(kernels, target.Kernel{Name: k.Name, Resources: r, Listing: listing})
	}
	return kernels
}

func withMix(r *result.Resources, opcodes []string) *result.Resources {
	if len(opcodes) == 0 {
		return r
	}
	r = cmp.Or(r, new(result.Resources))
	r.Instructions = target.NewMix()
	for _, opcode := range opcodes {
		target.Count(r.Instructions, opcode, classOf(opcode))
	}
	return r
}

func classOf(opcode string) result.InstructionClass {
	parts := strings.FieldsFunc(opcode, func(r rune) bool { return r == '.' || r == ':' })
	switch parts[0] {
	case "bra", "brx", "call", "ret", "exit", "trap":
		return result.ControlFlow
	case "bar", "barrier", "mbarrier", "membar", "fence", "nanosleep":
		return result.Waiting
	case "ld", "ldu", "st", "atom", "red", "cp", "prefetch", "prefetchu", "tex", "tld4", "suld", "sust", "sured":
	default:
		return result.VectorALU
	}
	switch {
	case slices.Contains(parts, "shared"):
		return result.LocalMemory
	case slices.Contains(parts, "local"):
		return result.ScratchMemory
	case slices.Contains(parts, "const"), slices.Contains(parts, "param"):
		return result.ConstantMemory
	}
	return result.GlobalMemory
}
