// Package scaffold writes a first suite file for a source's kernels. It follows
// each kernel's body to guess a launch that stays within its buffers, and marks
// every guess in the text.
package scaffold

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/spec"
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

// Write returns the table of a kernel. If no suite can run the kernel, the text
// is a comment and reason says why.
func (t Table) Write(unit *signature.Unit, k *signature.Kernel) (text, reason string) {
	var b strings.Builder
	name := t.Name
	if !bareKey.MatchString(name) {
		name = quote(name)
	}
	fmt.Fprintf(&b, "[kernel.%s]\n", name)
	if len(t.Sources) == 1 {
		fmt.Fprintf(&b, "source = %s\n", quote(t.Sources[0]))
	} else {
		fmt.Fprintf(&b, "source = %s\n", list(t.Sources, quote))
	}
	if t.Name != k.Name {
		fmt.Fprintf(&b, "entry = %s\n", quote(k.Name))
	}
	if len(t.Options) > 0 {
		fmt.Fprintf(&b, "options = %s\n", list(t.Options, quoteOption))
	}
	if reason = cmp.Or(k.Unsupported(), undescribable(k)); reason == "" {
		g := guessLaunch(unit, k)
		g.write(&b)
		if !slices.ContainsFunc(g.uses, func(u *use) bool { return g.access(u) != spec.In }) {
			reason = "it writes to no buffer, so nothing could be checked"
		}
	}
	if reason == "" {
		return "\n" + b.String(), ""
	}
	return fmt.Sprintf("\n# %s is left out: %s.\n# %s\n",
		k.Name, reason, strings.ReplaceAll(strings.TrimSpace(b.String()), "\n", "\n# ")), reason
}

func undescribable(k *signature.Kernel) string {
	for i, p := range k.Params {
		if p.Space == signature.ByValue && len(p.Type.Components) == 0 {
			return fmt.Sprintf("argument %d (%s) cannot be given as numbers: %s",
				i+1, p.Name, cmp.Or(p.Obstacle, "a suite has no name for its type"))
		}
	}
	return ""
}

var (
	bareKey   = regexp.MustCompile(`^[A-Za-z0-9_-]+$`)
	needsCare = regexp.MustCompile(`[\s"'\\]`)
	control   = regexp.MustCompile(`[\x00-\x1f\x7f"\\]`)
)

// quote writes a TOML string.
func quote(s string) string {
	return `"` + control.ReplaceAllStringFunc(s, func(c string) string {
		if c == `"` || c == `\` {
			return `\` + c
		}
		return fmt.Sprintf(`\u%04x`, c[0])
	}) + `"`
}

// word quotes s, if it needs that, as one word of a suite's options.
func word(s string) string {
	if !needsCare.MatchString(s) {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}

func quoteOption(option string) string { return quote(word(option)) }

func list[T any](items []T, write func(T) string) string {
	var words []string
	for _, item := range items {
		words = append(words, write(item))
	}
	return "[" + strings.Join(words, ", ") + "]"
}

func (g *guess) write(b *strings.Builder) {
	fmt.Fprintf(b, "vars = { n = %d } # guess: every size is n, which is small enough for a CPU\n", g.n)
	fmt.Fprintf(b, "sizes.emulator = { n = %d } # guess: small enough to emulate\n", g.emulatorN)
	dims, reason := g.dims, "one work-item for each index"
	if dims == 0 {
		dims, reason = 1, "the kernel asks for no work-item's id"
	}
	fmt.Fprintf(b, "global = %s # guess: %s\n", list(g.global[:dims], poly.toml), reason)
	if g.localReason != "" {
		fmt.Fprintf(b, "local = %s # %s\n", list(g.local[:dims], poly.toml), g.localReason)
	}
	b.WriteString("args = [\n")
	for i, u := range g.uses {
		settings, reasons := g.scalar, []string(nil)
		if u.Space != signature.ByValue {
			settings = g.memory
		}
		text := settings(u, &reasons)
		fmt.Fprintf(b, "  { name = %s, %s = %s, %s }, # guess: %s\n", quote(cmp.Or(u.Name, fmt.Sprint("arg", i+1))),
			u.Kind(), quote(typeName(u)), text, strings.Join(reasons, "; "))
	}
	b.WriteString("]\n")
}

func typeName(u *use) string {
	if len(u.Type.Components) == 0 {
		return string(spec.UChar)
	}
	return u.Type.Name
}

var smallStep = regexp.MustCompile(`(?i)^d_?t$|delta|step|eps|soft`)

func (g *guess) scalar(u *use, reasons *[]string) string {
	if isInteger(u.Param) && u.value == sizeN {
		*reasons = append(*reasons, "a size")
		return "value = " + u.value.toml()
	}
	*reasons = append(*reasons, "the value")
	number := func(c spec.Component) string {
		switch {
		case !c.Scalar.IsFloat():
			return u.value.toml()
		case smallStep.MatchString(cmp.Or(strings.TrimPrefix(c.Name, "."), u.Name)):
			return "0.01"
		}
		return "0.5"
	}
	if len(u.Type.Components) == 1 {
		return "value = " + number(u.Type.Components[0])
	}
	return "value = " + list(u.Type.Components, number)
}

func (g *guess) access(u *use) spec.Access {
	switch {
	case u.Space != signature.Global || u.Const || !u.written:
		return spec.In
	case !u.read && !u.unbounded && u.covered == u.extent && len(u.Type.Components) > 0:
		return spec.Out
	}
	return spec.InOut
}

func (g *guess) memory(u *use, reasons *[]string) string {
	say := func(reason string) { *reasons = append(*reasons, reason) }
	text := "count = " + g.count(u).toml()
	if u.unbounded {
		say("count, since not every index could be followed")
	} else {
		say("count, from the indices")
	}
	access := g.access(u)
	if access != spec.In {
		text += ", access = " + strconv.Quote(string(access))
	}
	switch c := u.Type.Components; {
	case u.Space == signature.Local || access == spec.Out:
	case len(c) == 0:
		say("raw bytes")
		text += ", fill = 0"
	case access == spec.InOut && !u.read:
		say("it may be written only in part")
		text += ", fill = 0"
	case !u.indexes || u.Struct || c[0].Scalar.IsFloat():
	case u.scatters && u.indexEnd(c[0].Scalar) == sizeN && g.count(u) == sizeN && len(c) == 1:
		say("it holds indices to store at, which must differ")
		text += `, fill = "iota"`
	default:
		say("it holds indices")
		text += ", min = 0, max = " + u.indexEnd(c[0].Scalar).minus(one).toml()
	}
	return text
}
