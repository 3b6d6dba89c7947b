// Package target is the registry of what LLVM can build for. All that differs between
// vendors is in a folder below this one, which registers a Backend when it is imported.
package target

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/catalogue"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/suite/result"
)

// A Backend is a family of targets that share a triple and a binary format. Examples, Named and ForDevice are required.
type Backend struct {
	// Examples are names of its targets, and Hint lists them in words for an error.
	Examples []string
	Hint     string
	// Named returns a description of the device that a target's name stands for, and its
	// usual loader. It returns no device for a name that belongs to another back end.
	Named func(name string) (*device.Info, binfmt.Loader, error)
	// ForDevice returns a device's target, or nil if the device is not one of this back end's.
	ForDevice func(*device.Info) *Target
	// Fallback says that the back end gets only the devices that no other takes.
	Fallback bool
	// LoaderRules adds to a loader those of this back end's formats that the device's driver loads.
	LoaderRules func(*device.Info, *binfmt.Loader)

	// FileName is the name under which a binary of the driver's own compiler is kept.
	FileName string
	// LoadOptions are added to every load.
	LoadOptions []string
	// CompilesAtLoad says that a load is slow the first time, and quick in any worker afterwards.
	CompilesAtLoad bool
	// SplitsLaunches says that the driver makes several launches of a very large range.
	SplitsLaunches bool
	// OfflineVendor is the kind of compiler, if any, that replaces the vendor's when there is no driver.
	OfflineVendor spec.CompilerKind

	// Resources returns a kernel's figures, or nil if the evidence has none.
	Resources func(e Evidence, entry string) *result.Resources
	// Split, if set, returns every kernel of a binary. Without it, only their names are known.
	Split func(Evidence) []Kernel
	// Owns is set if llvm-objdump can disassemble the back end's binaries. It reports whether a binary is one of them.
	Owns func(binary []byte) bool
	// Disassemble, if set, lists a binary that llvm-objdump cannot read. It returns "" for one that it does
	// not know either.
	Disassemble func(context.Context, *proc.Supervisor, []byte) (string, error)
	// Operations gives a pattern for the start of the mnemonics that do each operation.
	Operations map[spec.Operation]string
	// LoadBytes returns the bytes that a load with such a mnemonic moves.
	LoadBytes func(mnemonic string) int

	// Catalogue has the options that a search varies.
	Catalogue catalogue.File
	// CheckFlag says what is wrong with a flag that LLVM would silently ignore, or returns "".
	CheckFlag func(flag string) string
	// Relaxing gives, for an OpenCL option that relaxes floating-point rules,
	// the back end's own flags that relax the same rules or some of them.
	Relaxing map[string][]string
	// Inexact are flags that stay within OpenCL's error limits, but round a division or a square root wrongly.
	Inexact []string

	operations map[spec.Operation]*regexp.Regexp
}

// A Target is a processor, or an intermediate form, that LLVM can build for.
type Target struct {
	*Backend // For fills it in
	// Name is LLVM's name for the target, such as "sm_90" or
	// "gfx90a:xnack-". It is empty if LLVM cannot build for the device.
	Name string
	// Recipes returns the ways in which clang might serve this target within
	// what a compiler table asks for, best first. The error says why there is none.
	Recipes func(clang *llvm.Clang, want *spec.CompilerTable) ([]llvm.Recipe, error)
	// ForLLC, if set, returns the way in which llc builds IR for this target.
	ForLLC func(llc *llvm.Clang) (llvm.Recipe, error)
	// Install says what to install where no recipe works.
	Install string
	// FrontEnd makes clang parse a source as it would for this target. Without it, a generic 64-bit device is used.
	FrontEnd []string
	// Finish, if set, handles a prebuilt file that must be assembled or linked. It returns
	// the name to save the file under, and the commands that turn it into FileName. For
	// any other file it returns no name. clang is nil if no installed clang has a linker.
	Finish func(clang *llvm.Clang, file *binfmt.Description) (input string, commands [][]string, _ error)
	// Complete, if set, adds to a compiler of any kind what every build for this target goes through.
	// launches says that the binaries will be loaded.
	Complete func(_ *proc.Supervisor, _ *spec.CompilerTable, _ build.Builder, launches bool) build.Builder
	// Vendors holds the vendor's compilers that are no part of a driver, by their kind.
	Vendors map[spec.CompilerKind]Finder
	// OtherVendor says that the catalogue's options for the vendor's compiler are meant for another driver.
	OtherVendor bool
	// HasUnlistedTypes says that the vendor's compiler takes types whose extensions the device does not list.
	HasUnlistedTypes bool
}

// A Finder returns the tools for a compiler table. A *device.Fault says that none works.
type Finder func(context.Context, *proc.Supervisor, *spec.CompilerTable) (build.Builder, error)

// Copy returns a target that can be changed, with its back end.
func (t *Target) Copy() *Target {
	other := *t
	other.Backend = new(*t.Backend)
	return &other
}

// IRListing selects the optimised IR as text.
var IRListing = []string{"-S", "-emit-llvm"}

var backends []*Backend

// Register adds a back end. Call it while the package is initialised.
func Register(b Backend) *Backend {
	b.operations = map[spec.Operation]*regexp.Regexp{}
	for operation, pattern := range b.Operations {
		b.operations[operation] = regexp.MustCompile(`^(?:` + pattern + `)`)
	}
	at := slices.IndexFunc(backends, func(other *Backend) bool { return other.Fallback })
	if at < 0 {
		at = len(backends)
	}
	backends = slices.Insert(backends, at, &b)
	return &b
}

// All returns the registered back ends.
func All() []*Backend { return backends }

// For returns the target of a device. The fallback takes every device, so there is always one.
func For(dev *device.Info) *Target {
	for _, b := range backends {
		if t := b.ForDevice(dev); t != nil {
			t.Backend = b
			return t
		}
	}
	return nil
}

// Named returns a description of the device that a target's name stands for, and its usual loader.
func Named(name string) (*device.Info, binfmt.Loader, error) {
	var hints []string
	for _, b := range backends {
		dev, loader, err := b.Named(name)
		if err != nil {
			return nil, loader, fmt.Errorf("--target: %w", err)
		}
		if dev != nil {
			dev.Name, dev.Kind, dev.Version = name, spec.None, cmp.Or(dev.Version, "OpenCL 3.0")
			loader.Name, loader.Family = name, cmp.Or(loader.Family, device.Other)
			return dev, loader, nil
		}
		hints = append(hints, cmp.Or(b.Hint, strings.Join(b.Examples, ", ")))
	}
	return nil, binfmt.Loader{}, fmt.Errorf("--target %q is no target that clgap knows; give %s or offline",
		name, strings.Join(hints, ", "))
}

// LoaderFor returns what is known of the binaries that a device takes.
func LoaderFor(dev *device.Info) binfmt.Loader {
	l := binfmt.Loader{Name: dev.Name, Family: dev.Family(), LLVM: dev.LLVM(), IL: dev.IL}
	for _, b := range backends {
		if b.LoaderRules != nil {
			b.LoaderRules(dev, &l)
		}
	}
	return l
}
