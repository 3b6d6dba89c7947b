package ptx

import (
	"reflect"
	"slices"
	"testing"

	"github.com/clgap/clgap/suite/result"
)

func TestUndefined(t *testing.T) {
	const module = `
// .func in_a_comment();
.func (.param .b32 r) later (.param .b32 a);
.func (.param .b32 r) __nv_sqrtf
(
	.param .b32 a
)
;
.extern .func outside();
.extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);
.extern .const .align 4 .b8 table[16];
.func (.param .b32 r) later (.param .b32 a) { ret; }
`
	if got, want := Undefined([]byte(module)), []string{"__nv_sqrtf", "outside", "table"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestResources(t *testing.T) {
	const log = `ptxas info    : Compiling entry function 'k2' for 'sm_90a'
ptxas info    : Function properties for k2
ptxas         .     0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads
ptxas info    : Used 14 registers, used 1 barriers
ptxas info    : Compiling entry function 'k' for 'sm_90a'
ptxas info    : Function properties for k
ptxas         .     48 bytes stack frame, 40 bytes spill stores, 64 bytes spill loads
ptxas info    : Used 24 registers, used 0 barriers, 2048 bytes smem
ptxas info    : Function properties for body
ptxas         .     0 bytes stack frame, 8 bytes spill stores, 8 bytes spill loads`
	want := result.Resources{Registers: new(24), Spills: new(12), ScratchBytes: new(48), LocalBytes: new(2048)}
	if got := *Resources(log, "k"); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if got := *Resources(log, "k2").Registers; got != 14 {
		t.Errorf("k2 has %d registers, want 14", got)
	}
	if got := Resources(log, "absent"); got != nil {
		t.Errorf("a kernel that is not in the log has %+v", got)
	}
}
