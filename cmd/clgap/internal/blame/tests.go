package blame

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// A test is a way to make IR, and to tell whether that IR has the symptom.
type test struct {
	source recipe
	input  string // what that IR is, in words
	// commands each take the IR as one more argument. A second is that of the build that is better.
	commands [][]string
	body     string // of the script, which has the IR's path in $ir
	reducer  string // empty if the IR must stay as it is
	crashes  bool
}

func (t *test) script() string {
	return `#!/bin/sh
# Exits with 0 if the IR in the file that is named, or else in reduced.ll, shows the problem.
ir=${1:-$(dirname "$0")/` + reducedFile + "}\n" + t.body
}

// runLines returns the lines with which lit would run the test's commands.
func (t *test) runLines() (lines []string) {
	for _, args := range t.commands {
		prefix := "RUN: "
		if t.crashes {
			prefix = "RUN: not --crash "
		}
		args = append([]string{toolName.FindString(filepath.Base(args[0]))}, args[1:]...)
		if args[0] == "clang" && t.crashes { // its driver reports the crash, and exits
			prefix = "RUN: not "
		}
		lines = append(lines, wording.Line(prefix+strings.ReplaceAll(wording.Shell(args...), "%", "%%")+" %s"))
	}
	return lines
}

var toolName = regexp.MustCompile(`clang|llc|opt|^.*$`)

// ir returns the recipe for a build's IR, after as many passes as its options let run.
func (b *build) ir(options ...string) recipe {
	const file = "clgap-input.ll"
	command := slices.Concat(b.compile, options, []string{"-S", "-emit-llvm", "-o", file})
	if b.isLLC() {
		command = []string{cmp.Or(pin.Tool(b.tools.Path, "opt"), "opt"), "-S", b.compile[len(b.compile)-1], "-o", file}
	}
	return recipe{dir: b.dir, commands: [][]string{command}}
}

// toAssembly returns the command that prints the assembly of IR, with some of LLVM's own options.
func (b *build) toAssembly(options ...string) []string {
	if b.isLLC() {
		return append(b.with(b.forIR(), options...), "-o", "-")
	}
	command := append(b.with(b.forIR(), options...), "-fno-crash-diagnostics", "-S", "-o", "-")
	if slices.Contains(b.emit, "-emit-llvm") { // the driver generates the code
		command = append(command, "-emit-llvm")
	}
	return command
}

// direct returns a command of opt or llc with those of the build's options that apply, or nil if it is missing.
func (b *build) direct(tool string, more ...string) []string {
	command := []string{pin.Tool(b.tools.Path, tool)}
	if command[0] == "" || b.isLLC() {
		return nil
	}
	args := b.forIR()
	for i, arg := range args[1:] {
		switch name, value, _ := strings.Cut(arg, "="); {
		case args[i] == "-mllvm", tool == "llc" && slices.Contains([]string{"-O0", "-O1", "-O2", "-O3"}, arg):
			command = append(command, arg)
		case args[i] == "-target":
			command = append(command, "-mtriple="+arg)
		case name == "-mcpu" || name == "-march":
			processor, _, _ := strings.Cut(value, ":")
			command = append(command, "-mcpu="+processor)
		case name == "-fpass-plugin" && tool == "opt":
			command = append(command, "-load-pass-plugin="+value)
		}
	}
	return append(command, more...)
}

// tests lists the tests that may show the symptom, those that are closest to the pass first.
func (c *Case) tests(a *Answer, self []string) (tests []*test, _ error) {
	b := c.bad
	sources := []test{{source: b.ir(noPasses[:2]...), input: "the IR before optimisation"}}
	if a.Index > 0 && !b.isLLC() {
		sources = slices.Insert(sources, 0,
			test{source: b.ir("-mllvm", limitTo(a.Index-1)), input: "the input of " + a.Pass})
	}
	if c.kind == wrong || c.kind == slower { // only a launch can tell
		for _, t := range sources {
			t.commands, t.body = [][]string{b.toAssembly()}, "exec "+wording.Shell(self...)+` --check "$ir"`+"\n"
			if c.good != nil {
				t.commands = append(t.commands, c.good.toAssembly())
			}
			tests = append(tests, &t)
		}
		return tests, nil
	}
	if pin.Tool(b.tools.Path, "llvm-reduce") == "" {
		return nil, fmt.Errorf("%s has no llvm-reduce beside it; build that too, or install Debian's llvm-%d",
			b.tools.Path, b.major())
	}
	front := sources[len(sources)-1].source
	if c.kind == crash {
		return slices.DeleteFunc([]*test{
			c.crashTest(sources[0].source, b.direct("opt", "-passes="+a.Pass, "-disable-output")),
			c.crashTest(b.ir(), b.direct("llc", "-o", "-")),
			c.crashTest(front, b.toAssembly()),
		}, func(t *test) bool { return t == nil }), nil
	}
	if g := c.good; g != nil { // both must read what llvm-reduce writes
		older := b
		if g.major() < b.major() {
			older = g
		}
		if pin.Tool(older.tools.Path, "llvm-reduce") != "" {
			tests = append(tests, c.figureTest(older, g.toAssembly()))
		}
	}
	if a.Without != nil && strings.HasPrefix(a.Without[0], disable("")) {
		tests = append(tests, c.figureTest(b, b.toAssembly(a.Without...)))
	}
	if len(tests) == 0 {
		return nil, errors.New("there is no second build to compare the figure with: " +
			"that needs a pass to switch off, " +
			"or a baseline that is LLVM, with the older compiler's llvm-reduce installed")
	}
	return tests, nil
}

func (c *Case) crashTest(source recipe, command []string) *test {
	if command == nil {
		return nil
	}
	return &test{source: source, commands: [][]string{command}, reducer: pin.Tool(c.bad.tools.Path, "llvm-reduce"),
		crashes: c.Record.Status == result.Crashed,
		body: fmt.Sprintf(`log=$(LLVM_DISABLE_SYMBOLIZATION=1 %s "$ir" 2>&1 >/dev/null) && exit 1
printf '%%s\n' "$log" | grep -qF -- %s
`, wording.Shell(command...), wording.Shell(c.signature))}
}

// figureTest compares the variant's figure with that of a better build, on the IR of the front end of from.
func (c *Case) figureTest(from *build, better []string) *test {
	term, comparison := "$NF", "-gt"
	switch c.figure.name {
	case instructions:
		term = "1"
	case occupancy:
		comparison = "-lt"
	}
	t := &test{source: from.ir(noPasses[:2]...), commands: [][]string{c.bad.toAssembly(), better},
		reducer: pin.Tool(from.tools.Path, "llvm-reduce")}
	t.body = fmt.Sprintf(`# Prints the figure %q of what a command compiles.
figure() {
    assembly=$("$@" "$ir" 2>/dev/null) || return 1
    printf '%%s\n' "$assembly" | awk '/%s/ { n += %s } END { print n + 0 }'
}
worse=$(figure %s) || exit 1
better=$(figure %s) || exit 1
[ "$worse" %s "$better" ]
`, c.figure.name, c.figure.pattern, term, wording.Shell(t.commands[0]...), wording.Shell(better...), comparison)
	return t
}
