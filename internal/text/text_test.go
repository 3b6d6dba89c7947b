package text

import (
	"os"
	"path/filepath"
	"testing"
)

func TestDecode(t *testing.T) {
	for name, file := range map[string]string{
		"clean": "é\n\nb", "BOM": "\ufeffé\n\nb", "CRLF": "é\r\n\r\nb", "CR": "é\r\rb", "Latin-1": "\xe9\n\nb",
		"UTF-16LE": "\xff\xfe\xe9\x00\r\x00\n\x00\n\x00b\x00", "UTF-16BE": "\xfe\xff\x00\xe9\x00\n\x00\n\x00b",
	} {
		if got, err := Decode([]byte(file)); err != nil || string(got) != "é\n\nb" {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	for _, file := range []string{"a\x00b\x00", "\xff\xfe\x00\x00a\x00\x00\x00"} {
		if got, err := Decode([]byte(file)); err == nil {
			t.Errorf("%q was read as %q", file, got)
		}
	}
}

func TestRespell(t *testing.T) {
	dir := t.TempDir()
	for _, name := range []string{"Inc/Tête.h", "two/a", "two/A", "both/ab", "both/AB"} {
		if err := os.MkdirAll(filepath.Join(dir, name), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	for name, want := range map[string]string{
		`inc\tête.H`: "Inc/Tête.h", "Inc/Te\u0302te.h": "Inc/Tête.h",
		`two\..\inc`: "two/../Inc", dir + "/inc": dir + "/Inc",
		"two/A": "two/A", "both/Ab": "", "none": "", `\inc`: "",
	} {
		if got, ok := Respell(dir, name); got != want || ok != (want != "") {
			t.Errorf("%q: got %q, %v, want %q", name, got, ok, want)
		}
	}
}
