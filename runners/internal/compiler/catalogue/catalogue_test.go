package catalogue

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/cache"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

func load(t *testing.T, s Subject, content string) ([]Entry, []string, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "mine.toml")
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return Load(withShipped(t, s), []string{file})
}

// choicesOf returns the labels of an option, with * on the likely one, or "" if it is absent.
func choicesOf(entries []Entry, name string) string {
	i := slices.IndexFunc(entries, func(e Entry) bool { return e.Name == name })
	if i < 0 {
		return ""
	}
	labels := entries[i].labels()
	labels[entries[i].Likely] += "*"
	return strings.Join(labels, " ")
}

func TestShippedOptionsAreDescribedAndSetNoFlagTwice(t *testing.T) {
	for _, target := range []string{"sm_90", "gfx942", "gfx1100", "spirv64"} {
		for _, s := range []Subject{{LLVM: 15}, {LLVM: 19}, {LLVM: 22}, {Vendor: true}} {
			s.Target, s.Relaxed = target, true
			entries, _, err := Load(withShipped(t, s), nil)
			if err != nil || !s.Vendor && len(entries) < 18 {
				t.Fatalf("%+v: %d options, %v", s, len(entries), err)
			}
			checkShipped(t, s, entries)
		}
	}
}

func checkShipped(t *testing.T, s Subject, entries []Entry) {
	t.Helper()
	for i, e := range entries {
		if e.Description == "" || len(e.Choices) > 8 || e.Choices[0].Label != "default" || e.Choices[0].Flags != nil {
			t.Errorf("%+v: %+v", s, e)
		}
		for _, c := range e.Choices {
			if c.Library != "" && !slices.Contains(spec.Libraries, c.Library) {
				t.Errorf("%s is no library", c.Library)
			}
		}
		for _, other := range entries[:i] {
			both := fmt.Sprint(e.Choices, other.Choices)
			if hangs(both) && !hangs(fmt.Sprint(e.Choices)) && !hangs(fmt.Sprint(other.Choices)) {
				t.Errorf("%+v: %s and %s can peel a loop that is not rotated", s, e.Name, other.Name)
			}
			if flag := common(e.settings(), other.settings()); flag != "" {
				t.Errorf("%+v: %s and %s both set %s", s, e.Name, other.Name, flag)
			}
		}
	}
}

func hangs(flags string) bool {
	return strings.Contains(flags, "-unroll-peel-count") && strings.Contains(flags, "-rotation-max-header-size")
}

func TestWhatIsOffered(t *testing.T) {
	const mine = "[llvm.x]\nflags = '-DX={}'\n"
	for _, test := range []struct {
		subject            Subject
		file, option, want string
		warning            string
	}{
		{Subject{}, mine + "from = 2\nto = 20\nfactor = 2\nlikely = 8", "x", "default 2 4 8* 16", ""},
		{Subject{}, mine + "from = -3\nto = 3\nstep = 3", "x", "default* -3 0 3", ""},
		{Subject{}, mine + "values = [9, 1]", "x", "default* 1 9", ""},
		{Subject{}, "[llvm.x]\nchoices = { z = '-DZ', a = ['-DA=1 + 1'] }", "x", "default* z a", ""},
		{Subject{}, mine + "values = 1\ntargets = 'gfx*'", "x", "", ""},
		{Subject{}, mine + "values = 1\nmax_llvm = 21", "x", "", ""},
		{Subject{}, mine + "values = 1\nrelaxed = true", "x", "", "--relaxed-math"},
		{Subject{Flags: []string{"-DX=2"}}, mine + "values = 1", "x", "", "already sets -DX"},
		{Subject{}, "[llvm.no-lsr]\noff = true", "no-lsr", "", ""},
		{Subject{}, "[llvm.pele]\noff = true", "no-lsr", "default* on", "no such option"},
		{Subject{}, "[llvm.level]\nchoices.one = '-O1'", "level", "default* one", ""},
		{Subject{}, "[llvm.x]\nflags = '-mllvm --disable-lsr=true'", "no-lsr", "", `shipped "no-lsr"`},
		{Subject{}, "", "fast-math", "", ""},
		{Subject{Relaxed: true}, "", "fast-math", "default on*", ""},
		{Subject{Flags: []string{"-O3"}}, "", "level", "default* O1 O2 Os", ""},
		{Subject{Flags: []string{"-O1"}}, "", "level", "", ""},
		{Subject{Flags: []string{"-mllvm=-unroll-threshold=9"}}, "", "unroll-full", "", ""},
		{Subject{Flags: []string{"-cl-fp32-correctly-rounded-divide-sqrt"}}, "", "divide", "", ""},
		{Subject{LibraryFixed: true}, "", "library", "", ""},
		{Subject{Library: "native+libdevice"}, "", "library", "default* native", ""},
	} {
		test.subject.Target, test.subject.LLVM = "sm_90", 22
		entries, warnings, err := load(t, test.subject, test.file)
		said := strings.Join(warnings, "\n")
		got := choicesOf(entries, test.option)
		if err != nil || got != test.want || !strings.Contains(said, test.warning) || test.warning == "" && said != "" {
			t.Errorf("%+v: got %q, %q, %v", test, got, said, err)
		}
	}
}

func TestErrorsNameTheLineAndTheRemedy(t *testing.T) {
	for file, want := range map[string]string{
		"\n[option.x]":                                         `:2: option: .*\[llvm.NAME\]`,
		"[llvm]\nflags = '-O2'":                                `:2: llvm.flags: .*give a table`,
		"[llvm.x]\nflag = '-O2'":                               `:2: .*did you mean "flags"`,
		"[llvm.x]\nflags = -O2":                                `:2: not valid TOML`,
		"[llvm.x]\nflags = '-a'\n[llvm.x]":                     `:3: `,
		"[llvm.x]\nflags = '–O2'":                              `:2: .*–`,
		"[llvm.x]\nflags = '-mllvm'":                           `:2: .*needs a flag`,
		"[llvm.x]\nlikely = true":                              `:1: .*exactly one of`,
		"[llvm.x]\nflags = '-DX={}'":                           `:2: .*give values`,
		"[llvm.x]\nflags = '-DX={}'\nvalues = [1, 1]":          `:2: .*already`,
		"[llvm.x]\nflags = '-DX={}'\nfrom = 1\nto = 999999999": `:2: .*larger step`,
		"[llvm.x]\nflags = '-DX={}'\nfrom=0\nto=9\nfactor=2":   `:5: .*start from 1`,
		"[llvm.x]\nflags = '-DX={}'\nvalues = [1]\nlikely = 2": `:4: .*none of the choices`,
		"[llvm.x]\nflags = '-DX'\nstarts = { deep = 2 }":       `:3: .*none of the choices`,
		"[llvm.x]\nflags = '-DX'\nstarts = ['deep']":           `:3: .*a table, such as`,
		"[llvm.x]\nflags = '-DX'\nstarts = { deep = [1] }":     `:3: .*one choice`,
		"[llvm.x]\nlibrary = ['libcl']":                        `:2: .*did you mean "libclc"`,
		"[llvm.x]\nflags = '-fa'\n[llvm.y]\nflags = '-fno-a'":  `:3: .*sets -fa too`,
		"[llvm.x]\nflags = '-O2'\ntargets = ['gfx[']":          `:3: .*no pattern`,
		"[vendor.x]\nattribute = 'amdgpu_num_vgpr(9)'":         `:2: .*only LLVM`,
		"[llvm.x]\nflags = '-O2'\n\nrelaxed = 'yes'":           `:4: .*true or false`,
	} {
		_, _, err := load(t, Subject{}, file)
		if err == nil || !regexp.MustCompile(`mine.toml`+want).MatchString(err.Error()) {
			t.Errorf("%q: got %v, want %s", file, err, want)
		}
	}
}

func TestTheManualsExamplesLoad(t *testing.T) {
	page, err := os.ReadFile("../../../../docs/catalogue.md")
	examples := regexp.MustCompile("(?s)```toml catalogue\n(.*?)```").FindAllSubmatch(page, -1)
	if len(examples) == 0 {
		t.Fatal("no example was found", err)
	}
	for _, example := range examples {
		_, warnings, err := load(t, Subject{Target: "gfx942", LLVM: 22}, string(example[1]))
		if err != nil || warnings != nil {
			t.Error(warnings, err)
		}
	}
}

// picky refuses one flag, and counts its builds.
type picky struct {
	build.Absent
	builds atomic.Int32
}

func (p *picky) Build(_ context.Context, r build.Request) (build.Output, error) {
	if p.builds.Add(1); slices.Contains(r.Options(), "-inline-threshold=1000") {
		return build.Output{}, device.Faultf(result.BuildFailed, "no")
	}
	return build.Output{}, nil
}

func TestProbingFindsTheCulpritInFewBuildsAndRemembers(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for _, most := range []int32{16, 0} {
		entries, _, _ := Load(withShipped(t, Subject{Target: "sm_90", LLVM: 22}), nil)
		compiler := &picky{}
		accepted, warnings, err := Prober{Builder: compiler, Cache: cache.Open("")}.Accepted(t.Context(), entries)
		got := choicesOf(accepted, "inline")
		if err != nil || warnings != nil || got != "default 10000*" || len(accepted) != len(entries) {
			t.Errorf("got %q of %d options, %q, %v", got, len(accepted), warnings, err)
		}
		if n := compiler.builds.Load(); n > most {
			t.Errorf("%d builds, want at most %d", n, most)
		}
	}
}

// starved runs out of memory on every flag.
type starved struct{ build.Absent }

func (starved) Build(_ context.Context, r build.Request) (build.Output, error) {
	if slices.Contains(r.Options(), "-mllvm") {
		f := device.Faultf(result.BuildFailed, "clang took too much memory: 1 GiB")
		return build.Output{}, f.Because(device.Machine)
	}
	return build.Output{}, nil
}

func TestAProbeThatLackedMemoryIsNotRemembered(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	for _, c := range []struct {
		compiler build.Builder
		want     string
	}{{starved{}, ""}, {&picky{}, "default 10000*"}} {
		entries, _, _ := Load(withShipped(t, Subject{Target: "sm_90", LLVM: 22}), nil)
		accepted, _, err := Prober{Builder: c.compiler, Cache: cache.Open("")}.Accepted(t.Context(), entries)
		if got := choicesOf(accepted, "inline"); err != nil || got != c.want {
			t.Errorf("%T: got %q, %v", c.compiler, got, err)
		}
	}
}

// withShipped gives a subject the catalogue in its target's folder.
func withShipped(t *testing.T, s Subject) Subject {
	t.Helper()
	name := map[string]string{"gfx942": "amdgpu", "gfx1100": "amdgpu", "sm_90": "nvptx", "spirv64": "spir"}[s.Target]
	if name != "" {
		text, err := os.ReadFile(filepath.Join("../../target", name, name+".toml"))
		if err != nil {
			t.Fatal(err)
		}
		s.Shipped = File{Name: name + ".toml", Text: text}
	}
	return s
}
