package limit

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestASizeNeverLooksLikeItsLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "file")
	for size, want := range map[Bytes]string{
		SuiteFile + 1: "4194305 bytes, where the limit is 4194304 bytes (4 MiB)",
		5 << 20:       "5 MiB, where the limit is 4 MiB",
	} {
		if err := os.WriteFile(path, make([]byte, size), 0o600); err != nil {
			t.Fatal(err)
		}
		if err := CheckFile(path, SuiteFile); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
