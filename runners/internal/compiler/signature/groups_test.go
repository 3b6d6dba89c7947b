package signature

import (
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/runners/internal/cache"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/proc"
)

// Each kernel's name starts with what must be found of it.
const grouped = `
int place(void) { return get_local_id(0); }
int twice(int x) { return 2 * x; }
kernel void free_plain(global int *y) { y[get_global_id(0)] = twice(get_global_size(0)); }
kernel void groups_called(global int *y) { y[get_global_id(0)] = twice(place()); }
kernel void groups_counted(global int *y) { y[0] = get_num_groups(0); }
kernel void groups_argument(global int *y, local int *l) { y[0] = l[0]; }
kernel void groups_variable(global int *y) { local int l; l = 1; y[0] = l; }
kernel void waits_barrier(global int *y) { barrier(CLK_GLOBAL_MEM_FENCE); }
kernel void waits_atomic(global int *y) { atomic_inc(y); }
kernel void waits_assembly(global int *y) { __asm__ volatile(""); }
`

func TestWhatAKernelSharesWithOthersIsFound(t *testing.T) {
	supervisor, err := proc.NewSupervisor()
	if err != nil {
		t.Fatal(err)
	}
	defer supervisor.Close()
	memory := cache.In(supervisor.Scratch())
	clangs, _ := llvm.Find(t.Context(), supervisor, memory)
	if len(clangs) == 0 {
		need.Missing(t, "clang")
	}
	read := func(text, standard string) *Program {
		tree, err := source.Snapshot(fstest.MapFS{"k.cl": {Data: []byte(text)}}, "", []string{"k.cl"},
			[]string{standard})
		if err != nil {
			t.Fatal(err)
		}
		reader := Reader{Supervisor: supervisor, Cache: memory, Clang: clangs[0]}
		p, err := reader.Read(t.Context(), build.Request{Source: tree, Timeout: time.Minute})
		if err != nil || p.Broken || len(p.Kernels) == 0 {
			t.Fatal(err, p)
		}
		return p
	}
	for _, k := range read(grouped, "-cl-std=CL1.2").Kernels {
		if k.UsesGroups == strings.HasPrefix(k.Name, "free") || k.Synchronizes != strings.HasPrefix(k.Name, "waits") {
			t.Errorf("%s: uses groups %t, synchronizes %t", k.Name, k.UsesGroups, k.Synchronizes)
		}
	}
	for text, want := range map[string]bool{
		"int n; kernel void k() {}": true, "kernel void k() { static int n; }": true,
		"constant int n = 1; kernel void k(global int *y) { global int *p = y; }": false,
	} {
		if got := read(text, "-cl-std=CL2.0").HasState; got != want {
			t.Errorf("%s: has state %t", text, got)
		}
	}
}
