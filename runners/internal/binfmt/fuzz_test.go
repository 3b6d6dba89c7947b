package binfmt

import (
	"runtime/metrics"
	"slices"
	"testing"
)

func allocated() uint64 {
	sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(sample)
	return sample[0].Value.Uint64()
}

// fuzz mutates the samples of some formats. Every input must be described or refused
// without a panic, using memory in proportion to its size.
func fuzz(f *testing.F, formats ...Format) {
	for _, s := range samples(f) {
		if slices.Contains(formats, s.format) {
			f.Add(s.data)
		}
	}
	var loaders []Loader
	for _, name := range []string{"ROCm 4.5", "emulator", "legacy", "NVIDIA", "PoCL 3", "other"} {
		loaders = append(loaders, loader(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		t.Setenv("PATH", "") // or most of the time goes to finding the tools for remedies
		before := allocated()
		d, err := Identify(data)
		if used := allocated() - before; used > 8<<20+500*uint64(len(data)) {
			t.Fatalf("%d bytes took %d of memory", len(data), used)
		}
		if err != nil {
			return
		}
		if d.Format.Words() == "" {
			t.Fatalf("the format is %q", d.Format)
		}
		for _, l := range loaders {
			refusal := d.CheckLoad(l).Refusal
			if _, ok := d.For(l); refusal == nil && !ok {
				t.Fatalf("%s neither refuses it nor is given anything", l)
			}
			if refusal != nil && (refusal.Reason == "" || refusal.Remedy == "") {
				t.Fatalf("the refusal of %s is %+v", l, refusal)
			}
		}
	})
}

func FuzzCodeObject(f *testing.F) { fuzz(f, CodeObject, Unlinked) }
func FuzzLegacy(f *testing.F)     { fuzz(f, LegacyAMD) }
func FuzzAssembly(f *testing.F)   { fuzz(f, Assembly) }
func FuzzBundle(f *testing.F)     { fuzz(f, Bundle) }
func FuzzPTX(f *testing.F)        { fuzz(f, PTX) }
func FuzzSPIRV(f *testing.F)      { fuzz(f, SPIRV) }
func FuzzBitcode(f *testing.F)    { fuzz(f, Bitcode) }
func FuzzPoCL(f *testing.F)       { fuzz(f, PoCL) }
