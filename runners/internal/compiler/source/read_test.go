package source

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/clgap/clgap/internal/limit"
)

func TestSavedFormsHaveTheCleanDigest(t *testing.T) {
	digest := func(save func(string) string) string {
		dir := t.TempDir()
		write(t, dir, map[string]string{
			"k.cl":         save("// café\n#include \"sub/tête.h\"\n#include <b.h>\n"),
			"sub/tête.h":   save("#define A \\\n 1 // é\n"),
			"more/inc/b.h": save("#define B 2\n"),
		})
		tree, err := Snapshot(nil, dir, []string{"k.cl"}, []string{`-IMore\inc`})
		if err != nil || len(tree.files) != 3 {
			t.Fatalf("got %+v, %v", tree, err)
		}
		return tree.Digest
	}
	encoder := func(encode func(string) (string, error)) func(string) string {
		return func(s string) string {
			s, _ = encode(s)
			return s
		}
	}
	clean := digest(func(s string) string { return s })
	for name, save := range map[string]func(string) string{
		"BOM":       func(s string) string { return "\ufeff" + s },
		"CRLF":      strings.NewReplacer("\n", "\r\n").Replace,
		"CR":        strings.NewReplacer("\n", "\r").Replace,
		"backslash": strings.NewReplacer("sub/", `sub\`).Replace,
		"case":      strings.NewReplacer("sub/", "Sub/", "b.h", "B.H").Replace,
		"Latin-1":   encoder(charmap.ISO8859_1.NewEncoder().String),
		"UTF-16":    encoder(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String),
	} {
		if digest(save) != clean {
			t.Errorf("%s gives another snapshot", name)
		}
	}
}

func TestBitcodeIsTakenAsItIs(t *testing.T) {
	const bitcode = "BC\xc0\xde\r\n\x00\xe9#include X"
	dir := t.TempDir()
	write(t, dir, map[string]string{"k.bc": bitcode, "stranger.h": ""})
	tree, err := Snapshot(nil, dir, []string{"k.bc"}, nil)
	if err != nil || len(tree.files) != 1 || string(tree.files["k.bc"]) != bitcode {
		t.Errorf("got %+v, %v", tree, err)
	}
}

func TestUnreadableSources(t *testing.T) {
	dir := t.TempDir()
	write(t, dir, map[string]string{"huge.h": "", "k.cl": `#include "huge.h"`, "wide.cl": "k\x00e\x00"})
	if err := os.Truncate(filepath.Join(dir, "huge.h"), int64(limit.SourceFile)+1<<20); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Mkfifo(filepath.Join(dir, "pipe.cl"), 0o600); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"huge.h": "65 MiB, where the limit is 64 MiB", "k.cl": "huge.h: it is too large",
		"wide.cl": "save it as UTF-8", "pipe.cl": "a pipe",
	} {
		if _, err := Snapshot(nil, dir, []string{name}, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}
