package target

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// features are the optional types, with what a compiler says where one is missing.
var features = []struct {
	extension, what string
	complaint       *regexp.Regexp
	also            string // its name in OpenCL C 3.0
}{
	{"cl_khr_fp16", "half-precision arithmetic",
		regexp.MustCompile(`cl_khr_fp16|'(__private )?half\d*'|undeclared identifier '\w*half\d*'`), ""},
	{"cl_khr_fp64", "double precision",
		regexp.MustCompile(`cl_khr_fp64|__opencl_c_fp64|'double\d+'`), ",-__opencl_c_fp64"},
}

// Predefined returns the arguments that give clang's preprocessor what the device's own
// compiler would define, so that both compilers take the same branch of an #ifdef.
func (t *Target) Predefined(dev *device.Info) (args []string) {
	var off []string
	for _, f := range features {
		if dev.Driver.Library != "" && !t.HasUnlistedTypes && !dev.Has(f.extension) {
			off = append(off, "-"+f.extension+f.also)
		}
	}
	if off != nil {
		args = []string{"-Xclang", "-cl-ext=" + strings.Join(off, ",")}
	}
	var major, minor int
	if _, err := fmt.Sscanf(dev.Version, "OpenCL %d.%d", &major, &minor); err == nil {
		args = append(args, fmt.Sprintf("-D__OPENCL_VERSION__=%d%d0", major, minor))
	}
	return args
}

var lacksGeneric = regexp.MustCompile(`changes address space of pointer`)

// MarkUnsupported makes a failed build unsupported if it failed on a type or a language version that the device lacks.
func MarkUnsupported(dev *device.Info, options []string, fault *device.Fault) {
	first := fault.Summary()
	needsGeneric := slices.Contains(options, "-cl-std=CL2.0") && !strings.HasPrefix(dev.Version, "OpenCL 2.") &&
		lacksGeneric.MatchString(fault.Diagnostic)
	if fault.Status == result.BuildFailed && (fault.Cause == device.LanguageVersion || needsGeneric) {
		fault.Status = result.Unsupported
		fault.Detail = "the compiler lacks this version of OpenCL C, or a part of it: " + first
	}
	for _, f := range features {
		lacks := dev.Driver.Library != "" && !dev.Has(f.extension)
		if fault.Status == result.BuildFailed && lacks && f.complaint.MatchString(fault.Diagnostic) {
			fault.Status, fault.Detail = result.Unsupported, "the device has no "+f.what+" ("+f.extension+"): "+first
		}
	}
}
