package hip

import (
	"cmp"
	"debug/elf"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/rtc"
)

// builtIn are the headers whose content hiprtc has without an #include.
var builtIn = []string{
	"hip/hip_runtime.h", "hip/hip_fp16.h", "hip/hip_bfloat16.h", "hip/hip_cooperative_groups.h",
	"hip/hip_complex.h", "hip/hip_math_constants.h", "hip/hip_vector_types.h", "hip/math_functions.h",
	"hip/device_functions.h", "hip/hip_common.h",
}

const assertMacro = `#undef assert
#ifdef NDEBUG
#define assert(...) ((void)0)
#else
#define assert(...) ((__VA_ARGS__) ? (void)0 : __builtin_trap())
#endif
`

// standIns returns the files that take the place of headers beside hiprtc's own.
// That lacks the older names of a thread's coordinates, such as hipThreadIdx_x, and assert.
func standIns() map[string]string {
	files := rtc.Headers(builtIn...)
	for _, name := range []string{"assert.h", "cassert", "hip/hip_runtime.h"} {
		files[rtc.Folder+"/"+name] += assertMacro
	}
	for _, name := range []string{"threadIdx", "blockIdx", "blockDim", "gridDim"} {
		for _, axis := range "xyz" {
			files[rtc.Folder+"/hip/hip_runtime.h"] += fmt.Sprintf(
				"#ifndef hip%[1]s_%[3]c\n#define hip%[1]s_%[3]c ((unsigned)%[2]s.%[3]c)\n#endif\n",
				strings.ToUpper(name[:1])+name[1:], name, axis)
		}
	}
	return files
}

const (
	rtcHeader = rtc.Folder + "/hiprtc_runtime.h"
	// shimHeader has what HIP 5's headers expect of a compiler and its libraries, and today's lack.
	shimHeader = rtc.Folder + "/clgap-hip5.h"
)

//go:embed hip5.h
var hip5 string

// headers are the two sets that clang can have. It gets hiprtc's own header where that
// is enough, so that both compilers see the same code, and else those of an installation.
type headers struct {
	ofRTC  map[string]string // nil if hiprtc is not installed
	prefix string            // of the installation, or ""
	isOld  bool              // it is HIP 5
	inputs []string
}

var majorVersion = regexp.MustCompile(`#define HIP_VERSION_MAJOR (\d+)`)

func findHeaders(table *spec.CompilerTable) (*headers, error) {
	h := new(headers)
	if path := find(table, "include/hip/hip_version.h"); path != "" {
		text, _ := os.ReadFile(path) // clang will say what is wrong with it
		m := majorVersion.FindSubmatch(text)
		h.prefix, h.isOld, h.inputs = filepath.Join(path, "../../.."), m != nil && string(m[1]) == "5", []string{path}
	}
	if path := find(table, "lib*/libhiprtc-builtins.so.[6-9]*"); path != "" {
		text, err := headerIn(path)
		if err != nil {
			return nil, fmt.Errorf("cannot read hiprtc's header in %s: %w", path, err)
		}
		h.ofRTC, h.inputs = standIns(), append(h.inputs, path)
		h.ofRTC[rtcHeader] = text
	}
	if h.inputs == nil {
		return nil, errors.New("neither HIP's headers nor hiprtc were found")
	}
	return h, nil
}

// headerIn returns the text that a library has between the two symbols of the header and of its size.
func headerIn(path string) (string, error) {
	f, err := elf.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	symbols, err := f.DynamicSymbols()
	at := map[string]elf.Symbol{}
	for _, s := range symbols {
		at[s.Name] = s
	}
	start, end := at["__hipRTC_header"], at["__hipRTC_header_size"]
	if err != nil || start.Value >= end.Value || int(start.Section) >= len(f.Sections) {
		return "", cmp.Or(err, errors.New("it has none"))
	}
	section := f.Sections[start.Section]
	text, err := io.ReadAll(io.NewSectionReader(section, int64(start.Value-section.Addr), int64(end.Value-start.Value)))
	return strings.TrimRight(string(text), "\x00"), err
}

var (
	hostCall = regexp.MustCompile(`<<<|\bhip(?:Launch|Malloc|Mem|Free|Stream|Event|Device|[GS]et|Error|` +
		`Module)|\bmain\s*\(`)
	systemInclude = regexp.MustCompile(`(?m)^\s*#\s*include\s*<([^>\n]+)>`)
	// forCUDA matches the headers that a source for both languages includes only as CUDA.
	forCUDA = regexp.MustCompile(`^(cuda|mma\.h|cooperative_groups|cub/)`)
)

// suitsRTC reports whether a source is built with hiprtc's header.
func (h *headers) suitsRTC(q build.Request) bool {
	if h.prefix == "" || h.ofRTC == nil {
		return h.ofRTC != nil
	}
	for text := range q.Source.Contents() {
		for _, m := range systemInclude.FindAllSubmatch(text, -1) {
			if _, has := h.ofRTC[rtc.Folder+"/"+string(m[1])]; !has && !forCUDA.Match(m[1]) &&
				!q.Source.Has(string(m[1])) {
				return false
			}
		}
		if hostCall.Match(text) {
			return false
		}
	}
	return true
}

func (h *headers) files(q build.Request) map[string]string {
	if h.suitsRTC(q) {
		return h.ofRTC
	} else if h.isOld {
		return map[string]string{shimHeader: hip5}
	}
	return nil
}

func (h *headers) options(q build.Request) []string {
	if h.suitsRTC(q) {
		return []string{"-nogpuinc", "-D__HIPCC_RTC__", "-isystem" + rtc.Folder, "-include", rtcHeader}
	}
	options := []string{"--hip-path=" + h.prefix}
	if h.isOld {
		options = append(options, "-include", shimHeader)
	}
	return append(options, "-include", "hip/hip_runtime.h")
}
