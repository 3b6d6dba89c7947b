// Package llvm finds installed clangs and builds with them. Package
// target decides which arguments clang gets for a given device.
package llvm

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clgap/clgap/runners/internal/cache"
	"github.com/clgap/clgap/runners/internal/host"
	"github.com/clgap/clgap/runners/internal/proc"
)

// A Clang is one installed compiler.
type Clang struct {
	Path    string
	Version string // such as "22.1.8"
	Major   int
	// Fork names a vendor's own edition of clang, and is empty for upstream's.
	Fork string
	// IsLLC says that it is no clang but llc, which only generates code from IR.
	IsLLC bool
	// Wrapper says that the command starts another program, which may be a different one next time.
	Wrapper bool

	dirs     []string // where its sibling tools are
	files    []string // that make up the compiler
	identity string   // what it says of itself, and of the command that it would run
}

func (c *Clang) String() string {
	if c.IsLLC {
		return "llc " + c.Version
	}
	return strings.TrimSpace(c.Fork + " clang " + c.Version)
}

var clangName = regexp.MustCompile(`^(amd)?clang(-\d+)?$`)

// Find returns the clangs on PATH and in the usual places: upstream's, newest first, and then AMD's.
func Find(ctx context.Context, supervisor *proc.Supervisor, memory cache.Cache) ([]*Clang, error) {
	var paths []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(dir) {
			paths = append(paths, host.Under(dir, "*clang*")...)
		}
	}
	paths = slices.DeleteFunc(paths, func(p string) bool { return !clangName.MatchString(filepath.Base(p)) })
	var found []*Clang
	paths = host.Distinct(paths, host.Under("/usr/lib", "llvm-*/bin/clang"), host.Toolchains("bin/clang"),
		host.ROCm("lib/llvm/bin/clang"), host.ROCm("llvm/bin/clang"))
	for _, path := range paths {
		c, err := Recall(ctx, supervisor, memory, path)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err == nil && (c.Fork == "" || c.Fork == "AMD") {
			found = append(found, c)
		}
	}
	slices.SortStableFunc(found, func(a, b *Clang) int {
		return cmp.Or(cmp.Compare(a.Fork, b.Fork), cmp.Compare(b.Major, a.Major))
	})
	return found, nil
}

var (
	versionLine   = regexp.MustCompile(`(AMD|Apple|Intel)? ?clang version ((\d+)[^\s-]*)`)
	llcVersion    = regexp.MustCompile(`()LLVM version ((\d+)[^\s-]*)(?s:.*)Registered Targets`)
	frontEndLine  = regexp.MustCompile(`(?m)^ "([^"]+)" "-cc1" .*$`)
	sharedLibrary = regexp.MustCompile(`(?m)^\s+(?:\S+ => )?(/.*) \(0x`)
)

// Open returns the clang, or the llc, with that command name or path.
func Open(ctx context.Context, supervisor *proc.Supervisor, name string) (*Clang, error) {
	path, err := exec.LookPath(name)
	if err == nil {
		path, err = filepath.Abs(path)
	}
	if err != nil {
		return nil, fmt.Errorf(
			"cannot find %s; install it, or name an installed clang (`clgap doctor` lists them)", name)
	}
	out, err := supervisor.Run(ctx, exec.Command(path, "--version"), 30*time.Second)
	if err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", path, err)
	}
	m := versionLine.FindStringSubmatch(out.Output)
	isLLC := m == nil
	if isLLC {
		m = llcVersion.FindStringSubmatch(out.Output)
	}
	if m == nil {
		return nil, fmt.Errorf("%s is no working clang: `--version` printed %q", path, out.Output)
	}
	c := &Clang{Path: path, Fork: m[1], Version: m[2], IsLLC: isLLC}
	c.Major, _ = strconv.Atoi(m[3]) // it matched \d+

	// The driver names the program that would really compile, and the arguments that a wrapper adds.
	plan := exec.Command(path, "-###", "-x", "cl", "-fsyntax-only", os.DevNull)
	plan.Dir = "/"
	planned, err := supervisor.Run(ctx, plan, 30*time.Second)
	if err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", path, err)
	}
	files := host.Distinct([]string{path})
	if m := frontEndLine.FindStringSubmatch(planned.Output); m != nil {
		files, c.identity = host.Distinct(files, m[1:]), m[0]
	}
	c.Wrapper = len(files) > 1 || host.IsScript(path)
	// Most of a compiler lives in shared libraries and headers, which a rebuild can change on their own.
	for _, file := range slices.Clone(files) {
		resolved, _ := filepath.EvalSymlinks(file) // Distinct has resolved it once
		c.dirs = append(c.dirs, filepath.Dir(resolved))
		files = slices.Concat(files, sharedLibraries(ctx, supervisor, resolved),
			host.Under(filepath.Dir(resolved), "../lib*/clang/*/include/opencl-c*.h"),
			host.Under(filepath.Dir(resolved), "*.cfg"))
	}
	c.files, c.identity = files, c.identity+out.Output
	return c, ctx.Err()
}

// sharedLibraries returns the libraries that an executable loads.
func sharedLibraries(ctx context.Context, supervisor *proc.Supervisor, executable string) []string {
	// ldd fails on a script or a static build, which load none.
	out, _ := supervisor.Run(ctx, exec.Command("ldd", executable), 30*time.Second)
	var paths []string
	for _, m := range sharedLibrary.FindAllStringSubmatch(out.Output, -1) {
		paths = append(paths, m[1])
	}
	return paths
}

// Tool returns the path of a companion program such as ld.lld, preferring
// clang's own version of it, or "" if there is none.
func (c *Clang) Tool(name string) string {
	versioned := fmt.Sprintf("%s-%d", name, c.Major)
	var candidates []string
	for _, dir := range c.dirs {
		candidates = append(candidates, filepath.Join(dir, name), filepath.Join(dir, versioned))
	}
	candidates = slices.Concat(candidates, []string{versioned}, host.Toolchains("bin/"+versioned), []string{name})
	for _, candidate := range candidates {
		if path, err := exec.LookPath(candidate); err == nil {
			return path
		}
	}
	return ""
}

// Under returns what matches pattern below the folder that clang is installed in.
func (c *Clang) Under(pattern string) []string {
	var matches []string
	for _, dir := range c.dirs {
		matches = append(matches, host.Under(filepath.Dir(dir), pattern)...)
	}
	return matches
}
