package nvptx

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/suite/result"
)

// disassemble returns nvdisasm's listing of a cubin.
func disassemble(ctx context.Context, supervisor *proc.Supervisor, binary []byte) (string, error) {
	found, err := binfmt.Identify(binary)
	if err != nil || found.Format != binfmt.Cubin {
		return "", nil
	}
	toolkit := FindToolkit(new(spec.CompilerTable))
	if toolkit == nil || toolkit.Tool("nvdisasm") == "" {
		return "", nil
	}
	dir, err := supervisor.TempDir()
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, CubinFile), binary, 0o666); err != nil {
		return "", err
	}
	var listing bytes.Buffer
	cmd := exec.Command(toolkit.Tool("nvdisasm"), "--print-code", CubinFile)
	cmd.Dir, cmd.Stdout = dir, &listing
	outcome, err := supervisor.Run(ctx, cmd, time.Minute)
	if err != nil || !outcome.State.Success() {
		return "", err
	}
	return listing.String(), nil
}

var (
	sassSection     = regexp.MustCompile(`^\s*\.section\s+\.text\.([^,]+),`)
	sassInstruction = regexp.MustCompile(`^\s+/\*[0-9a-f]{4,}\*/\s+(.*?)\s*;`)
	sassMnemonic    = regexp.MustCompile(`^(?:[{\s]*@!?\w+\s+)?([\w.]+)`)
)

// readSASS returns the instructions of each kernel of a listing, with those of the functions
// that it calls, which lie in its section. It leaves out the padding at a section's end.
func readSASS(listing string) map[string][]string {
	kernels, name := map[string][]string{}, ""
	for line := range strings.Lines(listing) {
		if m := sassSection.FindStringSubmatch(line); m != nil {
			name = m[1]
		} else if m := sassInstruction.FindStringSubmatch(line); m != nil {
			kernels[name] = append(kernels[name], m[1])
		}
	}
	for name, code := range kernels {
		for len(code) > 1 && code[len(code)-1] == "NOP" {
			code = code[:len(code)-1]
		}
		kernels[name] = code
	}
	return kernels
}

// withSASS returns resources that count a kernel's machine code, if there is any, in place of its PTX.
func withSASS(r *result.Resources, code []string) *result.Resources {
	if code == nil {
		return r
	}
	r = cmp.Or(r, new(result.Resources))
	r.Instructions = target.NewMix()
	for _, instruction := range code {
		if m := sassMnemonic.FindStringSubmatch(instruction); m != nil {
			target.Count(r.Instructions, m[1], sassClass(m[1]))
		}
	}
	return r
}

var sassClasses = []struct {
	class result.InstructionClass
	start *regexp.Regexp
}{
	{result.ControlFlow, regexp.MustCompile(`^(BRA|BRX|JMP|JMX|CALL|RET|EXIT|BSSY|BSYNC|BREAK|BPT)`)},
	{result.Waiting, regexp.MustCompile(`^(BAR|MEMBAR|DEPBAR|LDGDEPBAR|ERRBAR|FENCE|WARPSYNC|NOP|YIELD|` +
		`NANOSLEEP|CCTL)`)},
	{result.ConstantMemory, regexp.MustCompile(`^(U?LDC)`)},
	{result.LocalMemory, regexp.MustCompile(`^(LDS|STS|ATOMS)`)},
	{result.ScratchMemory, regexp.MustCompile(`^(LDL|STL)`)},
	{result.GlobalMemory, regexp.MustCompile(`^(LD|ST|ATOM|REDG?\b|TEX|TLD|SULD|SUST)`)},
	{result.ScalarALU, regexp.MustCompile(`^(U|S2UR|R2UR)`)},
}

func sassClass(mnemonic string) result.InstructionClass {
	for _, c := range sassClasses {
		if c.start.MatchString(mnemonic) {
			return c.class
		}
	}
	return result.VectorALU
}

// sassOperations is like operations. A precise division checks its operands, and a square root has no such mark.
var sassOperations = map[spec.Operation]string{
	spec.PreciseDivide: `FCHK`,
	spec.AnyRoot:       `MUFU\.(RSQ|SQRT)`,
	spec.Branch:        `BRA\b`,
	spec.Select:        `F?SEL\b`,
	spec.Rotate:        `SHF\.[LR]\.W`,
	spec.Barrier:       `BAR\.`,
	spec.SingleMath:    `F(ADD|MUL|FMA)`,
	spec.DoubleMath:    `D(ADD|MUL|FMA)`,
	spec.IntegerMath:   `IADD|VIADD|IMAD|LOP3|SHF|LEA`,
	spec.GlobalLoad:    `LDG\b`,
	spec.ConstantLoad:  `U?LDC\b`,
	spec.LocalLoad:     `LDS\b`,
	spec.HardwareMath:  `MUFU\.(EX2|LG2|SIN|COS|TANH)`,
	spec.GenericAccess: `(LD|ST)\b`,
	spec.WideInteger:   `(IADD3|IMAD|LEA\.HI)\.X|ISETP\..*EX`,
}

func withSASSOperations(ofPTX map[spec.Operation]string) map[spec.Operation]string {
	both := maps.Clone(ofPTX)
	for operation, pattern := range sassOperations {
		both[operation] = wording.Join("|", both[operation], pattern)
	}
	return both
}

var sassWidth = regexp.MustCompile(`\.[US]?(8|16|64|128)\b`)

func sassLoadBytes(mnemonic string) int {
	bits := 32
	if m := sassWidth.FindStringSubmatch(mnemonic); m != nil {
		bits, _ = strconv.Atoi(m[1])
	}
	return bits / 8
}
