package cache

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestOnlySoundEntriesAreServed(t *testing.T) {
	c := Cache{t.TempDir()}
	c.Put("abcd", "binary")
	var got string
	if !c.Get("abcd", &got) || got != "binary" {
		t.Fatalf("got %q back", got)
	}
	entry, err := os.ReadFile(c.path("abcd"))
	if err != nil {
		t.Fatal(err)
	}
	flipped := append([]byte{}, entry...)
	flipped[len(flipped)-1] ^= 1
	for name, content := range map[string][]byte{"empty": nil, "cut": entry[:len(entry)-1], "flipped": flipped} {
		if err := os.WriteFile(c.path("abcd"), content, 0o666); err != nil {
			t.Fatal(err)
		}
		if c.Get("abcd", &got) {
			t.Errorf("served the %s entry", name)
		}
	}
	if err := os.WriteFile(c.path("abef"), entry, 0o666); err != nil {
		t.Fatal(err)
	}
	if c.Get("abef", &got) {
		t.Error("served one key's entry for another")
	}
}

func TestWhatIsInAnEntrysPlaceIsReplaced(t *testing.T) {
	for name, obstruct := range map[string]func(path string) error{
		"a folder": func(path string) error { return os.MkdirAll(filepath.Join(path, "inner"), 0o777) },
		"a pipe": func(path string) error {
			_ = os.Mkdir(filepath.Dir(path), 0o777) // or else the next fails
			return syscall.Mkfifo(path, 0o666)
		},
		"a file for its folder": func(path string) error { return os.WriteFile(filepath.Dir(path), nil, 0o666) },
	} {
		c := Cache{t.TempDir()}
		if err := obstruct(c.path("abcd")); err != nil {
			t.Fatal(err)
		}
		var got string
		if c.Get("abcd", &got) {
			t.Errorf("served %s", name)
		}
		if c.Put("abcd", "binary"); !c.Get("abcd", &got) || got != "binary" {
			t.Errorf("%s stays in the way", name)
		}
	}
}
