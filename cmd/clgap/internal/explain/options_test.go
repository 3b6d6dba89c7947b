package explain

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestOnlyKnownArgumentsAreAllowed(t *testing.T) {
	for _, args := range []string{
		"-fpass-plugin=p.so", "-fplugin=p.so", "-Xclang -load -Xclang p.so", "-Xclang -fpass-plugin=p.so", "-Xclang",
		"-B.", "-B bin", "--config=a.cfg", "--config a.cfg", "@args", "-I@args", "-I @args", "-D @args", "dir/@k.cl",
		"-mllvm -load=p.so", "-mllvm @args", "-mllvm=-load=p.so", "-mllvm -info-output-file=x", "-mllvm",
		"-o /tmp/x", "-o ../x", "-o link/../../x", "-o/tmp/x", "-MF x", "/etc/passwd", "-x c", "-fuse-ld=./ld",
		"-Wl,-plugin,p.so", "-Wp,-MD,x", "-Wf,-load,p.so", "-Wf,-DA,-load,p.so", "-Wb,-load=p.so", "--cuda-path=.",
		"-Xclang -mlink-builtin-bitcode -Xclang @args", "-Xclang -mlink-builtin-bitcode", "-target ../x", "-Xclang -I",
		"-x cuda --cuda-device-only -c --cuda-path=/x", "-x cuda -S --cuda-path=/x", "-Xptxas=-o=x", "-Xptxas -o",
	} {
		if refusedArgument(strings.Fields("-O3 "+args)) == nil {
			t.Errorf("%s is allowed", args)
		}
	}
	if got := refusedOption([]string{"-O3", "k.cl"}); len(got) != 1 {
		t.Errorf("a suite's flags may name an input: %q", got)
	}
}

func TestTheCataloguesOptionsAreAllowed(t *testing.T) {
	files, _ := filepath.Glob("../../../../runners/internal/*/*/*.toml") // the pattern is sound
	if len(files) == 0 {
		t.Fatal("no catalogue was found")
	}
	flags := regexp.MustCompile(`(?m)^(?:flags|choices\.\S+) = "(.*)"`)
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, m := range flags.FindAllStringSubmatch(strings.NewReplacer("{}", "1", "{entry}", "k").Replace(
			string(text)), -1) {
			if what := refusedOption(strings.Fields(m[1])); what != nil {
				t.Errorf("%s: %q is refused; add it to options.go", file, what)
			}
		}
	}
}
