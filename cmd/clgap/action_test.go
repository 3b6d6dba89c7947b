package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/clgap/clgap/internal/testsupport/need"
)

// writeSuite writes a suite of two kernels, whose outputs are right if value is "1".
func (j *jobRunner) writeSuite(folder, value string) {
	table := "source = 'k.cl'\nentry = 'k'\nglobal = [1]\n" +
		"args = [{ buffer = 'int', count = 1, access = 'out', expect = [1] }]\n"
	dir := filepath.Join(j.dir, folder)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		j.Fatal(err)
	}
	for name, content := range map[string]string{
		"k.cl":       "kernel void k(global int *y) { *y = " + value + "; }",
		"suite.toml": "[kernel.a]\n" + table + "[kernel.b]\n" + table + "[compiler.vendor]\nkind = 'vendor'\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600); err != nil {
			j.Fatal(err)
		}
	}
}

// propose makes dir/origin a repository whose HEAD merges a pull request into a base branch that has moved on.
// base and head are values for writeSuite, or "" for no suite.
func (j *jobRunner) propose(base, head string) {
	j.shell("rm -rf origin; git init -q origin; cd origin; git commit -q --allow-empty -m old")
	for _, value := range []string{base, head} {
		if value != "" {
			j.writeSuite("origin", value)
		}
		j.shell("cd origin; git add .; git commit -q --allow-empty -m next")
	}
	j.shell(`cd origin; tip=$(git commit-tree -p HEAD~2 -m tip 'HEAD^{tree}')
		git reset -q "$(git commit-tree -p HEAD~1 -p "$tip" -m merge 'HEAD^{tree}')"`)
}

func TestWorkflows(t *testing.T) {
	t.Parallel()
	need.Program(t, "curl")
	need.Program(t, "jq")
	need.Program(t, "git")
	env := onPoCL(t)
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	start := func(t *testing.T) (*jobRunner, *fakeGitHub) {
		t.Parallel()
		g, temp := newFakeGitHub(t), t.TempDir()
		return &jobRunner{
			T: t, dir: t.TempDir(), context: map[string]string{"github.token": "write", "runner.temp": temp},
			env: append(slices.Clone(env), "HOME="+t.TempDir(), "RUNNER_TEMP="+temp, "no_proxy=127.0.0.1",
				"GITHUB_ACTION_PATH="+root, "GITHUB_API_URL="+g.url, "GITHUB_REPOSITORY=team/kernels"),
		}, g
	}
	// expect checks the summary, and that the last of count comments has the same verdict.
	expect := func(t *testing.T, g *fakeGitHub, summary, verdict string, count int) {
		t.Helper()
		body, n := g.last()
		if !strings.HasPrefix(summary, verdict) || !strings.HasPrefix(body, verdict) || n != count {
			t.Fatalf("want %q in the last of %d comments; the last of %d is:\n%s\nThe summary is:\n%s",
				verdict, count, n, body, summary)
		}
	}

	t.Run("pull request", func(t *testing.T) {
		j, g := start(t)
		j.context["github.event.pull_request.number"] = "7"
		for range 150 { // more than a page, of someone who quotes the marker
			g.add("reader", "<!-- clgap comment: clgap -->")
		}
		j.propose("1", "2")
		expect(t, g, j.run("pull-request.yml", "compare", false), "**2 regressions against ", 151)
		j.propose("1", "1")
		expect(t, g, j.run("pull-request.yml", "compare", true), "**No regression against ", 151)
	})
	t.Run("fork", func(t *testing.T) {
		j, g := start(t)
		j.context["github.event.pull_request.number"], j.context["github.token"] = "7", "read"
		j.propose("1", "1")
		summary := j.run("pull-request.yml", "compare", true)
		_, n := g.last()
		if n != 0 || !strings.HasPrefix(summary, "**No regression") || !strings.Contains(j.log, "::notice::") {
			t.Errorf("%d comments, and:\n%s\n%s", n, summary, j.log)
		}
	})
	t.Run("no suite", func(t *testing.T) {
		j, g := start(t)
		j.context["github.event.pull_request.number"] = "7"
		j.propose("", "")
		expect(t, g, j.run("pull-request.yml", "compare", false), "**No verdict", 1)
		j.propose("", "1")
		expect(t, g, j.run("pull-request.yml", "compare", true), "**Nothing was compared with vendor", 1)
	})
	t.Run("nightly", func(t *testing.T) {
		j, g := start(t)
		j.context["vars.CLGAP_ISSUE"] = "7"
		j.writeSuite(".", "1")
		expect(t, g, j.run("nightly.yml", "measure", true), "**Nothing was compared with vendor", 1)
		expect(t, g, j.run("nightly.yml", "measure", true), "**No regression against ", 1)
		if data := readFile(t, filepath.Join(j.dir, "results/compare.json")); !strings.Contains(string(data),
			"remeasured") {
			t.Errorf("last night was not timed again: %s", data)
		}
		if page := readFile(t, filepath.Join(j.dir, "results/report.html")); !strings.Contains(string(page), "<html") {
			t.Errorf("the report is no page: %.200s", page)
		}
		j.writeSuite(".", "2")
		for range 2 { // a bad night does not become the baseline
			expect(t, g, j.run("nightly.yml", "measure", false), "**2 regressions against ", 1)
		}
	})
	t.Run("shards", func(t *testing.T) {
		j, _ := start(t)
		j.writeSuite(".", "1")
		j.context["strategy.job-total"] = "2"
		for _, shard := range []string{"1", "2"} {
			j.context["matrix.shard"] = shard
			j.run("shards.yml", "measure", true)
		}
		if summary := j.run("shards.yml", "merge", true); !strings.Contains(summary, "2 of 2 variants ok") {
			t.Errorf("the summary is:\n%s", summary)
		}
	})
}

func TestTheCommentOutlastsGitHubsErrors(t *testing.T) {
	t.Parallel()
	need.Program(t, "curl")
	need.Program(t, "jq")
	down, stored := mishap{status: 503}, mishap{status: 502, stored: true}
	spent := mishap{status: 403, header: "X-RateLimit-Remaining: 0\nX-RateLimit-Reset: 1"}
	const bot = "github-actions[bot]"
	for name, c := range map[string]struct {
		mishaps       []mishap
		author, waits string
		comments      int
	}{
		"rate limits": {[]mishap{{status: 429, header: "Retry-After: 7"}, spent,
			{status: 403, body: "a secondary rate limit"}}, bot, "7 0 60", 1},
		"stored all the same":  {[]mishap{stored, down}, bot, "5 10", 1},
		"under another login":  {[]mishap{stored}, "someone", "5", 1},
		"down for good":        {slices.Repeat([]mishap{down}, 9), bot, "5 10 15", 0},
		"limited for too long": {[]mishap{{status: 429, header: "Retry-After: 3000"}}, bot, "", 0},
		"not found":            {[]mishap{{status: 404}}, bot, "", 0},
	} {
		g, dir := newFakeGitHub(t), t.TempDir()
		g.Lock()
		g.mishaps = c.mishaps
		g.Unlock()
		// The script's sleep only notes the wait.
		cmd := exec.Command("bash", "-c", `sleep() { echo "$1" >>"$RUNNER_TEMP/waits"; }; export -f sleep
			: >"$RUNNER_TEMP/waits"; ../../scripts/action/comment <(echo verdict)`)
		cmd.Env = append(os.Environ(), "RUNNER_TEMP="+dir, "no_proxy=127.0.0.1", "GITHUB_API_URL="+g.url,
			"GITHUB_REPOSITORY=team/kernels", "ISSUE=7", "COMMENT_KEY=k", "TOKEN=write", "AUTHOR="+c.author)
		out, err := cmd.CombinedOutput()
		waits := strings.Join(strings.Fields(string(readFile(t, filepath.Join(dir, "waits")))), " ")
		_, n := g.last()
		if err != nil || n != c.comments || waits != c.waits || strings.Contains(string(out), "::warning") != (n == 0) {
			t.Errorf("%s: %v, with %d comments after waits of [%s]:\n%s", name, err, n, waits, out)
		}
	}
}
