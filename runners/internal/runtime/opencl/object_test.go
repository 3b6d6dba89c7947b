package opencl_test

import (
	"bytes"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/kernels"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/runtime/opencl"
	"github.com/clgap/clgap/runners/internal/worker"
)

var corpusKernels = flag.String("kernels", "nbody", "a pattern for the kernels whose objects are tested")

func TestObjectsLinkToTheCodeOfAFullBuild(t *testing.T) {
	supervisor := must(proc.NewSupervisor())
	defer supervisor.Close()
	toolchainICD := filepath.Join(need.Toolchain(t, "pocl"), "etc/OpenCL/vendors/pocl.icd")
	for _, icd := range []string{need.CPUDevice(t), toolchainICD} {
		driver := device.Driver{Runtime: opencl.Name, Library: strings.TrimSpace(string(must(os.ReadFile(icd))))}
		for _, k := range must(configs.Embedded()).Spec.Kernels {
			if !must(path.Match(*corpusKernels, k.Name)) {
				continue
			}
			wasObject, linked := machineCode(t, supervisor, driver, k)
			wasObjectToo, built := machineCode(t, supervisor, driver, k, "-w")
			if !wasObject || wasObjectToo || len(built) == 0 || !slices.EqualFunc(linked, built, bytes.Equal) {
				t.Errorf("%s on %s: the code differs, in %d and %d files; objects: %t and %t",
					k.Name, driver.Library, len(linked), len(built), wasObject, wasObjectToo)
			}
		}
	}
}

// machineCode builds and checks a kernel, and returns what PoCL generated for its launches.
func machineCode(t *testing.T, supervisor *proc.Supervisor, driver device.Driver, k *spec.Kernel,
	options ...string) (wasObject bool, code [][]byte) {
	cache, dir := t.TempDir(), t.TempDir()
	w := must(worker.Start(supervisor, "POCL_CACHE_DIR="+cache))
	defer w.Close()
	call := func(q worker.Request) worker.Reply { return must(w.Call(t.Context(), worker.Transferring, q)) }
	var values []any
	for _, p := range k.Params {
		values = append(values, p.Values[0])
	}
	c := must(configs.Case(k, spec.Emulator, values))
	tree := must(source.Snapshot(kernels.Sources(), "", k.Sources, k.Options))
	if err := tree.Write(dir); err != nil {
		t.Fatal(err)
	}
	text, options := tree.ForDriver(slices.Concat([]string{"-cl-std=CL1.2"}, tree.Options, c.Defines, options))
	call(worker.Open{Device: call(worker.List{Driver: driver}).Devices[0]})
	compiled := call(worker.Compile{Dir: dir, Sources: []string{text}, Options: options})
	call(worker.SetData{Data: must(kernels.Prepare(c, 1))})
	call(worker.Load{Binary: device.Binary{Bytes: compiled.Binary}, Steps: c.Steps})
	call(worker.Check{Limit: time.Minute})
	// Only code that is made for a launch says that its global offset is 0.
	for _, file := range must(filepath.Glob(filepath.Join(cache, "*/*/*/*goffs0*/*.so"))) {
		code = append(code, must(os.ReadFile(file)))
	}
	slices.SortFunc(code, bytes.Compare)
	return compiled.Object, code
}

// BenchmarkCompileObject reports the time that PoCL takes to give an object over its time for an executable.
func BenchmarkCompileObject(b *testing.B) {
	b.Setenv("POCL_CACHE_DIR", b.TempDir())
	driver := device.Driver{Library: strings.TrimSpace(string(must(os.ReadFile(need.CPUDevice(b)))))}
	dev := must(opencl.Open(must(opencl.List(driver, false))[0]))
	text := string(must(fs.ReadFile(kernels.Sources(), "blackscholes.cl")))
	if _, log, err := dev.Compile([]string{text}, nil); err != nil { // the first build also starts the compiler
		b.Fatal(err, log)
	}
	var object, executable time.Duration
	for i := 0; b.Loop(); i++ {
		start := time.Now()
		if binary, _ := dev.CompileObject(text, []string{fmt.Sprint("-DOBJECT=", i)}); binary == nil {
			b.Fatal("PoCL gave no object")
		}
		object, start = object+time.Since(start), time.Now()
		if _, log, err := dev.Compile([]string{text}, []string{fmt.Sprint("-DEXECUTABLE=", i)}); err != nil {
			b.Fatal(err, log)
		}
		executable += time.Since(start)
	}
	b.ReportMetric(float64(object)/float64(executable), "object/executable")
}
