package target_test

import (
	"bytes"
	"flag"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/kernels"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/target"
)

var sharedKernels = flag.String("kernels", "nbody.cl",
	"a pattern for the corpus's sources on which shared front ends are tested")

func TestASharedFrontEndChangesNoByte(t *testing.T) {
	names, _ := fs.Glob(kernels.Sources(), *sharedKernels)
	for processor, own := range map[*target.Target]string{
		named(t, "sm_90"): "-nvptx-sched4reg", named(t, "gfx942"): "-amdgpu-sched-strategy=max-ilp",
	} {
		tc := toolchain(t, processor, spec.CompilerTable{Clang: "clang-22"})
		for _, name := range names {
			compile := func(mayShare bool, flags string) (binary []byte, shared bool) {
				tree, err := source.Snapshot(kernels.Sources(), "", []string{name}, strings.Fields("-O3 "+flags))
				if err != nil {
					t.Fatal(err)
				}
				out, err := tc.Build(t.Context(), build.Request{Source: tree, Timeout: time.Minute, MayShare: mayShare})
				if err != nil {
					t.Fatal(name, flags, err)
				}
				return out.Binary.Bytes, slices.Contains(slices.Concat(out.Commands...), "-disable-llvm-passes")
			}
			for i := range 8 {
				compile(true, fmt.Sprint("-mllvm -unroll-threshold=", i))
			}
			for flags, want := range map[string]bool{
				"-mllvm -unroll-count=4 -mllvm -disable-lsr":  true,
				"-mllvm -inline-threshold=5000 -mllvm " + own: true,
				"-mllvm -disable-lsr -ffp-contract=fast":      false,
				"-mllvm -disable-lsr -DOTHER":                 false,
			} {
				got, shared := compile(true, flags)
				if alone, _ := compile(false, flags); shared != want || !bytes.Equal(got, alone) {
					t.Errorf("%s for %s with %s: shared %t, want %t; the same bytes: %t",
						name, processor.Name, flags, shared, want, bytes.Equal(got, alone))
				}
			}
		}
	}
}

// BenchmarkSharedFrontEnd reports the time of a sweep's builds with a shared front end over their time without.
func BenchmarkSharedFrontEnd(b *testing.B) {
	tc := toolchain(b, named(b, "gfx942"), spec.CompilerTable{Clang: "clang-22"})
	spent := map[bool]time.Duration{}
	for b.Loop() {
		for i := range 32 {
			options := []string{"-O3", "-mllvm", fmt.Sprint("-unroll-threshold=", 100+i)}
			tree, err := source.Snapshot(kernels.Sources(), "", []string{"nbody.cl"}, options)
			for _, mayShare := range []bool{true, false} {
				if start := time.Now(); err == nil {
					request := build.Request{Source: tree, Timeout: time.Minute, MayShare: mayShare}
					_, err = tc.Build(b.Context(), request)
					spent[mayShare] += time.Since(start)
				}
			}
			if err != nil {
				b.Fatal(err)
			}
		}
	}
	b.ReportMetric(float64(spent[true])/float64(spent[false]), "shared/alone")
}
