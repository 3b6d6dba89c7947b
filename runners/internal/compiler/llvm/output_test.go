package llvm

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/proc"
)

func TestAListingPastTheLimitIsDropped(t *testing.T) {
	supervisor, err := proc.NewSupervisor()
	if err != nil {
		t.Fatal(err)
	}
	defer supervisor.Close()
	scripts := map[string]string{"echo s_nop": "s_nop\n", "echo s_nop s_endpgm": "", "exec yes s_nop": ""}
	for script, want := range scripts {
		tool := filepath.Join(t.TempDir(), "objdump")
		if err := os.WriteFile(tool, []byte("#!/bin/sh\n"+script), 0o700); err != nil {
			t.Fatal(err)
		}
		if got, err := objdump(t.Context(), supervisor, tool, nil, 10); err != nil || string(got) != want {
			t.Errorf("%s: got %q, %v", script, got, err)
		}
	}
}

func TestABinaryPastTheLimitCostsOneVariant(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "kernel.co")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, int64(mostOutput)+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := readOutput(dir, "kernel.co"); device.AsFault(err) == nil {
		t.Errorf("got %v", err)
	}
}
