package target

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
)

var sharedKernels = flag.String("kernels", "nbody.cl", "a pattern for the corpus's sources on which shared front ends are tested")

func TestASharedFrontEndChangesNoByte(t *testing.T) {
	names, _ := fs.Glob(kernels.Sources(), *sharedKernels)
	for target, own := range map[Target]string{nvptx{90}: "-nvptx-sched4reg", amdgpu{id: "gfx942"}: "-amdgpu-sched-strategy=max-ilp"} {
		tc := toolchain(t, target, spec.CompilerTable{Clang: "clang-22"})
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
					t.Errorf("%s for %s with %s: shared %t, want %t; the same bytes: %t", name, target.Name(), flags, shared, want, bytes.Equal(got, alone))
				}
			}
		}
	}
}
