// Package suitefile gives a suite file its meaning. Reading checks the tables
// and compiles their expressions; binding evaluates them for one case.
package suitefile

import (
	"fmt"
	"slices"
	"time"

	"github.com/clgap/clgap/configs/internal/words"
	"github.com/clgap/clgap/internal/document"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
)

var defaultTimeout = spec.Timeout{Build: spec.DefaultBuildTimeout, Launch: spec.DefaultLaunchTimeout}

// Read returns the suite that text describes. Errors call it file. Relative
// paths start from the absolute folder dir, which is empty for the corpus.
func Read(file, dir string, text []byte) (*spec.Suite, error) {
	root, err := document.Parse(file, text)
	if err != nil {
		return nil, err
	}
	root.Table("", "kernel", "compiler", "timeout")
	r := &reader{text: text, dir: dir, arrays: map[arrayKey][]byte{}}
	suite := &spec.Suite{Path: file, Dir: dir}
	timeout := readTimeout(root.Get("timeout"), defaultTimeout)
	for _, table := range atMost(limit.Compilers, root.Get("compiler").Entries("[compiler.NAME]"),
		"compilers", "use a sweep for flags") {
		suite.Compilers = append(suite.Compilers, r.compiler(table))
	}
	byDefault := len(suite.Compilers) == 0
	if byDefault {
		suite.Compilers = DefaultCompilers(file)
	}
	r.needsSource = slices.ContainsFunc(suite.Compilers,
		func(c *spec.CompilerTable) bool { return c.Kind != spec.Binary })
	for _, table := range atMost(limit.Kernels, root.Get("kernel").Entries("[kernel.NAME]"),
		"kernels", "split the suite") {
		kernel, err := r.kernel(table, timeout)
		if err != nil {
			return nil, err
		}
		suite.Kernels = append(suite.Kernels, kernel)
	}
	if len(suite.Kernels) == 0 && (byDefault || !r.needsSource) {
		root.Failf("there is no kernel; add a [kernel.NAME] table")
	}
	if err := root.Err(); err != nil {
		return nil, err
	}
	return suite, fitBaseline(suite, byDefault)
}

// fitBaseline makes sure that the baseline can build every kernel. A suite that
// names no compiler loses the default ones that can build none of its kernels.
func fitBaseline(suite *spec.Suite, defaultCompilers bool) error {
	if defaultCompilers {
		suite.Compilers = slices.DeleteFunc(suite.Compilers, func(c *spec.CompilerTable) bool {
			return !slices.ContainsFunc(suite.Kernels,
				func(k *spec.Kernel) bool { return k.Language().TakenBy(c.Kind) })
		})
	}
	for _, k := range suite.Kernels {
		if language, baseline := k.Language(), suite.Compilers[0]; !language.TakenBy(baseline.Kind) {
			return fmt.Errorf(
				"%v: kernel %q: its source is %s, which the baseline %q cannot build; put a compiler of kind %q first",
				k.Pos, k.Name, language.Name, baseline.Name, language.Compilers[0])
		}
	}
	return nil
}

// A reader holds what the tables of one file share.
type reader struct {
	text   []byte
	dir    string
	arrays map[arrayKey][]byte // the data files read so far
	// needsSource is false if every compiler has prebuilt binaries.
	needsSource bool
	layouts     map[string]spec.Type // of the structs that are known
	launchCount int                  // launches of the kernels so far
	language    *spec.Language       // of the present kernel
	structs     []string             // those that the present kernel names
}

func (r *reader) embedded() bool { return r.dir == "" }

// readTimeout returns timeout with the deadlines that v sets.
func readTimeout(v document.Value, timeout spec.Timeout) spec.Timeout {
	v.Table(`{ build = "2m", launch = "10s" }`, "build", "launch")
	return spec.Timeout{
		Build:  readDuration(v.Get("build"), timeout.Build),
		Launch: readDuration(v.Get("launch"), timeout.Launch),
	}
}

func readDuration(v document.Value, fallback time.Duration) time.Duration {
	if !v.Present() {
		return fallback
	}
	text, _ := v.Scalar().(string)
	d, err := time.ParseDuration(text)
	if err != nil || d <= 0 {
		v.Expected(`a positive time with a unit, in quotes, such as "500ms", "10s" or "2m"`)
	}
	return d
}

// readOptions splits a string, or each of a list of them, into single arguments.
func readOptions(v document.Value) []string {
	var options []string
	for _, item := range v.Items() {
		text, ok := item.Scalar().(string)
		if !ok {
			item.Expected(`compiler options in quotes, such as "-DFAST=1"`)
		}
		split, err := words.Split(text)
		if err != nil {
			item.Failf("in %q: %v", text, err)
		}
		options = append(options, split...)
	}
	return options
}
