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

	dirs     []string // where its sibling tools are
	files    []string // that make up the compiler
	identity []string // changes whenever the compiler does
}

func (c *Clang) String() string { return strings.TrimSpace(c.Fork + " clang " + c.Version) }

var clangName = regexp.MustCompile(`^clang(-\d+)?$`)

// Find returns the upstream clangs on PATH and in the usual places, newest first.
func Find(ctx context.Context, supervisor *proc.Supervisor, memory cache.Cache) ([]*Clang, error) {
	var paths []string
	for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
		if filepath.IsAbs(dir) {
			paths = append(paths, host.Under(dir, "clang*")...)
		}
	}
	paths = slices.DeleteFunc(paths, func(p string) bool { return !clangName.MatchString(filepath.Base(p)) })
	var found []*Clang
	paths = host.Distinct(paths, host.Under("/usr/lib", "llvm-*/bin/clang"), host.Toolchains("bin/clang"))
	for _, path := range paths {
		c, err := Recall(ctx, supervisor, memory, path)
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err == nil && c.Fork == "" {
			found = append(found, c)
		}
	}
	slices.SortStableFunc(found, func(a, b *Clang) int { return cmp.Compare(b.Major, a.Major) })
	return found, nil
}

var (
	versionLine   = regexp.MustCompile(`(AMD|Apple|Intel)? ?clang version ((\d+)[^\s-]*)`)
	installedDir  = regexp.MustCompile(`(?m)^InstalledDir: (.+)$`)
	sharedLibrary = regexp.MustCompile(`=> (/.*(?:LLVM|clang|lld)[^/]*) \(`)
)

// Open returns the clang with that command name or path.
func Open(ctx context.Context, supervisor *proc.Supervisor, name string) (*Clang, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return nil, fmt.Errorf(
			"cannot find %s; install it, or name an installed clang (`clgap doctor` lists them)", name)
	}
	out, err := supervisor.Run(ctx, exec.Command(path, "--version"), 30*time.Second)
	if err != nil {
		return nil, fmt.Errorf("cannot run %s: %w", path, err)
	}
	m := versionLine.FindStringSubmatch(out.Output)
	if m == nil {
		return nil, fmt.Errorf("%s is no working clang: `--version` printed %q", path, out.Output)
	}
	c := &Clang{Path: path, Fork: m[1], Version: m[2]}
	c.Major, _ = strconv.Atoi(m[3]) // it matched \d+

	// The command may be a wrapper, and most of a compiler lives in shared
	// libraries and headers, which a rebuild can change on their own.
	files := host.Distinct([]string{path})
	if m := installedDir.FindStringSubmatch(out.Output); m != nil {
		files = host.Distinct(files, []string{filepath.Join(m[1], "clang")})
	}
	for _, file := range slices.Clone(files) {
		resolved, _ := filepath.EvalSymlinks(file) // Distinct has resolved it once
		c.dirs = append(c.dirs, filepath.Dir(resolved))
		files = slices.Concat(files, sharedLibraries(ctx, supervisor, resolved),
			host.Under(filepath.Dir(resolved), "../lib*/clang/*/include/opencl-c*.h"),
			host.Under(filepath.Dir(resolved), "*.cfg"))
	}
	c.files, c.identity = files, append(host.Stamps(files...), out.Output)
	return c, ctx.Err()
}

// sharedLibraries returns LLVM's libraries among those that an executable loads.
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
