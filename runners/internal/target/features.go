package target

import (
	"fmt"
	"regexp"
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

var (
	lacksGeneric = regexp.MustCompile(`changes address space of pointer`)
	// lacksSymbol matches a driver's linker that has no code for a builtin; only builtins have mangled names.
	lacksSymbol = regexp.MustCompile(`(?:Cannot find symbol|[Uu]nresolved extern function) '?(_Z\w+)`)
	undeclared  = regexp.MustCompile(
		`(?:undeclared (?:identifier|function)|(?:declaration of|extern) function|unknown type name) '(\w+)'`)
	// ofAnExtension matches the builtins of extensions, and ofVersion2 those that are optional from OpenCL C 2.0 on.
	ofAnExtension = regexp.MustCompile(`^(?:(?:get_\w*)?sub_groups?(?:_\w+)?|(?:intel|amd|arm)_\w+|` +
		`bit_reverse|bitfield_\w+|dot_acc_sat\w*|(?:read|write)_image\w+)$`)
	ofVersion2 = regexp.MustCompile(`^(?:work_group_(?:all|any|broadcast|(?:reduce|scan_(?:in|ex)clusive)_\w+)|` +
		`atomic_(?:fetch_\w+|load\w*|store\w*|exchange\w*|compare_exchange_\w+|flag\w*|u?long|double)|` +
		`memory_(?:scope|order)_\w+|to_(?:global|local|private)|enqueue_kernel|\w+_pipe|pipe|queue_t|ndrange_\w+)$`)
)

// missingBuiltin returns the name of the optional builtin that a compiler or a linker says it lacks, or "".
func missingBuiltin(diagnostic, standard string) string {
	if m := lacksSymbol.FindStringSubmatch(diagnostic); m != nil {
		name, _ := plainName(m[1])
		return name
	}
	if m := undeclared.FindStringSubmatch(diagnostic); m != nil &&
		(ofAnExtension.MatchString(m[1]) || ofVersion2.MatchString(m[1]) && !strings.HasPrefix(standard, "CL1.")) {
		return m[1]
	}
	return ""
}

// MarkUnsupported makes a failed build or load unsupported if it failed
// on a builtin, a type or a version of the language that the device lacks.
func MarkUnsupported(dev *device.Info, standard string, fault *device.Fault) {
	first := fault.Summary()
	if name := missingBuiltin(fault.Diagnostic, standard); name != "" &&
		(fault.Status == result.BuildFailed || fault.Status == result.LoadFailed) {
		fault.Status = result.Unsupported
		fault.Detail = "the builtin " + name + " is not available to this compiler on this device: " + first
	}
	needsGeneric := standard == "CL2.0" && !strings.HasPrefix(dev.Version, "OpenCL 2.") &&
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
