// Package ptx reads NVIDIA's PTX text and the log of the assembler in its driver.
package ptx

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/suite/result"
)

var (
	comment = regexp.MustCompile(`(?s)//[^\n]*|/\*.*?\*/`)
	// A function's header ends in ";" where it is only declared.
	function       = regexp.MustCompile(`\.func\s*(?:\([^)]*\))?\s*([\w$%.]+)[^;{]*([;{])`)
	externVariable = regexp.MustCompile(`\.extern\s+\.(?:global|const)\s[^;]*?([\w$%]+)\s*(?:\[\d*\])*\s*;`)
)

// provided are the functions that the driver itself defines.
var provided = []string{"vprintf", "malloc", "free", "__assertfail"}

// Undefined returns the functions and variables that a module declares and
// nothing defines. LLVM does not always mark these as .extern.
func Undefined(text []byte) []string {
	text = comment.ReplaceAll(text, nil)
	defined := slices.Clone(provided)
	var declared []string
	for _, m := range function.FindAllSubmatch(text, -1) {
		if m[2][0] == '{' {
			defined = append(defined, string(m[1]))
		} else {
			declared = append(declared, string(m[1]))
		}
	}
	for _, m := range externVariable.FindAllSubmatch(text, -1) {
		declared = append(declared, string(m[1]))
	}
	return slices.DeleteFunc(declared, func(name string) bool { return slices.Contains(defined, name) })
}

var (
	registers  = regexp.MustCompile(`Used (\d+) registers`)
	stackFrame = regexp.MustCompile(`(\d+) bytes stack frame`)
	wholeStack = regexp.MustCompile(`(\d+) bytes cumulative stack size`)
	spills     = regexp.MustCompile(`(\d+) bytes spill stores`)
	shared     = regexp.MustCompile(`(\d+) bytes smem`)
)

// Resources reads a kernel's figures from a build log made with
// -cl-nv-verbose. Spills include those of the functions that it calls. It
// returns nil if the log does not have the kernel.
func Resources(log, entry string) *result.Resources {
	const heading = "Compiling entry function '"
	_, section, found := strings.Cut(log, heading+entry+"'")
	if !found {
		return nil
	}
	section, _, _ = strings.Cut(section, heading)
	sum := func(figure *regexp.Regexp) (total int) {
		for _, m := range figure.FindAllStringSubmatch(section, -1) {
			n, _ := strconv.Atoi(m[1]) // it matched \d+
			total += n
		}
		return total
	}
	if !registers.MatchString(section) {
		return nil
	}
	r := &result.Resources{Registers: new(sum(registers)), LocalBytes: new(sum(shared))} // the log omits an smem of 0
	if spills.MatchString(section) {
		r.Spills, r.ScratchBytes = new((sum(spills)+3)/4), new(max(sum(stackFrame), sum(wholeStack)))
	}
	return r
}
