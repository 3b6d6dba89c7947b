package amdgpu

import (
	"slices"
	"strings"

	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
)

// A computeUnit describes the resources that a processor's waves share.
type computeUnit struct {
	generation int
	waves      int // on one SIMD
	// vgprs is the size of a SIMD's register file, and granule the step in
	// which it is allotted. Waves of 32 work-items have twice as much of each.
	vgprs, granule int
	localBytes     int
	accumulators   bool
}

var computeUnits = []struct {
	processors string
	computeUnit
}{
	{"gfx700 gfx701 gfx702 gfx703 gfx704 gfx705", computeUnit{7, 10, 256, 4, 64 << 10, false}},
	{"gfx801 gfx802 gfx803 gfx805 gfx810", computeUnit{8, 10, 256, 4, 64 << 10, false}},
	{"gfx900 gfx902 gfx904 gfx906 gfx909 gfx90c gfx9-generic", computeUnit{9, 10, 256, 4, 64 << 10, false}},
	{"gfx908", computeUnit{9, 10, 256, 4, 64 << 10, true}},
	{"gfx90a gfx940 gfx941 gfx942 gfx9-4-generic", computeUnit{9, 8, 512, 8, 64 << 10, true}},
	{"gfx950", computeUnit{9, 8, 512, 8, 160 << 10, true}},
	{"gfx1010 gfx1011 gfx1012 gfx1013 gfx10-1-generic", computeUnit{10, 20, 512, 4, 64 << 10, false}},
	{"gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx10-3-generic",
		computeUnit{10, 16, 512, 8, 64 << 10, false}},
	{"gfx1102 gfx1103 gfx1150 gfx1152 gfx1153 gfx11-generic", computeUnit{11, 16, 512, 8, 64 << 10, false}},
	{"gfx1100 gfx1101 gfx1151", computeUnit{11, 16, 768, 12, 64 << 10, false}},
	{"gfx1200 gfx1201 gfx12-generic", computeUnit{12, 16, 768, 12, 64 << 10, false}},
}

func computeUnitOf(processor string) (computeUnit, bool) {
	for _, c := range computeUnits {
		if slices.Contains(strings.Fields(c.processors), processor) {
			return c.computeUnit, true
		}
	}
	return computeUnit{}, false
}

// occupancy returns the waves per SIMD, or nil if the metadata is not plausible.
// settings is the kernel's COMPUTE_PGM_RSRC1, which reserves more registers than
// the code uses where amdgpu_waves_per_eu sets a limit.
func (c computeUnit) occupancy(k *codeobject.Kernel, settings uint32) *int {
	const largestGroup = 1024
	if k.WaveSize != 32 && k.WaveSize != 64 || k.MaxGroupSize < 1 || k.MaxGroupSize > largestGroup {
		return nil
	}
	scale := 64 / k.WaveSize
	step := 4 * scale // in which settings counts VGPRs
	if c.generation == 9 {
		step = c.granule
	}
	vgprs := max(k.VGPRs, int(settings&0x3f)*step+1)
	sgprs := max(k.SGPRs, int(settings>>6&0xf)*8+1)
	byVGPRs := c.vgprs / c.granule / ceilDiv(vgprs, c.granule*scale)
	pairedUnits := settings>>29&1 != 0
	return new(max(1, min(c.waves, byVGPRs, c.wavesBySGPRs(sgprs), c.wavesByGroups(k, pairedUnits))))
}

func (c computeUnit) wavesBySGPRs(sgprs int) int {
	var limits []int // the most SGPRs at 10 waves, at 9, and so on; from gfx10 on there is no limit
	switch {
	case c.generation < 8:
		limits = []int{48, 56, 64, 72, 80}
	case c.generation < 10:
		limits = []int{80, 88, 100}
	default:
		return c.waves
	}
	exceeded, _ := slices.BinarySearch(limits, sgprs)
	return 10 - exceeded
}

// wavesByGroups returns the waves per SIMD that local memory and barriers leave,
// at the best of the group sizes that the kernel allows.
func (c computeUnit) wavesByGroups(k *codeobject.Kernel, pairedUnits bool) int {
	simds, barriers, local := 4, 16, c.localBytes
	switch {
	case c.generation >= 10 && pairedUnits: // a work-group processor
		barriers, local = 32, 2*local
	case c.generation >= 10:
		simds = 2
	}
	largest, smallest := ceilDiv(k.MaxGroupSize, k.WaveSize), 1 // in waves
	if len(k.RequiredSize) > 0 {
		smallest = largest
	}
	best := 0
	for waves := smallest; waves <= largest; waves++ {
		groups := min(c.waves*simds/waves, local/max(k.LocalBytes, 1))
		if waves > 1 {
			groups = min(groups, barriers)
		}
		best = max(best, ceilDiv(groups*waves, simds))
	}
	return best
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
