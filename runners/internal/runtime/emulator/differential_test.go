package emulator_test

import (
	"cmp"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/measure/bench"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/runtime/emulator"
	"github.com/clgap/clgap/runners/internal/runtime/opencl"
)

var (
	seedCount  = flag.Int("seeds", 4, "how many generated kernels to compare with PoCL")
	firstSeed  = flag.Int("first-seed", 0, "the seed of the first generated kernel")
	everyBuild = flag.Bool("every-build", false, "build each generated kernel in every way, not in a quarter of them")
	moreFlags  = flag.String("clang-flags", "", "further `flags` for each generated kernel's build, such as -O0")
	reference  = flag.String("reference", "", "the `library` of a driver to use in place of PoCL, such as Oclgrind's")
	keepIn     = flag.String("keep", "", "a `folder` for the generated sources and their code objects")
)

// buildsOfSeed returns a build at each level. Four seeds in a row cover every build.
func buildsOfSeed(seed int) (builds []build) {
	for turn, level := range []string{"-O1", "-O2", "-O3"} {
		for _, clang := range []string{"clang-19", "clang-22"} {
			for _, processor := range []string{"gfx803", "gfx942"} {
				if *everyBuild || (seed+turn)%4 == 0 {
					builds = append(builds, build{processor, clang, level})
				}
				turn++
			}
		}
	}
	return builds
}

// TestGeneratedKernelsAgreeWithPoCL finds the instructions that the emulator
// lacks or gets wrong. To look into a failure:
//
//	go test ./runners/internal/runtime/emulator -run 'Generated/./gfx803-clang-19-O2' \
//		-first-seed 7 -seeds 1 -every-build -keep DIR
//
// The compiler or PoCL may be at fault, so ask a second driver with -reference, and read the assembly:
//   - seed 53: PoCL gets the cosine of a float2 wrong;
//   - seed 63: clang 19 leaves the index of a local store unscaled;
//   - seed 121: clang 19 divides a ulong of all ones in 32 bits;
//   - seed 300: clang 19 and 22 drop the clamp of an add_sat with a constant on gfx803;
//   - seed 303: PoCL gets a loop wrong that work-items leave at different times.
func TestGeneratedKernelsAgreeWithPoCL(t *testing.T) {
	icd, err := os.ReadFile(need.CPUDevice(t))
	if err != nil {
		t.Fatal(err)
	}
	pocl := device.Driver{Runtime: opencl.Name, Library: cmp.Or(*reference, strings.TrimSpace(string(icd)))}
	supervisor, err := proc.NewSupervisor()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = supervisor.Close() })

	for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			kernel := generateKernel(uint64(seed))
			want, err := kernel.RunOn(t.Context(), supervisor, pocl)
			if err != nil {
				t.Fatal(err)
			}
			for _, b := range buildsOfSeed(seed) {
				t.Run(b.String(), func(t *testing.T) {
					got, err := emulateGenerated(b.processor, compileGenerated(t, b, seed, kernel.Source), kernel)
					if err == nil {
						err = kernel.Compare(got, want)
					}
					if err != nil {
						t.Errorf("seed %d, %s: %v", seed, b, err)
					}
				})
			}
		})
	}
}

// compileGenerated builds a kernel, and keeps its source and code object if asked to.
func compileGenerated(t *testing.T, b build, seed int, source string) []byte {
	t.Helper()
	keep := func(extension string, content []byte) {
		if *keepIn != "" {
			must(t, os.MkdirAll(*keepIn, 0o755))
			name := fmt.Sprintf("seed%d-%s%s", seed, b, extension)
			must(t, os.WriteFile(filepath.Join(*keepIn, name), content, 0o644))
		}
	}
	keep(".cl", []byte(source))
	object := build{b.processor, b.clang, b.flags + " " + *moreFlags}.object(t, source)
	keep(".co", object)
	return object
}

// emulateGenerated runs a kernel between guard zones and returns its results.
func emulateGenerated(processor string, object []byte, kernel *generatedKernel) ([]byte, error) {
	dev, err := emulator.Open(processor)
	if err != nil {
		return nil, err
	}
	program, _, err := dev.Load(device.Binary{Bytes: object})
	if err != nil {
		return nil, err
	}
	defer program.Free()
	data, err := bench.New(dev, kernel.Data)
	if err != nil {
		return nil, err
	}
	defer data.Free()
	answers, err := data.CaptureReference(func(buffers []device.Buffer) error {
		_, err := program.Launch(&kernel.Step, buffers)
		return err
	})
	return answers[resultsBuffer], err
}
