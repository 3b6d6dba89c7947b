package intercept

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/runners/internal/compiler"
	"github.com/clgap/clgap/runners/internal/host"
)

//go:embed shim
var shim embed.FS

// loaderName is the name under which programs look for OpenCL's loader, and so find the interposer.
const loaderName = "libOpenCL.so.1"

var compileOptions = []string{
	"-std=gnu11", "-O2", "-shared", "-fPIC", "-fvisibility=hidden", "-Wl,-Bsymbolic", "-Wl,-soname," + loaderName,
	"-Wl,--version-script=exports.map", "-o", loaderName, "-ldl", "-lpthread",
}

// compile returns the interposer as a shared library, from the cache or the first compiler that can build it.
func compile(ctx context.Context, m *compiler.Machine) (library []byte, _ error) {
	clangs, err := m.Clangs(ctx)
	if err != nil {
		return nil, err
	}
	var compilers []string
	for _, clang := range clangs {
		compilers = append(compilers, clang.Path)
	}
	if cc, err := exec.LookPath("cc"); err == nil {
		compilers = append(compilers, cc)
	}
	names, _ := fs.Glob(shim, "shim/*") // the pattern is well formed
	files := map[string][]byte{}
	for _, name := range names {
		files[name], _ = shim.ReadFile(name) // it is embedded
	}
	key := digest.Of(files, compileOptions, host.Stamps(compilers...))
	if m.Cache().Get(key, &library) {
		return library, nil
	}
	dir, err := m.Supervisor.TempDir()
	if err == nil {
		err = os.CopyFS(dir, shim)
	}
	if err != nil {
		return nil, err
	}
	dir = filepath.Join(dir, "shim")
	failure := "no C compiler was found"
	for _, path := range compilers {
		cmd := exec.Command(path, slices.Concat(host.Under(dir, "*.c"), compileOptions)...)
		cmd.Dir = dir
		out, err := m.Supervisor.Run(ctx, cmd, time.Minute)
		if err != nil {
			return nil, err
		}
		if library, err = os.ReadFile(filepath.Join(dir, loaderName)); err == nil && out.State.Success() {
			m.Cache().Put(key, library)
			return library, nil
		}
		failure = path + " said: " + strings.Join(wording.Lines(out.Output), "\n  ")
	}
	return nil, errors.New("cannot build the library that stands between the program and OpenCL; " +
		"install clang and the C library's headers (libc6-dev)\n  " + failure)
}

var foundLoader = regexp.MustCompile(`libOpenCL\.so\.1 => (/.*) \(0x`)

// findLoader returns the loader that a program would get without the interposer, or "".
func findLoader(ctx context.Context, m *compiler.Machine, program string) string {
	for _, executable := range []string{program, "/bin/sh"} { // the first may be a script
		cmd := exec.Command("ldd", executable)
		cmd.Env = append(os.Environ(), "LD_PRELOAD="+loaderName)
		out, _ := m.Supervisor.Run(ctx, cmd, time.Minute) // without ldd, nothing is found
		if match := foundLoader.FindStringSubmatch(out.Output); match != nil {
			path, _ := filepath.EvalSymlinks(match[1]) // ldd has just read it
			return path
		}
	}
	return append(host.Toolchains("lib/"+loaderName), "")[0]
}

// A Program is a command, ready to run under the interposer.
type Program struct {
	// Machine holds the scratch folder and the cache.
	Machine *compiler.Machine
	args    []string
	library []byte
	loader  string
}

// Open finds a command and builds the interposer for it.
func Open(ctx context.Context, args []string) (*Program, error) {
	path, err := exec.LookPath(args[0])
	if err != nil {
		return nil, fmt.Errorf("cannot run %s: %w; name an executable file, as in ./app", args[0], errors.Unwrap(err))
	}
	m, err := compiler.NewMachine()
	if err != nil {
		return nil, err
	}
	p := &Program{Machine: m, args: args, loader: findLoader(ctx, m, path)}
	// The dynamic linker splits its variables at these, and a socket's address is short.
	if dir := m.Supervisor.Scratch(); strings.ContainsAny(dir, " :;$") || len(dir) > 88 {
		err = fmt.Errorf("a library cannot be preloaded from %s; set TMPDIR to a short path without spaces or colons",
			filepath.Dir(dir))
	} else {
		p.library, err = compile(ctx, m)
	}
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return p, nil
}

// install puts the interposer into dir, and returns the variables that lead a program to it.
func (p *Program) install(dir string, timed bool) ([]string, error) {
	library := filepath.Join(dir, loaderName)
	err := errors.Join(os.WriteFile(library, p.library, 0o700), os.Symlink(loaderName, dir+"/libOpenCL.so"))
	if p.loader != "" {
		err = errors.Join(err, os.Symlink(p.loader, dir+"/loader"))
	}
	if timed {
		err = errors.Join(err, os.WriteFile(dir+"/timed", nil, 0o600))
	}
	before := func(name, value string) string { return name + "=" + wording.Join(":", value, os.Getenv(name)) }
	return []string{
		before("LD_PRELOAD", library), before("LD_LIBRARY_PATH", dir), before("OPENCL_LAYERS", library),
		before("ASAN_OPTIONS", "verify_asan_link_order=0"),    // which refuses to start behind a preloaded library
		"PYOPENCL_NO_CACHE=1", "OPENCV_OPENCL_CACHE_ENABLE=0", // or they may load binaries of unknown source
	}, err
}
