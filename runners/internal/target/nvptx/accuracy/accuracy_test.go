//go:build linux && amd64

package accuracy

import (
	_ "embed"
	"flag"
	"fmt"
	"math"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/runners/internal/cache"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/runtime/opencl"
	"github.com/clgap/clgap/runners/internal/target"
	"github.com/clgap/clgap/runners/internal/target/nvptx"
)

var (
	onPoCL = flag.Bool("pocl", false, "check PoCL's own builtins, to try the test itself")
	count  = flag.Int("inputs", 0, "inputs for a float function, a multiple of 16; other types get a quarter")
	only   = flag.String("only", "",
		`check the functions that match this regular expression, such as "double (sin|cos)"`)
	clangCmd = flag.String("clang", "clang-22", "the compiler")

	//go:embed model.cl
	model string

	libraries = []string{"native+libdevice", "native"}
)

// A library builds kernels on one set of builtins.
type library struct {
	name   string
	widths []string // "" for scalars
	build  func(text string) (device.Binary, error)
}

// A run has a function's results on one library, for each width.
type run struct {
	library string
	outputs [][]byte
}

func TestLibrariesKeepOpenCLLimits(t *testing.T) {
	if *onPoCL {
		dev := openPoCL(t)
		check(t, dev, 1<<17, allFunctions(), library{"PoCL", []string{"", "4"}, driverBuild(dev, "")})
		return
	}
	dev := openNVIDIA(t)
	fmt.Println(dev.Info().Name, dev.Info().DriverVersion)
	var built []library
	for _, name := range libraries {
		if l, err := nativeLibrary(t, dev.Info(), name); err != nil {
			t.Errorf("%s: %v", name, err)
		} else {
			built = append(built, l)
		}
	}
	check(t, dev, 1<<20, allFunctions(), built...)
}

func TestSequencesKeepTheLimitsOnTheWorstInstructions(t *testing.T) {
	calls := map[string]string{
		"float sin(x)": "own_sincos(x).x", "float cos(x)": "own_sincos(x).y",
		"double sin(x)": "own_sincos_near(x).x", "double cos(x)": "own_sincos_near(x).y",
	}
	modelled := []string{"exp(x)", "exp10(x)", "log(x)", "log2(x)", "log10(x)", "pow(x,y)", "powr(x,y)", "atan2(x,y)"}
	for _, call := range modelled {
		calls["float "+call] = "own_" + call
	}
	var functions []function
	for _, f := range allFunctions() {
		if f.call = calls[string(f.of)+" "+f.name]; f.call != "" {
			if f.of == spec.Double {
				f.within = func(x, _ float64) bool { return math.Abs(x) <= 0x1p30 }
			}
			functions = append(functions, f)
		}
	}
	dev := openPoCL(t)
	check(t, dev, 1<<18, functions, library{"model", []string{""}, driverBuild(dev, model+nvptx.Sequences())})
}

func TestEveryFunctionBuildsForNVPTX(t *testing.T) {
	need.Toolchain(t, "libdevice")
	for _, name := range libraries {
		l, err := nativeLibrary(t, &device.Info{ComputeCapability: 90}, name)
		if err != nil {
			need.Missing(t, fmt.Sprintf("a library (%v)", err))
		}
		binary, err := l.build(l.kernels(allFunctions()))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		text := string(binary.Bytes)
		if !strings.Contains(text, "sqrt.approx.f32") || strings.Contains(text, "sqrt.rn.f32") {
			t.Errorf("%s does not take float square roots by the approximate instruction alone", name)
		}
	}
}

func allFunctions() []function {
	return slices.Concat(mathFunctions(spec.Float), mathFunctions(spec.Double),
		integerFunctions("int"), integerFunctions("uint"), integerFunctions("long"), integerFunctions("ulong"))
}

func (l *library) has(f *function) bool { return !f.libdeviceOnly || l.name != "native" }

// kernels returns the source of a kernel kN_WIDTH for each function N that l has.
func (l *library) kernels(functions []function) string {
	const kernel = `#undef REAL
#define REAL convert_%[1]s
kernel void k%[3]d_%[2]s(global %[1]s *out, global %[1]s *xs, global %[1]s *ys, global %[1]s *zs, global int%[2]s *ns) {
  size_t i = get_global_id(0);
  %[1]s x = xs[i], y = ys[i], z = zs[i], t;
  int%[2]s n = ns[i], e;
  out[i] = (%[4]s);
}
`
	text := []byte("#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n")
	for i, f := range functions {
		for _, width := range l.widths {
			if l.has(&f) {
				text = fmt.Appendf(text, kernel, string(f.of)+width, width, i, f.call)
			}
		}
	}
	return string(text)
}

// check runs and judges functions on every core, a few to a program.
func check(t *testing.T, dev *opencl.Context, floats int, functions []function, libraries ...library) {
	if *count > 0 {
		floats = *count
	}
	chosen, err := regexp.Compile(*only)
	if err != nil {
		t.Fatalf("-only: %v", err)
	}
	functions = slices.DeleteFunc(functions, func(f function) bool {
		return !chosen.MatchString(string(f.of) + " " + f.name)
	})
	b := &bench{dev: dev, inputs: map[spec.Scalar]*inputs{}, buffers: map[spec.Scalar][]device.Buffer{}}
	for _, f := range functions {
		if b.inputs[f.of] == nil {
			if err := b.prepare(f.of, floats); err != nil {
				t.Fatal(err)
			}
		}
	}
	var wg sync.WaitGroup
	programs := min(runtime.GOMAXPROCS(0), len(functions))
	for first := range programs {
		var share []function
		for i := first; i < len(functions); i += programs {
			share = append(share, functions[i])
		}
		wg.Go(func() { b.checkShare(t, share, libraries) })
	}
	wg.Wait()
}

// A bench is a device with the inputs of each type on it.
type bench struct {
	dev     *opencl.Context
	inputs  map[spec.Scalar]*inputs
	buffers map[spec.Scalar][]device.Buffer // the output, then the inputs' columns
	turn    sync.Mutex                      // held while an output is in use
}

func (b *bench) prepare(s spec.Scalar, count int) error {
	if s != spec.Float {
		count /= 4
	}
	in := makeInputs(s, count)
	b.inputs[s] = in
	for _, data := range append([][]byte{in.columns[0]}, in.columns[:]...) {
		buffer, err := b.dev.Alloc(len(data), 1)
		if err != nil {
			return err
		}
		if err := buffer.Write(0, data); err != nil {
			return err
		}
		b.buffers[s] = append(b.buffers[s], buffer)
	}
	return nil
}

func (b *bench) checkShare(t *testing.T, functions []function, libraries []library) {
	programs := make([]device.Program, len(libraries))
	for k, l := range libraries {
		if !slices.ContainsFunc(functions, func(f function) bool { return l.has(&f) }) {
			continue
		}
		var log string
		binary, err := l.build(l.kernels(functions))
		if err == nil {
			programs[k], log, err = b.dev.Load(binary)
		}
		if err != nil {
			t.Errorf("%s: %v\n%s", l.name, err, log)
			programs[k] = nil
		}
	}
	for i, f := range functions {
		var runs []run
		for k, l := range libraries {
			if programs[k] == nil || !l.has(&f) {
				continue
			}
			if outputs, err := b.launch(programs[k], i, f.of, l.widths); err != nil {
				t.Errorf("%s %s %s: %v", l.name, f.of, f.name, err)
			} else {
				runs = append(runs, run{l.name, outputs})
			}
		}
		f.judge(t, b.inputs[f.of], runs)
	}
}

func (b *bench) launch(p device.Program, index int, s spec.Scalar, widths []string) (outputs [][]byte, err error) {
	b.turn.Lock()
	defer b.turn.Unlock()
	buffers, count := b.buffers[s], b.inputs[s].count
	for _, width := range widths {
		step := spec.Step{Entry: fmt.Sprintf("k%d_%s", index, width),
			Global: []int{count / map[string]int{"": 1, "4": 4}[width]}}
		for i := range buffers {
			step.Args = append(step.Args, spec.Arg{Kind: spec.BufferArg, Buffer: i})
		}
		output := make([]byte, count*s.Size())
		if err := buffers[0].Write(0, output); err != nil { // so that no earlier result can pass
			return nil, err
		}
		if _, err := p.Launch(&step, buffers); err != nil {
			return nil, err
		}
		if err := buffers[0].Read(0, output); err != nil {
			return nil, err
		}
		outputs = append(outputs, output)
	}
	return outputs, nil
}

func open(t *testing.T, info device.Info) *opencl.Context {
	dev, err := opencl.Open(info)
	if err != nil {
		t.Fatal(err)
	}
	return dev
}

func openNVIDIA(t *testing.T) *opencl.Context {
	for _, driver := range opencl.Drivers() {
		if strings.Contains(driver.Library, "nvidia") {
			if found, err := opencl.List(driver, false); err == nil && len(found) > 0 {
				return open(t, found[0])
			}
		}
	}
	t.Skip("this host has no NVIDIA GPU with an OpenCL driver")
	return nil
}

func openPoCL(t *testing.T) *opencl.Context {
	need.CPUDevice(t)
	t.Setenv("POCL_CACHE_DIR", t.TempDir())
	found, err := opencl.List(device.Driver{Library: "libpocl.so.2"}, false)
	if err != nil || len(found) == 0 {
		t.Fatalf("PoCL has no device: %v", err)
	}
	return open(t, found[0])
}

// driverBuild builds with the driver's compiler, after a preamble.
func driverBuild(dev *opencl.Context, preamble string) func(string) (device.Binary, error) {
	return func(text string) (device.Binary, error) {
		binary, log, err := dev.Compile([]string{preamble + text}, []string{"-w"})
		if err != nil {
			err = fmt.Errorf("%w\n%s", err, log)
		}
		return device.Binary{Bytes: binary}, err
	}
}

func nativeLibrary(t *testing.T, info *device.Info, name string) (library, error) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	supervisor, err := proc.NewSupervisor()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = supervisor.Close() })
	clang, err := llvm.Open(t.Context(), supervisor, need.Program(t, *clangCmd))
	if err != nil {
		t.Fatal(err)
	}
	recipes, err := target.For(info).Recipes(clang, &spec.CompilerTable{Library: name})
	if err != nil {
		return library{}, err
	}
	toolchain, err := llvm.New(t.Context(), supervisor, cache.Open(""), recipes[0])
	if err != nil {
		t.Fatal(err)
	}
	return library{name, []string{"", "4"}, func(text string) (device.Binary, error) {
		tree, err := source.Snapshot(fstest.MapFS{"k.cl": {Data: []byte(text)}}, "", []string{"k.cl"}, []string{"-O3"})
		if err != nil {
			return device.Binary{}, err
		}
		out, err := toolchain.Build(t.Context(), build.Request{Source: tree, Timeout: 5 * time.Minute})
		if err != nil {
			err = fmt.Errorf("%w\n%s", err, out.Log)
		}
		return out.Binary, err
	}}, nil
}
