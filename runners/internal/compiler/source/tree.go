// Package source takes a snapshot of a kernel's files. Every compiler builds
// from a copy of the snapshot, so both sides see the same text, an edit during
// a run changes nothing, and no header can affect a result without being in
// its digest.
package source

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/spec"
)

// A Tree is a snapshot. Its paths are relative to the folder that it is written into.
type Tree struct {
	// Digest changes with every file and option.
	Digest string
	// Sources are compiled as one unit, in order, unless the tree IsLinked.
	Sources []string
	// Language is that of the sources.
	Language *spec.Language
	// Options are the options that the snapshot was taken with, their paths pointing into it.
	Options []string

	units int // how many of the last Sources are compiled each by itself, or 0
	files map[string][]byte
	found []string // the files, in the order in which the scan met them
	dirs  []string
	links map[string]string // plain names for include folders that drivers could not parse
}

// Write copies the snapshot into dir.
func (t *Tree) Write(dir string) error {
	for _, d := range t.dirs {
		if err := os.MkdirAll(filepath.Join(dir, d), 0o777); err != nil {
			return err
		}
	}
	for name, content := range t.files {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o666); err != nil {
			return err
		}
	}
	for link, target := range t.links {
		if err := os.Symlink(target, filepath.Join(dir, link)); err != nil {
			return err
		}
	}
	return nil
}

// plain matches what every driver's option parser reads as one word.
var plain = regexp.MustCompile(`^[^\s"'\\\x{80}-\x{10FFFF}]*$`)

// ForDriver returns the one string of source and the options that
// clBuildProgram takes. OpenCL has no rule for quoting options, so a macro
// whose value needs it is defined in the text instead.
func (t *Tree) ForDriver(options []string) (text string, plainOptions []string) {
	var b strings.Builder
	for _, option := range options {
		if macro, ok := strings.CutPrefix(option, "-D"); ok && !plain.MatchString(macro) {
			fmt.Fprintf(&b, "#define %s\n", strings.Replace(macro, "=", " ", 1))
		} else {
			plainOptions = append(plainOptions, option)
		}
	}
	for _, name := range t.Sources {
		// NVIDIA's compiler ignores #line but counts it as a line, so a single source gets none.
		if b.Len() > 0 || len(t.Sources) > 1 {
			fmt.Fprintf(&b, "#line 1 %q\n", name)
		}
		fmt.Fprintf(&b, "%s\n", t.files[name])
	}
	return b.String(), plainOptions
}

// driverFile matches what NVIDIA, PoCL, comgr and Oclgrind call the text that they were given.
var driverFile = regexp.MustCompile(`<kernel>|\S*/tempfile[^\s:]*\.cl|\S*/input/CompileSource|\binput\.cl\b`)

// NameSource puts the source file's name into the log of a build from ForDriver's text.
func (t *Tree) NameSource(log string) string {
	if len(t.Sources) > 1 {
		return log
	}
	return driverFile.ReplaceAllLiteralString(log, t.Sources[0])
}

var placeLine = regexp.MustCompile(`(?m)^  (.+):(\d+)$`)

// Quote adds the text of the source to each indented line of detail that is a FILE:LINE.
func (t *Tree) Quote(detail string) string {
	return placeLine.ReplaceAllStringFunc(detail, func(place string) string {
		if len(t.Sources) > 0 {
			place = t.NameSource(place)
		}
		m := placeLine.FindStringSubmatch(place)
		n, _ := strconv.Atoi(m[2]) // it matched \d+
		lines := strings.Split(string(t.files[filepath.Clean(m[1])]), "\n")
		if n < 1 || n > len(lines) || len(lines) == 1 && lines[0] == "" {
			return place
		}
		return place + ": " + strings.TrimSpace(lines[n-1])
	})
}
