package source

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// gathered writes files into a new folder, for which ROOT stands, and bundles a text that is built in ROOT/work.
func gathered(t *testing.T, files map[string]string, text, options string) (*Bundle, string) {
	t.Helper()
	root := t.TempDir()
	rooted := strings.NewReplacer("ROOT", root).Replace
	b := &Bundle{Files: map[string][]byte{"work/unrelated.h": nil}}
	for name, content := range files {
		b.Files[name] = []byte(rooted(content))
	}
	if err := b.Write(root); err != nil {
		t.Fatal(err)
	}
	b, err := NewBundle([]*Unit{Gather([]byte(rooted(text)), root+"/work", rooted(options), nil)}, nil)
	if err != nil {
		t.Fatal(err)
	}
	return b, root
}

func identityOf(t *testing.T, b *Bundle) string {
	t.Helper()
	tree, err := b.Snapshot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return tree.Identity()
}

func TestABundleHasTheHeadersThatADriverFindsAndNoPathOfTheMachine(t *testing.T) {
	for name, test := range map[string]struct {
		files               map[string]string
		text, options, want string
	}{
		"the working folder comes first": {
			map[string]string{"work/a.h": "", "inc/a.h": "", "inc/b.h": ""},
			"#include \"a.h\"\n#include <b.h>", "-I ../inc", "headers/inc/b.h headers/work/a.h"},
		"a quoted folder": {
			map[string]string{"my inc/a.h": `#include "sub/b.h"`, "my inc/sub/b.h": `#include "c.h"`,
				"my inc/sub/c.h": ""},
			"#include <a.h>", `-I "ROOT/my inc"`, "headers/a.h headers/sub/b.h headers/sub/c.h"},
		"a full path":      {map[string]string{"x/a.h": ""}, `#include "ROOT/x/a.h"`, "", "headers/a.h"},
		"a forced include": {map[string]string{"work/a.h": ""}, "", "-include a.h", "headers/a.h"},
		"a folder in a macro": {
			map[string]string{"k/a.h": "#define B S(DIR/b.cl)\n#include B", "k/b.cl": "", "k/unused.h": ""},
			"#include S(DIR/a.h)", "-D DIR=ROOT/k", "headers/a.h headers/b.cl"},
		"a file in a macro": {map[string]string{"work/a.h": ""}, "#include H", `-DH=\"a.h\"`, "headers/a.h"},
		"a folder that is only passed through": {
			map[string]string{"work/e/x": "", "work/a.h": ""},
			`#include "e/../a.h"`, "", "headers/.keep headers/a.h headers/e/.keep"},
	} {
		t.Run(name, func(t *testing.T) {
			b, root := gathered(t, test.files, test.text, test.options)
			if got := strings.Join(slices.Sorted(maps.Keys(b.Files)), " "); got != "captured.cl "+test.want {
				t.Errorf("the files are %s, want %s", got, test.want)
			}
			for _, text := range append(b.Options, string(b.Files["captured.cl"])) {
				if strings.Contains(text, root) {
					t.Errorf("%q names the folder that it came from", text)
				}
			}
			if again, _ := gathered(t, test.files, test.text, test.options); identityOf(t, again) != identityOf(t, b) {
				t.Error("the same files in another folder have another identity")
			}
		})
	}
}

// Stored searches hold this digest, so it must never change.
func TestIdentityIsTheSameInEveryRelease(t *testing.T) {
	const text, want = "#include \"a.h\"\r\nkernel void k() {}\r\n", "97c30e30d828a99fac9048899f7dc2ef"
	b, root := gathered(t, map[string]string{"inc/a.h": "#define A 1\n"}, text, "-I../inc")
	mine := []byte(strings.ReplaceAll(text, "\r", ""))
	if err := os.WriteFile(filepath.Join(root, "mine.cl"), mine, 0o666); err != nil {
		t.Fatal(err)
	}
	byHand, err := Snapshot(nil, root, []string{"mine.cl"}, []string{"-Iinc"})
	if err != nil || byHand.Identity() != want || identityOf(t, b) != want {
		t.Errorf("a suite gives %s and a program %s, want %s; %v", byHand.Identity(), identityOf(t, b), want, err)
	}
}

func TestUnitsWithDifferentHeadersOfOneNameAreRefused(t *testing.T) {
	unit := func(header string) *Unit {
		return Gather([]byte(`#include "h.h"`), t.TempDir(), "", map[string][]byte{"h.h": []byte(header)})
	}
	if _, err := NewBundle([]*Unit{unit("a"), unit("b")}, nil); err == nil {
		t.Error("one header has replaced the other")
	}
}

func TestCanonicalKeepsWhatChangesTheCode(t *testing.T) {
	got := Canonical(strings.Fields("-DB -Ix -w -DA=1 -cl-mad-enable -DA=2 -DC -UC -cl-std=CL1.2 -Werror"))
	if want := "-DA=2 -DB=1 -UC -cl-mad-enable"; strings.Join(got, " ") != want {
		t.Errorf("got %q, want %s", got, want)
	}
}

func TestALiteralKeepsItsBytesInAnyEncoding(t *testing.T) {
	b, _ := gathered(t, nil, "// it's \xe9\nconstant uchar t[] = \"\xe91\", c = '\xff';", "")
	tree, err := b.Snapshot(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	const want = "// it's é\n" + `constant uchar t[] = "\3511", c = '\377';`
	if got := string(tree.Content("captured.cl")); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestOnlyAQuestionBeyondVersion12AsksForTheStandard(t *testing.T) {
	for text, want := range map[string]bool{
		"#if __OPENCL_C_VERSION__ < 120": false, "#if __OPENCL_C_VERSION__ > 120": true, "#ifdef __opencl_c_fp64": true,
	} {
		if tree := (&Tree{files: map[string][]byte{"k.cl": []byte(text)}}); tree.AsksForStandard() != want {
			t.Errorf("%s: want %t", text, want)
		}
	}
}
