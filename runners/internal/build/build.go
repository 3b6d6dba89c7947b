// Package build is the contract of a compiler: a variant's source in; its
// binary, log and exact commands out.
package build

import (
	"context"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/source"
	"github.com/clgap/clgap/suite/result"
)

// A Builder is one compiler, set up for one target. It is safe for concurrent use.
type Builder interface {
	// Info describes the tools; Name and Kind are the caller's to fill.
	Info() result.Compiler
	// Fingerprint changes whenever the same request might give another binary.
	Fingerprint() string
	// Build reports what the variant causes as a *device.Fault, beside
	// whatever it has of the Output.
	Build(context.Context, Request) (Output, error)
}

// A Request is one variant to build.
type Request struct {
	Source  *source.Tree
	Defines []string // of the parameters
	Timeout time.Duration
	// Listings asks for the IR and the assembly too, where the compiler can give them.
	Listings bool
}

// Options returns all options of the build. The language version is always
// among them, because compilers differ in their default.
func (r Request) Options() []string {
	options := slices.Concat(r.Source.Options, r.Defines)
	if !slices.ContainsFunc(options, func(o string) bool { return strings.HasPrefix(o, "-cl-std=") }) {
		return append([]string{"-cl-std=CL1.2"}, options...)
	}
	return options
}

// InFolder calls work with a scratch folder that holds the request's sources.
func (r Request) InFolder(keeper *proc.Keeper, work func(dir string) error) error {
	dir, err := keeper.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := r.Source.Write(dir); err != nil {
		return err
	}
	return work(dir)
}

// An Output is a finished build.
type Output struct {
	Binary   device.Binary
	FileName string // for the binary, with the extension of its format
	Commands [][]string
	Log      string
	Listings map[string][]byte // by file name: kernel.ll and kernel.s
}

var errorLine = regexp.MustCompile(`(?im)^.*\b(error\b|fatal\b|unknown command line argument|cannot find symbol).*$`)

// Explain puts the first error of a tool's log at the head of a fault's detail.
func Explain(f *device.Fault, log string) {
	line := errorLine.FindString(log)
	if line == "" {
		line, _, _ = strings.Cut(log, "\n")
	}
	if line = strings.TrimSpace(line); line != "" {
		f.Detail = line + "\n" + f.Detail
	}
}
