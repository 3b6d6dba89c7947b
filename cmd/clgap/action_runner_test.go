package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"go.yaml.in/yaml/v3"
)

type issueComment struct {
	ID   int    `json:"id"`
	Body string `json:"body"`
	User struct {
		Login string `json:"login"`
	} `json:"user"`
}

// A fakeGitHub serves the comments of one pull request. The token "write" may change them.
type fakeGitHub struct {
	sync.Mutex
	url      string
	comments []issueComment
	// mishaps replace the answers to the next writes.
	mishaps []mishap
}

// A mishap is an error with which GitHub answers a write, which it may have stored all the same.
type mishap struct {
	status       int
	header, body string
	stored       bool
}

func (m mishap) answer(w http.ResponseWriter) {
	for line := range strings.Lines(m.header) {
		name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		w.Header().Set(name, value)
	}
	http.Error(w, m.body, m.status)
}

func (g *fakeGitHub) add(author, body string) {
	c := issueComment{ID: len(g.comments), Body: body}
	c.User.Login = author
	g.comments = append(g.comments, c)
}

func (g *fakeGitHub) last() (body string, count int) {
	g.Lock()
	defer g.Unlock()
	if len(g.comments) == 0 {
		return "", 0
	}
	return g.comments[len(g.comments)-1].Body, len(g.comments)
}

func newFakeGitHub(t *testing.T) *fakeGitHub {
	g, mux := new(fakeGitHub), http.NewServeMux()
	number := func(text string) int { n, _ := strconv.Atoi(text); return n }
	mux.HandleFunc("GET /repos/team/kernels/issues/7/comments", func(w http.ResponseWriter, r *http.Request) {
		g.Lock()
		defer g.Unlock()
		size := min(cmp.Or(number(r.FormValue("per_page")), 30), 100)
		from := min(size*(cmp.Or(number(r.FormValue("page")), 1)-1), len(g.comments))
		shown := append([]issueComment{}, g.comments[from:min(from+size, len(g.comments))]...)
		if err := json.NewEncoder(w).Encode(shown); err != nil {
			t.Error(err)
		}
	})
	write := func(w http.ResponseWriter, r *http.Request) {
		g.Lock()
		defer g.Unlock()
		if len(g.mishaps) > 0 {
			m := g.mishaps[0]
			g.mishaps = g.mishaps[1:]
			if m.answer(w); !m.stored {
				return
			}
			w = httptest.NewRecorder()
		}
		var c issueComment
		switch err := json.NewDecoder(r.Body).Decode(&c); {
		case r.Header.Get("Authorization") != "Bearer write":
			w.WriteHeader(http.StatusForbidden)
		case err != nil || c.Body == "" || len(c.Body) > 65536:
			w.WriteHeader(http.StatusUnprocessableEntity)
		case r.Method == http.MethodPatch:
			g.comments[number(r.PathValue("id"))].Body = c.Body
		default:
			g.add("github-actions[bot]", c.Body)
			w.WriteHeader(http.StatusCreated)
		}
	}
	mux.HandleFunc("POST /repos/team/kernels/issues/7/comments", write)
	mux.HandleFunc("PATCH /repos/team/kernels/issues/comments/{id}", write)
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	g.url = server.URL
	return g
}

type workflowStep struct {
	ID, If, Uses, Run string
	With, Env         map[string]string
}

// A jobRunner takes a job through its shell steps and this repository's action.
// It checks out the repository in dir/origin. For other actions, the test gives its jobs one folder.
type jobRunner struct {
	*testing.T
	dir     string
	env     []string
	context map[string]string

	log     string
	summary string // the file
}

func (j *jobRunner) decode(path string, into any) {
	if err := yaml.Unmarshal(readFile(j.T, path), into); err != nil {
		j.Fatal(err)
	}
}

// run returns the job's summary, and fails the test unless the job ends as expected.
func (j *jobRunner) run(workflow, job string, passes bool) string {
	j.Helper()
	var w struct {
		Jobs map[string]struct{ Steps []workflowStep }
	}
	j.decode("../../examples/workflows/"+workflow, &w)
	j.log, j.summary = "", filepath.Join(j.TempDir(), "summary")
	if failed := j.steps(w.Jobs[job].Steps, maps.Clone(j.context)); failed == passes {
		j.Fatalf("%s, job %s: failed is %v:\n%s", workflow, job, failed, j.log)
	}
	summary, _ := os.ReadFile(j.summary) // a job need not write one
	return string(summary)
}

var (
	workflowExpression = regexp.MustCompile(`\$\{\{ (.*?) \}\}`)
	stepCondition      = regexp.MustCompile(`^(\S+) != '(.*)'$`)
)

// steps runs the steps of a job or of an action. An action's conditions see only its own failures.
func (j *jobRunner) steps(steps []workflowStep, context map[string]string) (failed bool) {
	expand := func(text string) string {
		return workflowExpression.ReplaceAllStringFunc(text, func(e string) string {
			return context[workflowExpression.FindStringSubmatch(e)[1]]
		})
	}
	for _, s := range steps {
		always, unless := s.If == "${{ !cancelled() }}", stepCondition.FindStringSubmatch(s.If)
		switch {
		case s.If != "" && !always && unless == nil:
			j.Fatalf("the test cannot evaluate %q", s.If)
		case strings.Contains(s.Run, "${{"):
			j.Fatalf("an expression stands in a shell line: %s", s.Run)
		case failed && !always, unless != nil && context[unless[1]] == unless[2]:
		case strings.HasPrefix(s.Uses, "actions/checkout@") && s.With["path"] != "":
			j.checkOut(s.With["path"], cmp.Or(expand(s.With["ref"]), "HEAD"), cmp.Or(s.With["fetch-depth"], "1"))
		case strings.HasPrefix(s.Uses, "clgap/clgap@"):
			context["steps."+s.ID+".outcome"] = "success"
			if j.action(s.With, expand) {
				failed, context["steps."+s.ID+".outcome"] = true, "failure"
			}
		case s.Run != "":
			output := filepath.Join(j.TempDir(), "output")
			cmd := exec.Command("bash", "-eo", "pipefail", "-c", s.Run)
			cmd.Dir, cmd.Env = j.dir, append(append(os.Environ(), j.env...),
				"GITHUB_OUTPUT="+output, "GITHUB_STEP_SUMMARY="+j.summary)
			for name, value := range s.Env {
				cmd.Env = append(cmd.Env, name+"="+expand(value))
			}
			out, err := cmd.CombinedOutput()
			j.log, failed = j.log+fmt.Sprintf("$ %s\n%s%v\n", s.Run, out, err), failed || err != nil
			outputs, _ := os.ReadFile(output) // a step need not have any
			for line := range strings.Lines(string(outputs)) {
				name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
				context["steps."+s.ID+".outputs."+name] = value
			}
		}
	}
	return failed
}

// action runs this repository's action with the given inputs.
func (j *jobRunner) action(with map[string]string, expand func(string) string) (failed bool) {
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct{ Steps []workflowStep }
	}
	j.decode("../../action.yml", &action)
	inner := maps.Clone(j.context)
	for name, input := range action.Inputs {
		value, given := with[name]
		if !given {
			value = input.Default
		}
		inner["inputs."+name] = expand(value)
	}
	return j.steps(action.Runs.Steps, inner)
}

// shell runs a script in the job's folder, with git's settings out of the way.
func (j *jobRunner) shell(script string, args ...string) {
	j.Helper()
	cmd := exec.Command("sh", append([]string{"-ec", script, "sh"}, args...)...)
	cmd.Dir = j.dir
	cmd.Env = append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null", "GIT_AUTHOR_NAME=a", "GIT_COMMITTER_NAME=a",
		"EMAIL=a@example.org")
	if out, err := cmd.CombinedOutput(); err != nil {
		j.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func (j *jobRunner) checkOut(path, ref, depth string) {
	j.shell(`rm -rf "$1"; git init -q "$1"; cd "$1"
		git fetch -q --depth "$3" ../origin "$2"; git checkout -q FETCH_HEAD`, path, ref, depth)
}
