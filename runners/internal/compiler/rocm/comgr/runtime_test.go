package comgr

import (
	"strings"
	"testing"
)

func TestJobsFollowTheRuntime(t *testing.T) {
	const extensionsOption = "-Xclang -cl-ext"
	for _, c := range []struct {
		runtime Runtime
		options string
		want    []string
	}{
		{Runtime{Version{3, 0}, "gfx1100", 5, "", false}, "-cl-std=CL1.2 -D A=1 -Wb,-x=1,-mllvm,-y " +
			"-Wf,-fno-unroll-loops -O2", []string{
			"ADD_PRECOMPILED_HEADERS",
			"COMPILE_SOURCE_WITH_DEVICE_LIBS_TO_BC -O2 -cl-kernel-arg-info -DA=1 " +
				"-fno-unroll-loops -mllvm -x=1 -mllvm -y " +
				"-D__OPENCL_VERSION__=200 -D__IMAGE_SUPPORT__=1 " + extensionsOption +
				" -mllvm -amdgpu-prelink -mcode-object-version=5",
			"LINK_BC_TO_BC",
			"CODEGEN_BC_TO_RELOCATABLE -mllvm -x=1 -mllvm -y -O2 -cl-kernel-arg-info -DA=1 -fno-unroll-loops " +
				"-mllvm -amdgpu-internalize-symbols -mcode-object-version=5",
			"LINK_RELOCATABLE_TO_EXECUTABLE",
		}},
		{Runtime{Version{2, 6}, "gfx803", 5, "", false}, "-cl-finite-math-only -cl-opt-disable", []string{
			"ADD_PRECOMPILED_HEADERS",
			"COMPILE_SOURCE_TO_BC -O0 -cl-kernel-arg-info -cl-finite-math-only " +
				"-D__OPENCL_VERSION__=120 -D__IMAGE_SUPPORT__=1 " +
				extensionsOption + " -mllvm -amdgpu-prelink -mcumode -mwavefrontsize64 -mcode-object-version=5",
			"ADD_DEVICE_LIBRARIES daz_opt finite_only wavefrontsize64 code_object_v5",
			"LINK_BC_TO_BC",
			"CODEGEN_BC_TO_RELOCATABLE -O0 -cl-kernel-arg-info -cl-finite-math-only " +
				"-mllvm -amdgpu-internalize-symbols -mcumode -mwavefrontsize64 -mcode-object-version=5",
			"LINK_RELOCATABLE_TO_EXECUTABLE",
		}},
	} {
		job, err := c.runtime.Build("", strings.Fields(c.options), false)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, s := range job.Steps {
			line := strings.Join(append([]string{string(s.Action)}, s.Options...), " ")
			got = append(got, strings.Replace(line, "=+"+strings.Join(extensions, ",+"), "", 1))
		}
		if got, want := strings.Join(got, "\n"), strings.Join(c.want, "\n"); got != want {
			t.Errorf("%+v:\n%s\nwant\n%s", c.runtime, got, want)
		}
	}
}

func TestUniformGroupsAreNoOptionOfOpenCL12(t *testing.T) {
	for standard, refused := range map[string]bool{"": true, "-cl-std=CL1.2": true, "-cl-std=CL2.0": false} {
		if _, err := parseOptions(strings.Fields("-cl-uniform-work-group-size " + standard)); (err != nil) != refused {
			t.Errorf("%q: got %v", standard, err)
		}
	}
}
