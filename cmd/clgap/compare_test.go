package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestPullRequestsPage(t *testing.T) {
	t.Parallel()
	env := onPoCL(t)
	clang, err := defaultClang(env)
	if err != nil {
		t.Fatal(err)
	}
	var commands string
	manual := string(readFile(t, "../../docs/pull-requests.md"))
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(manual, -1) {
		commands += block[1]
	}
	dir := t.TempDir()
	sh := func(commands string) (string, error) {
		cmd := exec.Command("sh", "-ec", commands)
		cmd.Dir, cmd.Env = dir, append(append(os.Environ(), env...), "OLD_CLANG="+clang, "NEW_CLANG="+clang)
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	if out, err := sh(commands); err != nil || strings.Count(out, "exit 1\n") != 2 {
		t.Fatalf("%v:\n%s", err, out)
	}
	for file, want := range map[string]string{
		"comment.md": `^\*\*2 regressions against main\.\*\* 2 variants: 2 slower\.\n(?s).*█`,
		"with-image.md": `^\*\*2 regressions against latest in the history(?s).*` +
			`\(https://example.org/runs/42/compare.png\)`,
		"branch/compare.png": `PNG`,
		"both.md":            `^\*\*after is as fast as before`,
	} {
		if got := readFile(t, filepath.Join(dir, file)); !regexp.MustCompile(want).Match(got) {
			t.Errorf("%s does not match %s:\n%s", file, want, got)
		}
	}
	for command, want := range map[string]string{
		"compare 1 main": "2 unchanged(?s).*exit 0",
		"report main --format markdown --image-url https://example.org/a/": `\(https://example.org/a/gap.png\)` +
			`(?s).*exit 0`,
		"report main --image-url charts":          "cannot lead to an image.*\nexit 2",
		"compare mian branch":                     "mian is no folder.*\nexit 2",
		"compare latest branch --history none.db": "no history.*\nexit 2",
		"compare main branch --threshold -1%":     "the threshold is -1%.*\nexit 2",
		"compare main branch --format benchfmt":   "no benchfmt format.*\nexit 2",
	} {
		if out, _ := sh("set +e; clgap " + command + "; echo exit $?"); !regexp.MustCompile(want).MatchString(out) {
			t.Errorf("clgap %s does not match %s:\n%s", command, want, out)
		}
	}
}
