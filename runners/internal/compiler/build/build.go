// Package build defines what a compiler does: it takes a variant's
// source, and returns the binary, the log and the exact commands.
package build

import (
	"bytes"
	"cmp"
	"context"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/host"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/suite/result"
)

// A Builder is one compiler, set up for one target. It is safe for concurrent use.
type Builder interface {
	// Info describes the tools. The caller fills in Name and Kind.
	Info() result.Compiler
	// Fingerprint identifies the tools.
	Fingerprint() Fingerprint
	// Build returns a *device.Fault for a failure that the variant causes,
	// together with as much of the Output as it has.
	Build(context.Context, Request) (Output, error)
}

// A Fingerprint changes whenever the same request might give another binary.
type Fingerprint struct {
	// Local notices any write to the tools' files, and keys the cache.
	Local string
	// Portable is the same on machines with the same packages, so that a run can be resumed on another.
	Portable string
	// Volatile says that the tools may run others that cannot be known, so their builds are not kept between runs.
	Volatile bool
}

// FingerprintOf returns the fingerprint of tools that consist of files, and of other facts.
func FingerprintOf(files []string, facts ...any) Fingerprint {
	return Fingerprint{
		Local:    digest.Of(host.Stamps(files...), facts),
		Portable: digest.Of(host.Versions(files...), facts),
	}
}

// With returns the fingerprint of tools that have some more files.
func (f Fingerprint) With(files ...string) Fingerprint {
	more := FingerprintOf(files)
	f.Local, f.Portable = digest.Of(f.Local, more.Local), digest.Of(f.Portable, more.Portable)
	return f
}

// FromLLVM is implemented by a Builder that knows the major version of its LLVM.
type FromLLVM interface{ LLVM() int }

// A Request is one variant to build.
type Request struct {
	Source  *source.Tree
	Defines []string // the -D options of the case's params
	Entries []string // the kernels that will be launched
	Timeout time.Duration
	// Prelude is text that LLVM reads before the sources.
	Prelude string
	// Listings asks for the IR and the assembly too, where the compiler can give them.
	Listings bool
	// MayShare lets the build reuse the front end's output from a similar build.
	MayShare bool
	// Once says that the build is neither taken from a cache nor put into one.
	Once bool
	// Declarations asks LLVM for no binary, but for the front end's IR with debug information.
	Declarations bool
	// OwnStandard leaves the version of the language to the compiler.
	OwnStandard bool
}

// Options returns all options of the build. The language version is normally
// among them, because compilers differ in their default.
func (r Request) Options() []string {
	options := slices.Concat(r.Source.Options, r.Defines)
	if !r.OwnStandard && !r.Language().IsCPlusPlus && !source.NamesStandard(options) {
		return append([]string{"-cl-std=CL1.2"}, options...)
	}
	return options
}

// Standard returns the version of OpenCL C that the build is in, such as "CL1.2".
func (r Request) Standard() (standard string) {
	for _, option := range r.Options() {
		if value, ok := strings.CutPrefix(option, "-cl-std="); ok {
			standard = strings.ToUpper(value)
		}
	}
	return standard
}

// Language returns the language of the request's sources.
func (r Request) Language() *spec.Language { return cmp.Or(r.Source.Language, spec.OpenCLC) }

// Mentions reports whether any of the request's files holds the text.
func (r Request) Mentions(text string) bool {
	for content := range r.Source.Contents() {
		if bytes.Contains(content, []byte(text)) {
			return true
		}
	}
	return false
}

// InFolder calls work with a scratch folder that holds the request's sources.
func (r Request) InFolder(supervisor *proc.Supervisor, work func(dir string) error) error {
	dir, err := supervisor.TempDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := r.Source.Write(dir); err != nil {
		return err
	}
	return work(dir)
}

// WithOptions returns the request with other options in place of those of its snapshot.
func (r Request) WithOptions(options []string) Request {
	r.Source = new(*r.Source)
	r.Source.Options = options
	return r
}

// WriteFiles puts texts into dir, under their relative paths.
func WriteFiles(dir string, files map[string]string) error {
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			return err
		}
	}
	return nil
}

// An Output is a finished build.
type Output struct {
	Binary   device.Binary
	FileName string // for the binary, with the extension of its format
	Commands [][]string
	Log      string
	// Report is what the vendor's assembler says of each kernel's resources.
	Report string
	// CPUTime is what the compiler took, without its linker. It is 0 if that is not known, as for a cached build.
	CPUTime time.Duration
	// Took is how long the build lasted when it was made, which the cache remembers.
	Took     time.Duration
	Listings map[string][]byte // by file name: kernel.ll and kernel.s
	// OwnSources are clgap's own files that Commands read, by name. One with a source's name replaces it.
	OwnSources map[string]string
	// Unwrapped is the compiler's own output, where Binary is a container or machine code made from it.
	Unwrapped *File
	// Alternatives are other binaries that may suit the device, best first. Only a launch can tell.
	Alternatives []Output
	Origin       string // the prebuilt file that Binary comes from
}

// A File is bytes with a name.
type File struct {
	Name  string
	Bytes []byte
}

// Code returns the binary as the compiler wrote it.
func (out *Output) Code() []byte {
	if out.Unwrapped != nil {
		return out.Unwrapped.Bytes
	}
	return out.Binary.Bytes
}

// Files returns all that is worth keeping of the build, by name.
func (out *Output) Files() map[string][]byte {
	files := map[string][]byte{out.FileName: out.Binary.Bytes}
	maps.Copy(files, out.Listings)
	if out.Unwrapped != nil {
		files[out.Unwrapped.Name] = out.Unwrapped.Bytes
	}
	return files
}

var (
	// errorLine matches a line with an error. If that ends in a colon, as
	// PoCL's "Error(s) while linking:" does, it matches the next line too.
	errorLine = regexp.MustCompile(
		`(?im)^.*\b(error\b|fatal\b|unknown command line argument|cannot find symbol)(.*: *\n)?.*$`)
	// remark matches a warning or a note with the source that it quotes, where a variable may be called error.
	remark = regexp.MustCompile(`(?m)^(\S+: )?(warning|note): .*(\n.*\n[ |~]*\^[ ~]*$)?`)

	// helpHint matches LLVM's advice to try --help, which names no command
	// that the user can run. It captures the "Did you mean" that may follow.
	helpHint = regexp.MustCompile(`\s+Try: '[^'\n]*--help'(?:\n.*:( Did you mean .*))?`)

	lineBreak = regexp.MustCompile(` *\n\s*`)
)

var (
	aboutSource = regexp.MustCompile(
		`(:\d+:\d+|\(\d+\)): error: |error: unknown argument|Unknown command line argument`)
	aboutVersion = regexp.MustCompile(`support that OpenCL C version`)
	aboutMachine = regexp.MustCompile(
		`(?i)not found|cannot open|could not open|unable to|no such file|denied|[ _]memory|out_of_resources`)
)

// Explain puts the first error of a tool's log at the head of the fault in err, if
// there is one, and takes the fault's cause from that error. It returns err.
func Explain(err error, log string) error {
	f := device.AsFault(err)
	if f == nil {
		return err
	}
	log = helpHint.ReplaceAllString(log, "$1")
	line := errorLine.FindString(remark.ReplaceAllString(log, ""))
	if line == "" {
		line, _, _ = strings.Cut(log, "\n")
	}
	if line = strings.TrimSpace(lineBreak.ReplaceAllString(line, " ")); line == "" {
		return err
	}
	f.Diagnostic, f.Detail = line, line+"\n"+f.Detail
	switch {
	case f.Cause != device.UnknownCause:
	case aboutVersion.MatchString(line):
		f.Cause = device.LanguageVersion
	case aboutMachine.MatchString(line):
		f.Cause = device.Machine
	case aboutSource.MatchString(line):
		f.Cause = device.BadSource
	}
	return err
}
