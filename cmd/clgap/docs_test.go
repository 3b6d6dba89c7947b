package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

var (
	tomlExample = regexp.MustCompile("(?ms)^ *```toml\n(.*?)^ *```$")
	kernelTable = regexp.MustCompile(`(?m)^\s*\[kernel\.`)
)

// host is the kernel that an example with none is added to.
const host = `[kernel.saxpy]
source = "saxpy.cl"
global = [1]
args = [
  { buffer = "float", count = 1, access = "inout" }, { buffer = "float", count = 1 }, { scalar = "float", value = 2 },
]
`

// standIns are the files that fragments name, and that loading only looks for.
var standIns = []txtar.File{{Name: "saxpy.s"}, {Name: "bin/saxpy.co"}, {Name: "mywrap"}}

// exampleScripts writes a script for each TOML example of the manual, with the
// kernels of testdata/examples. A whole suite must run and be right under
// every compiler; a fragment must load.
func exampleScripts(t *testing.T) []string {
	t.Helper()
	files := standIns
	kernels, _ := filepath.Glob("testdata/examples/*") // the patterns are sound
	pages, _ := filepath.Glob("../../docs/*.md")
	for _, path := range kernels {
		files = append(files, txtar.File{Name: filepath.Base(path), Data: readFile(t, path)})
	}
	dir := t.TempDir()
	var scripts []string
	for _, page := range append(pages, "../../README.md") {
		for i, example := range tomlExample.FindAllStringSubmatch(string(readFile(t, page)), -1) {
			suite, commands := example[1], "need clang\nexec clgap run suite.toml --check-only --format json\n"+
				"rows stdout status=ok\n! rows stdout status~^[^o]\n"
			kernel := host
			if filepath.Base(page) == "cuda-hip.md" { // no device here runs those
				kernel = strings.Replace(host, "saxpy.cl", "scale.cu", 1)
				commands = "need toolchain cuda\nexec clgap build suite.toml --target sm_90\nstdout '2 of 2 " +
					"variants ok'\n"
			}
			if !kernelTable.MatchString(suite) {
				suite, commands = kernel+suite, "chmod 755 mywrap\nexec clgap run suite.toml --dry-run --format json\n"+
					"rows stdout kernel=saxpy\n"
			}
			archive := &txtar.Archive{Comment: []byte(commands),
				Files: append([]txtar.File{{Name: "suite.toml", Data: []byte(suite)}}, files...)}
			name := strings.TrimSuffix(filepath.Base(page), ".md")
			script := filepath.Join(dir, fmt.Sprintf("example_%s_%d.txtar", name, i+1))
			if err := os.WriteFile(script, txtar.Format(archive), 0o600); err != nil {
				t.Fatal(err)
			}
			scripts = append(scripts, script)
		}
	}
	if len(scripts) == 0 {
		t.Fatal("the manual has no TOML example")
	}
	return scripts
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}
