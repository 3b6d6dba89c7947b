package opencl

import (
	"cmp"
	"crypto/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/host"
)

// Drivers lists the drivers that may be installed, without loading any: those
// that an ICD loader would find, those among clgap's own toolchains, and GPU
// drivers that are often installed but not registered. One library may be
// listed under several names.
func Drivers() []device.Driver {
	var drivers []device.Driver
	for _, name := range filepath.SplitList(os.Getenv("OCL_ICD_FILENAMES")) {
		if name != "" {
			drivers = append(drivers, device.Driver{Library: name, Origin: "named in OCL_ICD_FILENAMES"})
		}
	}
	drivers = append(drivers, registered()...)
	guesses := slices.Concat([]string{"libnvidia-opencl.so.1", "libamdocl64.so"}, host.Distinct(
		rocmDrivers(os.Getenv("ROCM_PATH"), "."),
		rocmDrivers("/opt", "rocm*"),
		host.Under("/opt/amdgpu-pro", "lib*/*/libamdocl*64.so"),
		host.Under("/usr/local/nvidia", "lib64/libnvidia-opencl.so.1"),
	))
	for _, name := range guesses {
		drivers = append(drivers, device.Driver{Library: name, Origin: "installed but not registered", Guessed: true})
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(drivers, func(d device.Driver) bool {
		again := seen[d.Library]
		seen[d.Library] = true
		return again
	})
}

// rocmDrivers returns the drivers in each installation of ROCm that pattern matches under dir.
func rocmDrivers(dir, pattern string) (found []string) {
	for _, folder := range []string{"lib", "lib/opencl", "core*/lib", "core*/lib/opencl", "opencl/lib"} {
		found = append(found, host.Under(dir, filepath.Join(pattern, folder, "libamdocl64.so*"))...)
	}
	return found
}

// registered reads the .icd files. OCL_ICD_VENDORS replaces the usual folders
// and, as with ocl-icd, may be a folder, one .icd file or a library.
func registered() []device.Driver {
	system := cmp.Or(os.Getenv("OPENCL_VENDOR_PATH"), "/etc/OpenCL/vendors")
	files := append(host.Under(system, "*.icd"), host.Toolchains("etc/OpenCL/vendors/*.icd")...)
	if chosen := os.Getenv("OCL_ICD_VENDORS"); chosen != "" {
		switch info, err := os.Stat(chosen); {
		case err == nil && info.IsDir():
			files = host.Under(chosen, "*.icd")
		case strings.HasSuffix(chosen, ".icd"):
			files = host.Distinct([]string{chosen, filepath.Join(system, chosen)})
		default:
			return []device.Driver{{Library: chosen, Origin: "named in OCL_ICD_VENDORS"}}
		}
	}
	var drivers []device.Driver
	for _, file := range files {
		text, _ := os.ReadFile(file) // an unreadable file registers nothing
		if name, _, _ := strings.Cut(strings.TrimSpace(string(text)), "\n"); name != "" {
			drivers = append(drivers, device.Driver{Library: strings.TrimSpace(name), Origin: "registered in " + file})
		}
	}
	return drivers
}

// environment returns the variables that keep drivers from serving code that an
// earlier run built, and that keep comgr's messages in its build log. scratch is a folder
// that is removed when this run ends.
func environment(scratch string) []string {
	return []string{
		"CUDA_CACHE_DISABLE=0",
		"CUDA_CACHE_PATH=" + filepath.Join(scratch, "cuda"),
		"AMD_COMGR_CACHE=0",
		"AMD_COMGR_EMIT_VERBOSE_LOGS=0",
		"AMD_COMGR_REDIRECT_LOGS=0",
		"MESA_SHADER_CACHE_DISABLE=true",
		"NEO_CACHE_PERSISTENT=0",
		"POCL_CACHE_DIR=" + filepath.Join(scratch, "pocl"),
		"POCL_KERNEL_CACHE=1",
	}
}

// privateCache returns the variable that gives a worker a PoCL cache to itself.
// Two processes that build the same source in one cache damage each other's binary.
func privateCache(scratch string) []string {
	return []string{"POCL_CACHE_DIR=" + filepath.Join(scratch, "pocl-"+rand.Text())}
}

// settings returns the user's variables that change what a driver builds or how it runs. Those that
// only choose among the cards are left out, since a scheduler gives each job other values.
func settings() []string {
	return slices.DeleteFunc(variables("POCL_", "AMD_OCL_", "AMD_COMGR_", "HSA_", "ROCR_", "GPU_", "RUSTICL_"),
		func(v string) bool { return hasAnyPrefix(v, "ROCR_VISIBLE_DEVICES=", "GPU_DEVICE_ORDINAL=") })
}

// optionWarnings warns of each of the user's variables that adds options to the driver's builds.
func optionWarnings() (warnings []string) {
	const warning = " adds options to the vendor's builds alone; unset it, or move them into the suite"
	found := variables("AMD_OCL_BUILD_OPTIONS", "AMD_COMGR_DRIVER_OPTIONS_APPEND=", "POCL_EXTRA_BUILD_FLAGS=")
	for _, v := range found {
		warnings = append(warnings, v+warning)
	}
	return warnings
}

// variables returns, in order, each NAME=VALUE of the environment that has one of the prefixes.
func variables(prefixes ...string) []string {
	found := slices.DeleteFunc(os.Environ(), func(v string) bool { return !hasAnyPrefix(v, prefixes...) })
	slices.Sort(found)
	return found
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}
