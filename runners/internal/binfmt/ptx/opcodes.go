package ptx

import (
	"fmt"
	"regexp"
	"strings"
)

var (
	commentOrString = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/|"[^"\n]*"`)
	// These directives end with their line, not with a semicolon.
	lineDirective = regexp.MustCompile(`(?m)^\s*\.(?:loc|file)\s.*`)
	definition    = regexp.MustCompile(`\.(?:entry|func)\s*(?:\([^)]*\))?\s*([\w$%.]+)[^;{]*\{`)
	// Braces, labels and a predicate may stand before an opcode.
	opcode     = regexp.MustCompile(`^(?:[\s{}]|[\w$%]+\s*:\s)*(?:@!?[\w$%]+\s+)?([a-z][\w.:]*)`)
	identifier = regexp.MustCompile(`[\w$%.]+`)
)

// Functions holds the body of each function of a module, by name.
type Functions map[string]string

// ReadFunctions returns a module's functions, without their comments.
func ReadFunctions(text []byte) Functions {
	return functionBodies(lineDirective.ReplaceAllString(commentOrString.ReplaceAllString(string(text), " "), ""))
}

// Code returns the opcode, with its modifiers, of each instruction of a kernel and of the
// functions that it calls, and their text. It returns neither if the module does not define the kernel.
func (f Functions) Code(entry string) (opcodes []string, listing []byte) {
	seen := map[string]bool{}
	for pending := []string{entry}; len(pending) > 0; pending = pending[1:] {
		body, defined := f[pending[0]]
		if !defined || seen[pending[0]] {
			continue
		}
		seen[pending[0]], listing = true, fmt.Appendf(listing, "%s {%s}\n", pending[0], body)
		for statement := range strings.SplitSeq(body, ";") {
			m := opcode.FindStringSubmatch(statement)
			if m == nil {
				continue
			}
			opcodes = append(opcodes, m[1])
			if name, _, _ := strings.Cut(m[1], "."); name == "call" {
				pending = append(pending, identifier.FindAllString(statement[len(m[0]):], -1)...)
			}
		}
	}
	return opcodes, listing
}

// functionBodies returns what stands between the outer braces of each function.
func functionBodies(text string) map[string]string {
	bodies := map[string]string{}
	for {
		m := definition.FindStringSubmatchIndex(text)
		if m == nil {
			return bodies
		}
		end := m[1]
		for depth := 1; depth > 0; end++ {
			switch {
			case end == len(text):
				return bodies
			case text[end] == '{':
				depth++
			case text[end] == '}':
				depth--
			}
		}
		bodies[text[m[2]:m[3]]], text = text[m[1]:end-1], text[end:]
	}
}
