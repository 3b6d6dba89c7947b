package codeobject

import (
	"slices"
	"strings"
	"unicode"
)

type processor struct {
	name           string
	machine        byte // EF_AMDGPU_MACH
	xnack, sramecc bool
	family         string // the generic processor whose code it runs
	codeNames      string // what the legacy driver and Mesa call it, separated by spaces
}

var processors = []processor{
	{"gfx600", 0x20, false, false, "", "tahiti"},
	{"gfx601", 0x21, false, false, "", "pitcairn capeverde verde"},
	{"gfx602", 0x3a, false, false, "", "oland hainan"},
	{"gfx700", 0x22, false, false, "", "spectre spooky kaveri"},
	{"gfx701", 0x23, false, false, "", "hawaii"},
	{"gfx702", 0x24, false, false, "", ""},
	{"gfx703", 0x25, false, false, "", "kalindi kabini mullins"},
	{"gfx704", 0x26, false, false, "", "bonaire"},
	{"gfx705", 0x3b, false, false, "", ""},
	{"gfx801", 0x28, true, false, "", "carrizo"},
	{"gfx802", 0x29, false, false, "", "iceland tonga"},
	{"gfx803", 0x2a, false, false, "", "fiji ellesmere baffin polaris10 polaris11 polaris12 vegam"},
	{"gfx805", 0x3c, false, false, "", ""},
	{"gfx810", 0x2b, true, false, "", "stoney"},
	{"gfx900", 0x2c, true, false, "gfx9-generic", "vega10"},
	{"gfx902", 0x2d, true, false, "gfx9-generic", "raven"},
	{"gfx904", 0x2e, true, false, "gfx9-generic", "vega12"},
	{"gfx906", 0x2f, true, true, "gfx9-generic", "vega20"},
	{"gfx908", 0x30, true, true, "", "arcturus"},
	{"gfx909", 0x31, true, false, "gfx9-generic", "raven2"},
	{"gfx90a", 0x3f, true, true, "", "aldebaran"},
	{"gfx90c", 0x32, true, false, "gfx9-generic", "renoir"},
	{"gfx940", 0x40, true, true, "gfx9-4-generic", ""},
	{"gfx941", 0x4b, true, true, "gfx9-4-generic", ""},
	{"gfx942", 0x4c, true, true, "gfx9-4-generic", ""},
	{"gfx950", 0x4f, true, true, "gfx9-4-generic", ""},
	{"gfx1010", 0x33, true, false, "gfx10-1-generic", "navi10"},
	{"gfx1011", 0x34, true, false, "gfx10-1-generic", "navi12"},
	{"gfx1012", 0x35, true, false, "gfx10-1-generic", "navi14"},
	{"gfx1013", 0x42, true, false, "gfx10-1-generic", ""},
	{"gfx1030", 0x36, false, false, "gfx10-3-generic", "navi21 sienna_cichlid"},
	{"gfx1031", 0x37, false, false, "gfx10-3-generic", "navi22 navy_flounder"},
	{"gfx1032", 0x38, false, false, "gfx10-3-generic", "navi23 dimgrey_cavefish"},
	{"gfx1033", 0x39, false, false, "gfx10-3-generic", "vangogh"},
	{"gfx1034", 0x3e, false, false, "gfx10-3-generic", "navi24 beige_goby"},
	{"gfx1035", 0x3d, false, false, "gfx10-3-generic", "rembrandt yellow_carp"},
	{"gfx1036", 0x45, false, false, "gfx10-3-generic", "raphael_mendocino"},
	{"gfx1100", 0x41, false, false, "gfx11-generic", "navi31"},
	{"gfx1101", 0x46, false, false, "gfx11-generic", "navi32"},
	{"gfx1102", 0x47, false, false, "gfx11-generic", "navi33"},
	{"gfx1103", 0x44, false, false, "gfx11-generic", "phoenix phoenix2 gfx1103_r1 gfx1103_r2"},
	{"gfx1150", 0x43, false, false, "gfx11-generic", ""},
	{"gfx1151", 0x4a, false, false, "gfx11-generic", ""},
	{"gfx1152", 0x55, false, false, "gfx11-generic", ""},
	{"gfx1153", 0x58, false, false, "gfx11-generic", ""},
	{"gfx1200", 0x48, false, false, "gfx12-generic", ""},
	{"gfx1201", 0x4e, false, false, "gfx12-generic", ""},
	{"gfx1250", 0x49, true, true, "", ""},
	{"gfx1251", 0x5a, true, true, "", ""},
	{"gfx9-generic", 0x51, true, false, "", ""},
	{"gfx11-generic", 0x54, false, false, "", ""},
	{"gfx12-generic", 0x59, false, false, "", ""},
	{"gfx9-4-generic", 0x5f, true, true, "", ""},
	{"gfx10-1-generic", 0x52, true, false, "", ""},
	{"gfx10-3-generic", 0x53, false, false, "", ""},
}

func processorNamed(name string) (processor, bool) {
	if i := slices.IndexFunc(processors, func(p processor) bool { return p.name == name }); i >= 0 {
		return processors[i], true
	}
	return processor{}, false
}

// LegacyProcessor returns the processor in a device name of the legacy driver
// or Mesa, such as "Ellesmere" or "AMD Radeon RX 580 (polaris10, LLVM 15.0.6)".
// It returns "" if the name has none.
func LegacyProcessor(deviceName string) string {
	name := strings.ReplaceAll(strings.ToLower(deviceName), "cape verde", "capeverde")
	isSeparator := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' }
	for word := range strings.FieldsFuncSeq(name, isSeparator) {
		if id, ok := isaTargets[word]; ok {
			return id.Processor
		}
		if processorName.MatchString(word) {
			return word
		}
		for _, p := range processors {
			if slices.Contains(strings.Fields(p.codeNames), word) {
				return p.name
			}
		}
	}
	return ""
}
