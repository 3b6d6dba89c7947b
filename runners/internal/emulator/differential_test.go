package emulator_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/need"
	"github.com/clgap/clgap/runners/internal/bench"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/emulator"
	"github.com/clgap/clgap/runners/internal/emulator/kernelgen"
	"github.com/clgap/clgap/runners/internal/proc"
)

var (
	seedCount  = flag.Int("seeds", 4, "how many generated kernels to compare with PoCL")
	firstSeed  = flag.Int("first-seed", 0, "the seed of the first generated kernel")
	everyBuild = flag.Bool("every-build", false, "build each generated kernel in every way, not in a quarter of them")
	moreFlags  = flag.String("clang-flags", "", "further `flags` for each generated kernel's build, such as -O0")
	keepIn     = flag.String("keep", "", "a `folder` for the generated sources and their code objects")
)

// A generatedBuild is one way to compile a generated kernel.
type generatedBuild struct{ processor, clang, level string }

func (b generatedBuild) String() string { return b.processor + "-" + b.clang + b.level }

// buildsOfSeed returns a build at each level. Four seeds in a row cover every build.
func buildsOfSeed(seed int) (builds []generatedBuild) {
	for turn, level := range []string{"-O1", "-O2", "-O3"} {
		for _, clang := range []string{"clang-19", "clang-22"} {
			for _, processor := range []string{"gfx803", "gfx942"} {
				if *everyBuild || (seed+turn)%4 == 0 {
					builds = append(builds, generatedBuild{processor, clang, level})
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
//	go test ./runners/internal/emulator -run 'Generated/./gfx803-clang-19-O2' -first-seed 7 -seeds 1 -every-build -keep DIR
func TestGeneratedKernelsAgreeWithPoCL(t *testing.T) {
	icd, err := os.ReadFile(need.CPUDevice(t))
	if err != nil {
		t.Fatal(err)
	}
	pocl := device.Driver{Library: strings.TrimSpace(string(icd))}
	keeper, err := proc.NewKeeper()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = keeper.Close() })

	for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			t.Parallel()
			kernel := kernelgen.New(uint64(seed))
			want, err := kernel.RunOn(t.Context(), keeper, pocl)
			if err != nil {
				t.Fatal(err)
			}
			for _, b := range buildsOfSeed(seed) {
				t.Run(b.String(), func(t *testing.T) {
					got, err := emulateGenerated(b.processor, b.compile(t, seed, kernel.Source), kernel)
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

func (b generatedBuild) compile(t *testing.T, seed int, source string) []byte {
	t.Helper()
	dir := *keepIn
	if dir == "" {
		dir = t.TempDir()
	}
	stem := filepath.Join(dir, fmt.Sprintf("seed%d-%s", seed, b))
	if err := os.MkdirAll(dir, 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(stem+".cl", []byte(source), 0o644); err != nil {
		t.Fatal(err)
	}
	library := filepath.Join(need.Toolchain(t, "rocm-device-libs"), "lib", "amdgcn", "bitcode")
	args := []string{"-target", "amdgcn-amd-amdhsa", "-mcpu=" + b.processor, "-mcode-object-version=5", "-cl-std=CL1.2", b.level,
		"--rocm-device-lib-path=" + library, "-w", stem + ".cl", "-o", stem + ".co"}
	if b.clang == "clang-22" { // it does not link these two switches, which the library reads
		for _, file := range []string{"oclc_daz_opt_off.bc", "oclc_correctly_rounded_sqrt_off.bc"} {
			args = append(args, "-Xclang", "-mlink-builtin-bitcode", "-Xclang", filepath.Join(library, file))
		}
	}
	args = append(args, strings.Fields(*moreFlags)...)
	if out, err := exec.CommandContext(t.Context(), need.Program(t, b.clang), args...).CombinedOutput(); err != nil {
		t.Fatalf("seed %d, %s: %v\n%s", seed, b, err, out)
	}
	object, err := os.ReadFile(stem + ".co")
	if err != nil {
		t.Fatal(err)
	}
	return object
}

// emulateGenerated runs a kernel between guard zones and returns its results.
func emulateGenerated(processor string, object []byte, kernel *kernelgen.Kernel) ([]byte, error) {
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
	answers, err := data.Learn(func(buffers []device.Buffer) error {
		_, err := program.Launch(&kernel.Step, buffers)
		return err
	})
	return answers[kernelgen.Results], err
}
