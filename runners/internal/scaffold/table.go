// Package scaffold writes a first suite file for a source's kernels. Simple rules propose a few
// launches of each kernel (survey.go, guess.go). The emulator tries them, and shows how large each
// buffer must be and which ones are written (trial.go). Every guess is marked in the text (table.go).
package scaffold

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/compiler/signature"
)

// Header opens a starter suite, and Footer ends it.
const (
	Header = `# A first suite, written by clgap init. Types come from the kernels' signatures.
# Read each line that is marked as a guess: a kernel can run, and be timed, on
# sizes and data that it never sees in real use.
`
	Footer = `
# With no compiler table, the device's own compiler is compared with LLVM at -O3.
# To try flags too:
#
# [compiler.vendor]
# [compiler.llvm.sweep]
# unroll = ["", "-fno-unroll-loops"]
`
)

// A Table says what a kernel's table holds beside the launch.
type Table struct {
	Name    string
	Sources []string // relative to the suite file
	Options []string // one argument each
}

// head returns the lines of a kernel's table that come before its launch.
func (t Table) head(k *signature.Kernel) string {
	var b strings.Builder
	fmt.Fprintf(&b, "[kernel.%s]\n", wording.TOMLKey(t.Name))
	if len(t.Sources) == 1 {
		fmt.Fprintf(&b, "source = %s\n", wording.TOML(t.Sources[0]))
	} else {
		fmt.Fprintf(&b, "source = %s\n", wording.TOMLList(t.Sources, wording.TOML))
	}
	if t.Name != k.Name {
		fmt.Fprintf(&b, "entry = %s\n", wording.TOML(k.Name))
	}
	if len(t.Options) > 0 {
		fmt.Fprintf(&b, "options = %s\n", wording.TOMLList(t.Options, quoteOption))
	}
	return b.String()
}

// leftOut returns the comment that stands for a kernel which no suite can run.
func (t Table) leftOut(k *signature.Kernel, reason string) string {
	return fmt.Sprintf("\n# %s is left out: %s.\n# %s\n",
		k.Name, reason, strings.ReplaceAll(strings.TrimSpace(t.head(k)), "\n", "\n# "))
}

// obstacle says why no suite can run a kernel, or returns "". Only the signature decides that.
func obstacle(k *signature.Kernel) string {
	if reason := k.Unsupported(); reason != "" {
		return reason
	}
	isWritable := func(p signature.Param) bool { return (p.Space == signature.Global || p.Image != "") && !p.Const }
	if !slices.ContainsFunc(k.Params, isWritable) {
		return "it takes no buffer that it can write to, so nothing could be checked"
	}
	for i, p := range k.Params {
		if p.Kind() == spec.ScalarArg && len(p.Type.Components) == 0 {
			return fmt.Sprintf("argument %d (%s) cannot be given as numbers: %s",
				i+1, p.Name, cmp.Or(p.Obstacle, "a suite has no name for its type"))
		}
	}
	return ""
}

var needsCare = regexp.MustCompile(`[\s"'\\]`)

// word quotes s, if it needs that, as one word of a suite's options.
func word(s string) string {
	if !needsCare.MatchString(s) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

func quoteOption(option string) string { return wording.TOML(word(option)) }

// toml returns the lines of a table that describe the launch.
func (g *guess) toml() string {
	var b strings.Builder
	sizes, tried := "every size is n, which is small enough for a CPU", "the launch was tried at this size"
	if g.capped {
		sizes = "every size is n; a launch with a larger n failed"
	}
	if g.untried != "" {
		fmt.Fprintf(&b, "# This launch is not confirmed: %s.\n", g.untried)
		tried = "small enough to emulate"
	}
	fmt.Fprintf(&b, "vars = { n = %d } # guess: %s\n", g.n, sizes)
	fmt.Fprintf(&b, "sizes.emulator = { n = %d } # guess: %s\n", g.emulatorN, tried)
	if g.kernel.Symbol != "" {
		b.WriteString(g.moduleLaunch())
	} else {
		b.WriteString(g.launch())
	}
	b.WriteString("args = [\n")
	for i, a := range g.args {
		text, reason := a.keys(g.untried == "")
		name := cmp.Or(a.Name, fmt.Sprint("arg", i+1))
		fmt.Fprintf(&b, "  { name = %s, %s }, # guess: %s\n", wording.TOML(name), text, reason)
	}
	return b.String() + "]\n" + g.variables()
}

// launch returns the lines of a table that give a launch in OpenCL C its sizes.
func (g *guess) launch() string {
	reason := "one work-item for each index"
	if g.items().degree == 0 {
		reason = "the kernel asks for no work-item's id"
	}
	text := fmt.Sprintf("global = %s # guess: %s\n", wording.TOMLList(g.global, size.toml), reason)
	if g.local != nil {
		text += fmt.Sprintf("local = %s # %s\n", wording.TOMLList(g.local, strconv.Itoa), g.localReason)
	}
	return text
}

// keys returns an argument's keys but for its name, and what is guessed in them.
func (a *argument) keys(tried bool) (text, reason string) {
	switch a.Kind() {
	case spec.ImageArg:
		return a.image()
	case spec.SamplerArg:
		return `sampler = { normalized = false, addressing = "clamp_to_edge", filter = "nearest" }`, "all settings"
	case spec.ScalarArg:
		text, reason = a.scalar()
	default:
		text, reason = a.memory(tried)
	}
	return fmt.Sprintf("%s = %s, %s", a.Kind(), wording.TOML(a.element().Name), text), reason
}

var smallStep = regexp.MustCompile(`(?i)^d_?t$|delta|step|eps|soft`)

// float returns the value of a floating-point component of a scalar.
func (a *argument) float(c spec.Component) float64 {
	if smallStep.MatchString(cmp.Or(strings.TrimPrefix(c.Name, "."), a.Name)) {
		return 0.01
	}
	return 0.5
}

func (a *argument) scalar() (text, reason string) {
	number := func(c spec.Component) string {
		if c.Scalar.IsFloat() {
			return fmt.Sprint(a.float(c))
		}
		return a.value.toml()
	}
	switch {
	case a.value == sizeN:
		return "value = " + a.value.toml(), "a size"
	case len(a.Type.Components) == 1:
		return "value = " + number(a.Type.Components[0]), "the value"
	}
	return "value = " + wording.TOMLList(a.Type.Components, number), "the value"
}

func (a *argument) memory(tried bool) (text, reason string) {
	text, reason = "count = "+a.value.toml(), "count, from trial launches"
	if !tried {
		reason = "count and access"
	}
	if a.access != spec.In {
		text += ", access = " + strconv.Quote(string(a.access))
	}
	switch {
	case a.Space == signature.Local || a.access == spec.Out:
	case len(a.Type.Components) == 0:
		return text + ", fill = 0", reason + "; raw bytes"
	case a.scatters:
		return text + `, fill = "iota"`, reason + "; it holds indices to store at, which must differ"
	case a.indexes:
		return text + `, min = 0, max = "n - 1"`, reason + "; it holds indices"
	}
	return text, reason
}
