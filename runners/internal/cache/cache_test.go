package cache

import (
	"os"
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
