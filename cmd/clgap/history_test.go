package main

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

func TestNightlyPage(t *testing.T) {
	var commands string
	manual := readFile(t, "../../docs/nightly.md")
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(manual, -1) {
		commands += string(block[1])
	}
	if !strings.HasPrefix(commands, "set -e\n") {
		t.Error("the page's script would go on after an error")
	}
	cmd := exec.Command("sh", "-ec", commands)
	cmd.Dir, cmd.Env = t.TempDir(), append(os.Environ(), onPoCL(t)...)
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	for _, want := range []string{"added as run 1", "Series: 2. Changes: 0.", "| saxpy", "kernel,params,compiler"} {
		if !strings.Contains(string(out), want) {
			t.Errorf("the page's commands do not print %q:\n%s", want, out)
		}
	}
}
