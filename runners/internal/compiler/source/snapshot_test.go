package source

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/testsupport/need"
)

func write(t *testing.T, dir string, files map[string]string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

// In each case k.cl reaches one header. The snapshot must have it, as clang
// confirms, and its digest must follow it.
func TestEveryWayToInclude(t *testing.T) {
	clang := need.Program(t, "clang-19")
	for name, c := range map[string]struct {
		source, header string
		options        []string
		more           map[string]string
	}{
		"beside":       {source: `#include "a.h"`, header: "p/a.h"},
		"angle":        {source: `# include <a.h>`, header: "p/inc/a.h", options: []string{"-I", "inc"}},
		"odd folder":   {source: `#include "a.h"`, header: "p/mes en-têtes/a.h", options: []string{"-Imes en-têtes"}},
		"above":        {source: `#include "../common/a.h"`, header: "common/a.h"},
		"out and back": {source: `#include "../p/a.h"`, header: "p/a.h"},
		"nested": {source: `#include "s/b.h"`, header: "p/s/a.h",
			more: map[string]string{"p/s/b.h": `#include "a.h"`}},
		"spliced": {source: "#inc\\\nlude /* why */ \"a.h\"", header: "p/a.h"},
		"forced":  {header: "p/a.h", options: []string{"-include", "a.h"}},
		"macro":   {source: "#include HEADER", header: "p/a.txt", options: []string{`-DHEADER="a.txt"`}},
		"stringified": {source: "#define Q(x) #x\n#define S(x) Q(x)\n#include S(DIR/a.h)",
			header: "p/d/a.h", options: []string{"-DDIR=d"}},
		"absolute": {source: `#include "ROOT/far/a.h"`, header: "far/a.h"},
	} {
		t.Run(name, func(t *testing.T) {
			root := t.TempDir()
			write(t, root, c.more)
			write(t, root, map[string]string{"p/k.cl": strings.ReplaceAll(c.source, "ROOT", root) + "\n"})
			digests := map[string]bool{}
			for _, marker := range []string{"first_text", "other_text"} {
				write(t, root, map[string]string{c.header: marker})
				tree, err := Snapshot(nil, filepath.Join(root, "p"), []string{"k.cl"}, c.options)
				if err != nil {
					t.Fatal(err)
				}
				digests[tree.Digest] = true
				text, options := tree.ForDriver(tree.Options)
				cmd := exec.Command(clang, append(strings.Fields(strings.Join(options, " ")), "-E", "-x", "c", "-")...)
				cmd.Dir, cmd.Stdin = t.TempDir(), strings.NewReader(text)
				if err := tree.Write(cmd.Dir); err != nil {
					t.Fatal(err)
				}
				if out, err := cmd.CombinedOutput(); err != nil || !strings.Contains(string(out), marker) {
					t.Fatalf("preprocessing %v with %q: %v\n%s",
						slices.Collect(maps.Keys(tree.files)), options, err, out)
				}
			}
			if len(digests) != 2 {
				t.Error("the digest did not change with the header")
			}
		})
	}
}

func TestDigestFollowsFilesInFlagsButNotStrangers(t *testing.T) {
	dir := t.TempDir()
	digest := func(files map[string]string) string {
		write(t, dir, files)
		tree, err := Snapshot(nil, dir, []string{"k.cl"}, []string{"-fpass-plugin=pass.so"})
		if err != nil {
			t.Fatal(err)
		}
		if want := "-fpass-plugin=" + filepath.Join(dir, "pass.so"); !slices.Contains(tree.Options, want) {
			t.Errorf("options are %q, want %s among them", tree.Options, want)
		}
		return tree.Digest
	}
	first := digest(map[string]string{"k.cl": "", "pass.so": "one"})
	if digest(map[string]string{"notes.h": "never included"}) != first {
		t.Error("a file that nothing includes changed the digest")
	}
	if digest(map[string]string{"pass.so": "another"}) == first {
		t.Error("a new plug-in left the digest as it was")
	}
}

func TestARunBelowTheSourcesLeavesTheirDigest(t *testing.T) {
	dir, digests := t.TempDir(), map[string]bool{}
	steps := []map[string]string{{"k.cl": "#include HEADER"}, {"out/results.jsonl": "", "out/sources/1/k.cl": ""}}
	for _, files := range steps {
		write(t, dir, files)
		tree, err := Snapshot(nil, dir, []string{"k.cl"}, nil)
		if err != nil {
			t.Fatal(err)
		}
		digests[tree.Digest] = true
	}
	if len(digests) != 1 {
		t.Error("the run's copy of a source was taken for a header")
	}
}
