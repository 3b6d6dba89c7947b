package blame

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/wording"
	"github.com/clgap/clgap/suite/result"
)

// A build is a variant's recorded commands, ready to be run again with changes.
type build struct {
	tools result.Compiler
	dir   string // has the sources, and what the commands before compile have made
	// compile ends with the source. emit selects its output, which goes to object, and later turn that into the binary.
	compile, emit []string
	object        string
	later         [][]string
}

// A recipe is commands to run in a copy of a folder. The last argument of the last is the file that they make.
type recipe struct {
	label    string
	dir      string
	commands [][]string
}

func (c *Case) unpack(ctx context.Context, rec *result.Record) (*build, error) {
	b := &build{tools: pin.Tools(c.Run, rec), dir: filepath.Join(c.scratch, rec.ID)}
	if !filepath.IsLocal(rec.ID) {
		return nil, fmt.Errorf("the run has a record with the id %q; run it again", rec.ID)
	}
	commands, err := c.Unpack(ctx, rec, b.dir)
	if err != nil {
		return nil, err
	}
	for ; len(commands) > 1 && commands[1][0] == commands[0][0]; commands = commands[1:] {
		if log, err := run(ctx, b.dir, commands[0]); err != nil {
			return nil, fmt.Errorf("cannot build clgap's own builtins again: %w\n%s", err, log)
		}
	}
	main := commands[0]
	end := len(main) - 2 // at -o
	for end > 1 && slices.Contains([]string{"-S", "-c", "-emit-llvm", "-filetype=obj"}, main[end-1]) {
		end--
	}
	b.compile, b.emit, b.object, b.later = main[:end], main[end:len(main)-2], main[len(main)-1], commands[1:]
	return b, nil
}

func (b *build) isLLC() bool { return strings.HasPrefix(b.tools.Version, "llc ") }

var majorVersion = regexp.MustCompile(`\d+`)

func (b *build) major() int {
	major, _ := strconv.Atoi(majorVersion.FindString(b.tools.Version)) // 0 is older than any
	return major
}

// with returns a command with some of LLVM's own options.
func (b *build) with(command []string, options ...string) []string {
	command = slices.Clone(command)
	for _, option := range options {
		if !b.isLLC() {
			command = append(command, "-mllvm")
		}
		command = append(command, option)
	}
	return command
}

// finish returns the commands that go from a compile command to the binary.
func (b *build) finish(compile []string) [][]string {
	return append([][]string{slices.Concat(compile, b.emit, []string{"-o", b.object})}, b.later...)
}

// recipe returns the whole build with some of LLVM's own options.
func (b *build) recipe(options ...string) recipe {
	return recipe{wording.Join(" ", b.tools.Name, strings.Join(options, " ")), b.dir,
		b.finish(b.with(b.compile, options...))}
}

func limitTo(n int) string       { return fmt.Sprint("-opt-bisect-limit=", n) }
func disable(pass string) string { return "-opt-disable=" + pass }

// noPasses keeps clang's optimiser from running. The order of a value's uses steers later passes, so it is kept.
var noPasses = []string{"-Xclang", "-disable-llvm-passes", "-Xclang", "-emit-llvm-uselists"}

// library splits the compile command into the arguments that choose the builtin library, and the rest.
func (b *build) library() (library, rest []string) {
	for args := b.compile; len(args) > 0; {
		to, n := &rest, 1
		if len(args) >= 4 && args[1] == "-mlink-builtin-bitcode" {
			to, n = &library, 4
		} else if args[0] == "-nogpulib" || strings.HasPrefix(args[0], "--rocm-device-lib-path") {
			to = &library
		}
		*to, args = append(*to, args[:n]...), args[n:]
	}
	return library, rest
}

// forIR returns the compile command for IR that has its library already. It lacks the input and the output.
func (b *build) forIR() []string {
	_, args := b.library()
	if args = args[:len(args)-1]; b.isLLC() {
		return args
	}
	command := slices.Concat(args[:1], spec.LLVMIR.ClangArgs, []string{"-nogpulib"})
	for args = args[1:]; len(args) > 0; args = args[1:] {
		switch {
		case len(args) >= 4 && args[1] == "-mlink-bitcode-file":
			args = args[3:]
		case strings.HasPrefix(args[0], "--offload-arch="):
			command = append(command, forProcessor(strings.TrimPrefix(args[0], "--offload-arch="))...)
		case len(args) >= 2 && slices.Contains([]string{"-x", "-include", "-I", "-D"}, args[0]):
			args = args[1:]
		case !ofSource.MatchString(args[0]) && !slices.Contains(spec.LLVMIR.ClangArgs, args[0]):
			command = append(command, args[0])
		}
	}
	return command
}

var ofSource = regexp.MustCompile(`^-([DIU].|(cl-)?std=|Wno-error=|isystem.|idirafter.|nogpuinc|fuse-cuid|fhip-|` +
	`-cuda-(path|device)|-hip-|-no-(gpu|offload))`)

// forProcessor returns the arguments that select, for IR, the processor of a source in CUDA or HIP.
func forProcessor(name string) []string {
	if strings.HasPrefix(name, "sm_") { // the IR names its version of PTX too, but LLVM takes it from here
		return []string{"-target", "nvptx64-nvidia-cuda", "-march=" + name, "--cuda-feature=+ptx80"}
	}
	return []string{"-target", "amdgcn-amd-amdhsa", "-mcpu=" + name}
}

// command returns a process that leaves no crash report behind, and ends with ctx.
func command(ctx context.Context, dir string, args []string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, args[0], args[1:]...)
	cmd.Dir, cmd.Env = dir, append(pin.Environment(), "TMPDIR="+dir, "LLVM_DISABLE_SYMBOLIZATION=1")
	cmd.SysProcAttr, cmd.WaitDelay = &syscall.SysProcAttr{Setpgid: true}, time.Second
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}

// run returns all that a tool prints.
func run(ctx context.Context, dir string, args []string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, spec.DefaultBuildTimeout)
	defer cancel()
	log, err := command(ctx, dir, args).CombinedOutput()
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		log = append(log, "\nerror: the compiler's time is up\n"...)
	}
	return string(log), err
}

// A product is what a recipe has made.
type product struct {
	path string // empty if a command failed
	log  string
}

// make runs a recipe. A command that fails is no error.
func (c *Case) make(ctx context.Context, r recipe) (p product, _ error) {
	dir, err := c.copyOf(r.dir)
	if err != nil {
		return p, err
	}
	for _, args := range r.commands {
		log, err := run(ctx, dir, args)
		if _, failed := errors.AsType[*exec.ExitError](err); failed || ctx.Err() != nil {
			return product{log: p.log + log}, ctx.Err()
		} else if err != nil {
			return p, fmt.Errorf("cannot run the recorded command again: %w; install that tool", err)
		}
		p = product{filepath.Join(dir, args[len(args)-1]), p.log + log}
	}
	return p, nil
}

// copyOf returns a new folder with a link to everything in dir.
func (c *Case) copyOf(dir string) (string, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", err
	}
	linked, err := os.MkdirTemp(c.scratch, "")
	for i := 0; i < len(entries) && err == nil; i++ {
		err = os.Symlink(filepath.Join(dir, entries[i].Name()), filepath.Join(linked, entries[i].Name()))
	}
	return linked, err
}
