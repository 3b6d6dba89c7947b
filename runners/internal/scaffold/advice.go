package scaffold

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/runners/internal/compiler/signature"
)

var (
	undeclared = regexp.MustCompile(`(?:undeclared identifier|unknown type name) '(\w+)'`)
	// vendorsOwn matches the errors that a vendor's intrinsics and inline assembly cause on a generic target.
	vendorsOwn = regexp.MustCompile(`'(__|amd_|intel_|arm_)\w+'|\basm\b|unknown register`)
)

// refusal returns the error, if any, that would fail every build of a unit. text holds its sources and headers.
func refusal(u *signature.Unit, text string) error {
	if u.TooLarge {
		return errors.New(u.Errors[0])
	}
	var missing, errs []string
	for _, message := range u.Errors {
		if !u.Broken && vendorsOwn.MatchString(message) {
			continue
		}
		errs = append(errs, message)
		if m := undeclared.FindStringSubmatch(message); m != nil && !slices.Contains(missing, m[1]) {
			missing = append(missing, m[1])
		}
	}
	switch {
	case len(errs) == 0:
		return nil
	case strings.Contains(errs[len(errs)-1], "file not found"):
		return fmt.Errorf("%s\n  Pass the header's folder with -I DIR", errs[len(errs)-1])
	}
	return fmt.Errorf("%s\n  %s", errs[0], strings.Join(advise(missing, text), "\n  "))
}

var comment = regexp.MustCompile(`(?s)"(?:\\.|[^"\\\n])*"|//[^\n]*|/\*.*?\*/|\\\n`)

// advise says how to supply the names that clang did not find in text.
func advise(missing []string, text string) (lines []string) {
	text = comment.ReplaceAllString(text, " ")
	var macros []string
	declared, calls := variables(text), false
	for _, name := range missing {
		switch flags := switchesFor(definitionOf(name), text); {
		case len(flags) > 0:
			lines = append(lines, fmt.Sprintf("The source defines %s only under a condition; pass %s",
				name, strings.Join(flags, " or ")))
		case declared[name]: // its declaration failed for want of another name
		case regexp.MustCompile(`\b` + name + `\s*\(`).MatchString(text):
			calls = true
		default:
			macros = append(macros, "-D "+name+"=VALUE")
		}
	}
	if len(macros) > 0 {
		lines = append(lines, "If the host program defines what is missing, pass "+strings.Join(macros, " "))
	}
	if len(macros) > 0 || calls {
		lines = append(lines, "If another source file defines it, name that file first")
	}
	if len(lines) == 0 {
		return []string{"Mend the source, or pass the macros that it needs with -D NAME=VALUE"}
	}
	return lines
}

var (
	directive = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*(\w+)(.*)$`)
	brackets  = regexp.MustCompile(`\([^()]*\)|\[[^\[\]]*\]|=\s*\{[^{}]*\}`)
	forLoop   = regexp.MustCompile(`\bfor\s*\(([^;]*;)`)
	// declarator matches a type, its qualifiers and the first name that is declared, and then the rest.
	declarator = regexp.MustCompile(`(?s)^\s*(\w+)[\s*]+(?:\w+[\s*]+)*(\w+)\s*($|[=,].*)`)
	nextName   = regexp.MustCompile(`,[\s*]*(\w+)`)
)

// variables returns the names that the statements of text declare, whether or not their types exist.
func variables(text string) map[string]bool {
	text = forLoop.ReplaceAllString(directive.ReplaceAllString(text, ";"), ";$1;(")
	for shorter := ""; shorter != text; {
		shorter, text = text, brackets.ReplaceAllString(text, " ")
	}
	names := map[string]bool{}
	for statement := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(";{}", r) }) {
		m := declarator.FindStringSubmatch(statement)
		if m == nil || slices.Contains([]string{"return", "else", "if", "while", "do", "goto", "case"}, m[1]) {
			continue
		}
		names[m[2]] = true
		for _, next := range nextName.FindAllStringSubmatch(m[3], -1) {
			names[next[1]] = true
		}
	}
	return names
}

// A branch of a conditional has the -D flag that selects it, and the one that selects its #else. Either may be "".
type branch struct{ flag, otherwise string }

var condition = regexp.MustCompile(`^[\s(]*(!?)\s*(?:defined\b[\s(]*)?([A-Za-z_]\w*)[\s)]*(?:==\s*(\w+))?`)

func branchOf(keyword, rest string) branch {
	m := condition.FindStringSubmatch(rest)
	if m == nil {
		return branch{}
	}
	flag := strings.TrimSuffix("-D "+m[2]+"="+m[3], "=")
	if m[1] == "!" || strings.HasSuffix(keyword, "ndef") {
		return branch{otherwise: flag}
	}
	return branch{flag: flag}
}

// definitionOf matches a line that defines name as a macro or a type.
func definitionOf(name string) *regexp.Regexp {
	return regexp.MustCompile(`^\s*#\s*define\s+` + name + `\b|(\btypedef\b.*|\})\s*\b` + name + `\s*;`)
}

var kernelKeyword = regexp.MustCompile(`\b(__)?kernel\b`)

// kernelSwitches returns the -D flags that would give text a kernel.
func kernelSwitches(text string) []string {
	return switchesFor(kernelKeyword, comment.ReplaceAllString(text, " "))
}

// switchesFor returns the -D flags of each conditional branch of text with a line that matches defines.
func switchesFor(defines *regexp.Regexp, text string) (all []string) {
	var open []branch
	for line := range strings.Lines(text) {
		if m := directive.FindStringSubmatch(line); m != nil {
			open = follow(open, m[1], m[2])
		}
		if !defines.MatchString(line) {
			continue
		}
		var flags []string
		for _, b := range open {
			flags = append(flags, strings.Fields(b.flag)...)
		}
		if joined := strings.Join(flags, " "); joined != "" && !slices.Contains(all, joined) {
			all = append(all, joined)
		}
	}
	return all
}

// follow returns the branches that are open after a directive.
func follow(open []branch, keyword, rest string) []branch {
	switch last := len(open) - 1; {
	case strings.HasPrefix(keyword, "if"):
		return append(open, branchOf(keyword, rest))
	case last < 0:
	case strings.HasPrefix(keyword, "elif"):
		open[last] = branchOf(keyword, rest)
	case keyword == "else":
		open[last] = branch{flag: open[last].otherwise}
	case keyword == "endif":
		return open[:last]
	}
	return open
}
