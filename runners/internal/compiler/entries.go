package compiler

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt/symbol"
	"github.com/clgap/clgap/runners/internal/compiler/source"
)

// These are the files that a case adds to a source in CUDA or HIP.
const (
	paramsFile    = "clgap-params.h"
	argumentsFile = "clgap-template-arguments.h"
	entriesFile   = "clgap-entries.h"
)

// withParams returns a tree that defines a case's macros. A -D would also reach the compiler's own headers, which use
// such names as N and width. A macro that has the name of a template's parameter is defined only after the source.
func withParams(tree *source.Tree, c *spec.Case) *source.Tree {
	if !c.Kernel.Language().IsCPlusPlus || len(c.Defines) == 0 {
		return tree
	}
	texts, contents := map[bool]string{}, slices.Collect(tree.Contents())
	for _, define := range c.Defines {
		name, _, _ := strings.Cut(define[len("-D"):], "=")
		declared := regexp.MustCompile(`\btemplate\s*<[^<>]*\w\s+` + regexp.QuoteMeta(name) + `\s*[,>=]`)
		texts[slices.ContainsFunc(contents, declared.Match)] += source.Directive("-U"+name) + source.Directive(define)
	}
	if tree = tree.First(paramsFile, texts[false]); texts[true] != "" {
		return tree.Then(argumentsFile, texts[true])
	}
	return tree
}

// withEntries returns a tree that instantiates the templates that a case launches, and keeps the variables
// that it fills.
func withEntries(tree *source.Tree, c *spec.Case) *source.Tree {
	if !c.Kernel.Language().IsCPlusPlus {
		return tree
	}
	var parts []string
	add := func(part string) {
		if part != "" && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	for _, step := range c.Steps {
		if c.Special == nil { // else a kernel of another name stands in
			add(symbol.Marker(step.Entry))
		}
		for _, v := range step.Variables { // clang takes a static one for a constant, unless the host could write it
			add(fmt.Sprintf(
				"#ifndef __CUDACC_RTC__\nconst void *clgap_keep_%s() { return (const void *)&%s; }\n#endif\n",
				digest.Of(v.Name)[:12], v.Name))
		}
	}
	if parts == nil {
		return tree
	}
	return tree.Then(entriesFile, strings.Join(parts, ""))
}
