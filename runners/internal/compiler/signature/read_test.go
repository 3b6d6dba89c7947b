package signature

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/runners/internal/cache"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/compiler/source"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/target"
	_ "github.com/clgap/clgap/runners/internal/target/amdgpu"
	_ "github.com/clgap/clgap/runners/internal/target/nvptx"
	_ "github.com/clgap/clgap/runners/internal/target/spir"
)

const sample = `
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef float4 quad;
typedef const __global quad *quads;
typedef enum { SLOW, FAST = 3, WIDE } Mode;
struct Node;
typedef struct Node Node;
struct Node { char c; float3 pos; struct { short a; long b; } in[2]; uchar m[2][2]; };
typedef struct { char c; int i; } __attribute__((packed)) Packed;
struct Spaced { char c; char d __attribute__((aligned(32))); };
struct Linked { __global int *next; };
#define pos 1
kernel __attribute__((reqd_work_group_size(WIDE * 2, 1 << 1, 1)))
void k(quads q, global Node *n, Packed p, Mode m, local half *h, constant unsigned (*rows)[4], global void *any,
       volatile global size_t *restrict s, read_only image2d_t picture, sampler_t how) {
  asm("v_nop" : "=v"(m));
  m = __nv_unheard_of(m);
}
#if __OPENCL_C_VERSION__ == 200
kernel void piped(read_only pipe int in, global atomic_uint *counter) {}
#endif
`

func TestEveryClangReadsTheSameSignature(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	supervisor, err := proc.NewSupervisor()
	if err != nil {
		t.Fatal(err)
	}
	defer supervisor.Close()
	clangs, _ := llvm.Find(t.Context(), supervisor, cache.Open(supervisor.Scratch()))
	if len(clangs) == 0 {
		need.Missing(t, "clang")
	}
	for _, clang := range clangs {
		for name, version := range map[string]string{"sm_70": "1.2", "spir64": "2.0", "gfx900": "3.0"} {
			t.Run(clang.Version+"/"+name, func(t *testing.T) {
				files := fstest.MapFS{"k.cl": {Data: []byte(sample)}}
				tree, err := source.Snapshot(files, "", []string{"k.cl"}, []string{"-cl-std=CL" + version})
				if err != nil {
					t.Fatal(err)
				}
				info, _, err := target.Named(name)
				if err != nil {
					t.Fatal(err)
				}
				reader := Reader{Supervisor: supervisor, Cache: cache.Open(""), Clang: clang,
					FrontEnd: target.For(info).FrontEnd}
				for range 2 {
					p, err := reader.Read(t.Context(), build.Request{Source: tree, Timeout: time.Minute})
					if err != nil || p.Broken {
						t.Fatal(err, p)
					}
					checkSample(t, p, version)
					reader.Supervisor = nil // the second reading can start no process
				}
			})
		}
	}
	t.Run("a tree past its limit", func(t *testing.T) {
		table := "constant int table[] = {" + strings.Repeat("1,", 10_000) + "};"
		tree, err := source.Snapshot(fstest.MapFS{"k.cl": {Data: []byte(table)}}, "", []string{"k.cl"}, nil)
		if err != nil {
			t.Fatal(err)
		}
		reader := Reader{Supervisor: supervisor, Cache: cache.Open(""), Clang: clangs[0], mostTree: 1 << 20}
		p, err := reader.Read(t.Context(), build.Request{Source: tree, Timeout: time.Minute})
		if err != nil {
			t.Fatal(err)
		}
		v := p.Check(&spec.Case{Kernel: &spec.Kernel{}}, false)
		if v.Fault != nil || !strings.Contains(fmt.Sprint(v.Warnings), "not checked") {
			t.Errorf("got %+v", v)
		}
	})
}

func checkSample(t *testing.T, p *Program, version string) {
	k := p.Kernel("k")
	var got []string
	for _, param := range k.Params {
		got = append(got, strings.TrimSpace(param.declaration()+" "+param.Object))
	}
	want := []string{"__global float4 *q", "__global struct Node *n", "struct Packed p", "int m",
		"__local half *h", "__constant uint *rows",
		"__global void *any", "__global ulong *s", "image2d_t picture", "sampler_t how"}
	if !slices.Equal(got, want) || !k.Params[0].Const || k.Params[1].Const ||
		!slices.Equal(k.GroupSize, []int{8, 2, 1}) {
		t.Errorf("got %q in groups of %v", got, k.GroupSize)
	}
	for name, want := range map[string]string{
		"Node": "80 .c@0 .pos.s0@16 .pos.s1@20 .pos.s2@24 .in[0].a@32 .in[0].b@40 .in[1].a@48 .in[1].b@56 " +
			".m[0][0]@64 .m[0][1]@65 .m[1][0]@66 .m[1][1]@67",
		"Packed": "5 .c@0 .i@1",
		"Spaced": "64 .c@0 .d@32",
		"Linked": "8its field next is a pointer",
	} {
		s := p.Structs[name]
		words := []string{fmt.Sprint(s.Type.Size, s.Obstacle)}
		for _, c := range s.Type.Components {
			words = append(words, fmt.Sprintf("%s@%d", c.Name, c.Offset))
		}
		if got := strings.Join(words, " "); got != want {
			t.Errorf("%s is %s, want %s", name, got, want)
		}
	}
	piped := p.Kernel("piped")
	if version == "2.0" && (piped.Params[0].Object != "a pipe" || piped.Params[1].Type.Name != "uint") {
		t.Errorf("got %+v", piped)
	}
}
