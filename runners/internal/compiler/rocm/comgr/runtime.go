package comgr

import (
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// The names of an Outcome's files.
const (
	Executable   = "kernel.hsaco"
	Assembly     = "kernel.s"
	IR           = "kernel.ll"
	Preprocessed = "kernel.i"
)

// A Runtime imitates the ROCm runtime that was released with a version of comgr, on one processor and with its
// default settings. Its jobs follow compileImplLC and linkImplLC in ROCm/clr's rocclr/device/devprogram.cpp.
type Runtime struct {
	Version    Version
	TargetID   string
	CodeObject int
	// Header, if set, is an opencl-c-base.h to use in place of the precompiled header.
	Header string
	// AllBuiltins asks for the full header beside it, which is slower, but declares AMD's own builtins.
	AllBuiltins bool
}

// CodeObject returns the version of code object that the runtime of this comgr asks for.
func (v Version) CodeObject() int {
	if v.before(2, 5) {
		return 4
	}
	return 5
}

// extensions are those that the runtime enables in clang for every ROCm device.
var extensions = []string{
	"cl_khr_fp64", "cl_khr_global_int32_base_atomics", "cl_khr_global_int32_extended_atomics",
	"cl_khr_local_int32_base_atomics", "cl_khr_local_int32_extended_atomics", "cl_khr_int64_base_atomics",
	"cl_khr_int64_extended_atomics", "cl_khr_3d_image_writes", "cl_khr_byte_addressable_store", "cl_khr_fp16",
	"cl_amd_device_attribute_query", "cl_amd_media_ops", "cl_amd_media_ops2", "cl_khr_image2d_from_buffer",
	"cl_khr_subgroups", "cl_amd_copy_buffer_p2p", "cl_amd_assembly_program",
}

// Preprocess returns the job that expands the macros in source. It needs no header and no device library.
func Preprocess(targetID, source string) *Job {
	return &Job{TargetID: targetID, Language: openCL12, Source: source,
		Steps: []Step{{Action: preprocess, Keep: Preprocessed}}}
}

// Build returns the job of a clBuildProgram, or the fault of options that the runtime would not take.
func (r Runtime) Build(source string, buildOptions []string, listings bool) (*Job, error) {
	o, err := parseOptions(buildOptions)
	if err != nil {
		return nil, err
	}
	machine := []string{fmt.Sprintf("-mcode-object-version=%d", r.CodeObject)}
	if r.wave64() {
		machine = slices.Insert(machine, 0, "-mcumode", "-mwavefrontsize64")
	}
	front := slices.Concat([]string{o.level}, o.clang, o.llvm, r.deviceOptions(),
		[]string{"-mllvm", "-amdgpu-prelink"}, machine)
	back := slices.Concat(o.llvm, []string{o.level}, o.clang,
		[]string{"-mllvm", "-amdgpu-internalize-symbols"}, machine)
	// The runtime repeats -I here, where all that it does is draw a warning.
	back = slices.DeleteFunc(back, func(option string) bool { return strings.HasPrefix(option, "-I") })

	j := &Job{TargetID: r.TargetID, Language: o.language, Source: source}
	switch {
	case r.Header != "" && r.AllBuiltins:
		front = append(front, "-include", filepath.Join(filepath.Dir(r.Header), "opencl-c.h"))
	case r.Header != "":
		front = append(front, "-Xclang", "-fdeclare-opencl-builtins", "-include", r.Header)
	case r.Version.before(4, 0):
		j.Steps = []Step{{Action: addHeaders}}
	}
	if r.Version.before(2, 8) { // up to ROCm 6.1
		j.Steps = append(j.Steps, Step{Action: compile, Options: front},
			Step{Action: addLibraries, Options: r.libraries(o)})
	} else {
		j.Steps = append(j.Steps, Step{Action: compileWithLibraries, Options: front})
	}
	j.Steps = append(j.Steps, Step{Action: linkBitcode})
	if listings {
		j.Steps = append(j.Steps,
			Step{Action: generateAssembly, Options: append(slices.Clone(back), "-emit-llvm"), Keep: IR, Aside: true},
			Step{Action: generateAssembly, Options: back, Keep: Assembly, Aside: true})
	}
	j.Steps = append(j.Steps,
		Step{Action: generateObject, Options: back}, Step{Action: linkExecutable, Keep: Executable})
	return j, nil
}

// generation returns 9 for gfx90a and 11 for gfx1100.
func (r Runtime) generation() int {
	processor, _, _ := strings.Cut(strings.TrimPrefix(r.TargetID, "gfx"), ":")
	n, _ := strconv.Atoi(processor[:max(0, len(processor)-2)]) // the library refuses what is no target id
	return n
}

func (r Runtime) wave64() bool { return r.generation() < 10 }

// deviceOptions are what the runtime derives from the device's properties. It
// also defines CL_DEVICE_MAX_GLOBAL_VARIABLE_SIZE, which only a card can tell.
func (r Runtime) deviceOptions() []string {
	list := []string{"-D__OPENCL_VERSION__=200"}
	if r.generation() < 9 {
		list = []string{"-D__OPENCL_VERSION__=120"}
	}
	// gfx94x and gfx95x have no image instructions.
	if !strings.HasPrefix(r.TargetID, "gfx94") && !strings.HasPrefix(r.TargetID, "gfx95") {
		list = append(list, "-D__IMAGE_SUPPORT__=1")
	}
	return append(list, "-Xclang", "-cl-ext=+"+strings.Join(extensions, ",+"))
}

func (r Runtime) libraries(o *options) []string {
	names := o.libraries(r.generation() < 9)
	if r.wave64() {
		names = append(names, "wavefrontsize64")
	}
	// The first releases of 2.4 refuse this option, and link for version 4.
	if !r.Version.before(2, 5) || r.CodeObject != 4 {
		names = append(names, fmt.Sprintf("code_object_v%d", r.CodeObject))
	}
	return names
}
