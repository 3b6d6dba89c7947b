package binfmt

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
)

func TestIdentify(t *testing.T) {
	for _, s := range samples(t) {
		t.Run(s.name, func(t *testing.T) {
			d := identify(t, s.data)
			got := []string{string(d.Format), d.Version, d.Target, strings.Join(d.KernelNames(), " ")}
			if want := []string{string(s.format), s.version, s.target, s.kernels}; !slices.Equal(got, want) {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}

func TestSPIRListsUndefinedFunctionsButNoBuiltins(t *testing.T) {
	for _, flags := range []string{spir15, spir22, spirv} {
		got := identify(t, compile(t, flags+" -DUNDEFINED -DBUILTINS")).Undefined
		if !slices.Equal(got, []string{"missing"}) {
			t.Errorf("%s: the undefined functions are %q", flags, got)
		}
	}
}

func TestArgumentsAndResourcesAreTheSameInEveryVersion(t *testing.T) {
	want := []codeobject.Arg{
		{Name: "y", TypeName: "float*", Kind: "global_buffer", AddressSpace: "global", Size: 8},
		{Name: "t", TypeName: "int*", Kind: "dynamic_shared_pointer", AddressSpace: "local",
			Offset: 8, Size: 4, PointeeAlign: 4},
		{Name: "c", TypeName: "char", Kind: "by_value", Offset: 12, Size: 1},
		{Name: "a", TypeName: "float", Kind: "by_value", Offset: 16, Size: 4},
	}
	for _, flags := range []string{v2Flags, v3Flags, v4Flags, v5Flags, v6Flags} {
		kernels := identify(t, compile(t, flags)).Kernels
		if got := kernels[0].Args[:len(want)]; !slices.Equal(got, want) {
			t.Errorf("%s: the arguments are %+v", flags, got)
		}
		k := kernels[1]
		if k.LocalBytes != 256 || k.VGPRs == 0 || k.SGPRs == 0 || !slices.Equal(k.RequiredSize, []int{64, 1, 1}) {
			t.Errorf("%s: fill is %+v", flags, k)
		}
	}
}

func TestKernelCodeStandsInForVersion2Metadata(t *testing.T) {
	whole := compile(t, v2Flags)
	want := identify(t, whole).Kernels[1]
	want.Args, want.RequiredSize, want.MaxGroupSize = nil, nil, 0
	withoutMetadata := bytes.Replace(whole, []byte("\x0a\x00\x00\x00AMD\x00"), []byte("\x0a\x00\x00\x00XYZ\x00"), 1)
	kernels := identify(t, withoutMetadata).Kernels
	if !slices.ContainsFunc(kernels, func(k codeobject.Kernel) bool { return reflect.DeepEqual(k, want) }) {
		t.Errorf("got %+v, want %+v among them", kernels, want)
	}
}

func TestEveryTruncationOfABinaryIsRefused(t *testing.T) {
	for _, s := range samples(t) {
		if s.format == Assembly || s.format == PTX {
			continue
		}
		for n := range len(s.data) {
			_, err := Identify(s.data[:n:n])
			if err == nil || n >= len(bundleMagic) && errors.Is(err, ErrUnknown) {
				t.Errorf("%s, cut from %d bytes to %d: the error is %v", s.name, len(s.data), n, err)
				break
			}
		}
	}
}

func TestTextCutInsideABlockIsDamaged(t *testing.T) {
	for flags, marks := range map[string][]string{
		ptxFlags + "sm_80": {".target", "scale_param_1", "ret;"},
		v4Flags + " -S":    {".amdhsa_next_free_vgpr", ".vgpr_count"},
	} {
		for _, mark := range marks {
			start, _, found := bytes.Cut(compile(t, flags), []byte(mark))
			if _, err := Identify(start); !found || err == nil || errors.Is(err, ErrUnknown) {
				t.Errorf("cut before %s: the error is %v", mark, err)
			}
		}
	}
}

func TestOtherFilesAreUnknown(t *testing.T) {
	for _, data := range [][]byte{
		[]byte(source), []byte(`kernel void k() { __asm("s_endpgm"); }`), make([]byte, 100), []byte("rusticl\x00\x01"),
		compile(t, "clang-19 -target x86_64-linux-gnu -c"),
	} {
		if _, err := Identify(data); !errors.Is(err, ErrUnknown) {
			t.Errorf("%.20q: the error is %v", data, err)
		}
	}
}

func TestReadFileRefuses(t *testing.T) {
	dir := t.TempDir()
	large, pipe := filepath.Join(dir, "large"), filepath.Join(dir, "pipe")
	write(t, large, nil)
	if err := errors.Join(os.Truncate(large, int64(maxSize)+1), syscall.Mkfifo(pipe, 0o666)); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		dir: "is a folder", large: "too large", pipe: "not a regular file", os.DevNull: "not a regular file",
	} {
		if _, err := ReadFile(path); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: the error is %v, want %q", path, err, want)
		}
	}
}
