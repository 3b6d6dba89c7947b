// Package files finds the kernels' files that a command line names in place of a suite.
package files

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/configs/internal/words"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
)

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}

// IsCapture reports whether path is the folder of a capture.
func IsCapture(path string) bool {
	return exists(path, spec.CaptureSummary) && exists(path, spec.CaptureSuite)
}

// HasKernels reports whether path is a folder, or has the ending of a kernel's file.
// A path that has no ending and does not exist is taken for a mistyped folder.
func HasKernels(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir() || err != nil && filepath.Ext(path) == "" || spec.IsKernelFile(path)
}

// Gather returns each file below paths once, with the options for all and those of the rules that match it.
func Gather(paths, options, rules []string) (all []*spec.Kernel, _ error) {
	seen := map[string]bool{}
	for _, path := range paths {
		names, err := below(path)
		if err != nil {
			return nil, fmt.Errorf("cannot list the kernels: %w; %s", err, limit.Remedy(err, "check the path"))
		} else if len(names) == 0 {
			return nil, fmt.Errorf("%s holds no .cl, .cu, .hip, .ll or .bc file; name a folder that does", path)
		}
		for _, name := range names {
			source, err := filepath.Abs(name)
			if err != nil {
				return nil, err
			}
			if !seen[source] {
				all = append(all, &spec.Kernel{Name: name, Sources: []string{source}, Options: slices.Clip(options),
					Timeout: spec.Timeout{Build: spec.DefaultBuildTimeout}})
			}
			seen[source] = true
		}
	}
	noteParts(all)
	for _, rule := range rules {
		if err := apply(rule, all); err != nil {
			return nil, fmt.Errorf("--file-options %q: %w", rule, err)
		}
	}
	return all, nil
}

var quotedInclude = regexp.MustCompile(`(?m)^\s*#\s*include\s*["<]([^">\n]+)`)

// noteParts finds the files of CUDA and HIP that another one includes, as is common in those languages.
func noteParts(all []*spec.Kernel) {
	bySource := map[string]*spec.Kernel{}
	for _, k := range all {
		bySource[k.Sources[0]] = k
	}
	for _, k := range all {
		if !k.Language().IsCPlusPlus {
			continue
		}
		text, _ := limit.ReadFile(k.Sources[0], limit.SourceFile) // its build will report the error
		for _, m := range quotedInclude.FindAllSubmatch(text, -1) {
			if part := bySource[filepath.Join(k.Sources[0], "..", string(m[1]))]; part != nil && part != k {
				part.PartOf = k.Name
			}
		}
	}
}

// ofRuns are the folders in which a run keeps kernels.
var ofRuns = []string{"sources", "builds", "explain"}

// below returns a file, or the kernels' files in a folder. It leaves out hidden folders and those of runs.
func below(root string) (names []string, _ error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return []string{filepath.Clean(root)}, err
	}
	root += "/" // it may be a link
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil || path == root:
			return err
		case entry.IsDir() && (strings.HasPrefix(entry.Name(), ".") || exists(path, spec.JournalFile)):
			return fs.SkipDir
		case entry.IsDir() && slices.Contains(ofRuns, entry.Name()) && exists(filepath.Dir(path), spec.JournalFile):
			return fs.SkipDir
		case !entry.IsDir() && !strings.HasPrefix(entry.Name(), ".") && spec.IsKernelFile(path):
			names = append(names, path)
		}
		return nil
	})
	return names, err
}

// apply gives the options of a rule to each file whose path, or any end of it, matches the rule's pattern.
func apply(rule string, all []*spec.Kernel) error {
	pattern, text, isRule := strings.Cut(rule, "=")
	if _, err := filepath.Match(pattern, ""); err != nil || !isRule {
		return errors.New("write GLOB=OPTIONS, as in 'gemm*.cl=-DTILE=16'")
	}
	options, err := words.Split(text)
	if err != nil {
		return err
	}
	unmatched := errors.New("no file matches the part before the first =")
	for _, k := range all {
		for end, more := k.Name, true; more; _, end, more = strings.Cut(end, "/") {
			if matches, _ := filepath.Match(filepath.Clean(pattern), end); matches {
				k.Options, unmatched = slices.Concat(k.Options, Absolute(options)), nil
				break
			}
		}
	}
	return unmatched
}

// withPath matches the options that end in a path, and captures what comes before that.
var withPath = regexp.MustCompile(`^(-I|-f(?:pass-)?plugin=|-load(?:-pass-plugin)?=).`)

// Absolute returns options in which the paths that start at the working folder no longer depend on it.
func Absolute(options []string) []string {
	options = slices.Clone(options)
	for i, option := range options {
		var start string
		if m := withPath.FindStringSubmatch(option); m != nil {
			start = m[1]
		} else if i == 0 || !slices.Contains([]string{"-I", "-include", "-isystem", "-iquote"}, options[i-1]) {
			continue
		}
		if path, err := filepath.Abs(option[len(start):]); err == nil && exists(path, "") {
			options[i] = start + path
		}
	}
	return options
}
