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
// The test does the work of other actions, by giving its jobs one folder.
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
		case strings.HasPrefix(s.Uses, "clgap/clgap@"):
			var action struct {
				Inputs map[string]struct{ Default string }
				Runs   struct{ Steps []workflowStep }
			}
			j.decode("../../action.yml", &action)
			inner := maps.Clone(j.context)
			for name, input := range action.Inputs {
				value, given := s.With[name]
				if !given {
					value = input.Default
				}
				inner["inputs."+name] = expand(value)
			}
			failed = j.steps(action.Runs.Steps, inner) || failed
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
