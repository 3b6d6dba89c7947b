package nvptx

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/clgap/clgap/internal/spec"
)

func TestTheToolkitsRootHasItsHeaders(t *testing.T) {
	const libdevice, target = "nvvm/libdevice/libdevice.10.bc", "targets/x86_64-linux/"
	for name, layout := range map[string]struct {
		files []string
		root  string
	}{
		"NVIDIA's":           {[]string{"include/cuda.h", target + "include/cuda.h"}, ""},
		"conda's":            {[]string{target + libdevice, target + "include/cuda.h"}, target},
		"conda's, with zlib": {[]string{"include/zlib.h", target + libdevice, target + "include/cuda.h"}, target},
	} {
		prefix := t.TempDir()
		for _, file := range append(layout.files, libdevice, "bin/ptxas") {
			path := filepath.Join(prefix, file)
			if os.MkdirAll(filepath.Dir(path), 0o777) != nil || os.WriteFile(path, nil, 0o777) != nil {
				t.Fatal("cannot write", path)
			}
		}
		got, want := FindToolkit(&spec.CompilerTable{LibraryPath: []string{prefix}}), filepath.Join(prefix, layout.root)
		if got == nil || got.Root != want {
			t.Errorf("%s layout: got %+v, want the root %s", name, got, want)
		}
	}
}
