package source

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
)

// The scan does not preprocess. It follows every #include, whatever #if it stands
// under, into every folder where the name exists. So it may find more files than
// a compiler opens, but never fewer, whichever macros that compiler defines.
var (
	includeLine = regexp.MustCompile(
		`(?:#\s*(?:include_next|include|import)|__has_include\s*\()\s*(?:"([^"\n]+)"|<([^>\n]+)>|(\w))`)
	blockComment = regexp.MustCompile(`/\*[^\n]*?\*/`)
	lineSplice   = regexp.MustCompile(`\\\r?\n`)
)

// add puts a file, and all that it includes, into the snapshot. A file
// that is not text is added unchanged, and gives an error.
func (s *scanner) add(path string, content []byte) error {
	if _, known := s.files[filepath.Clean(path)]; known {
		return nil
	}
	tidied, err := s.tidy(path, content)
	if err == nil {
		content = tidied
	}
	s.files[filepath.Clean(path)], s.found = content, append(s.found, filepath.Clean(path))
	s.dirs[filepath.Dir(path)] = true
	s.follow(path, content)
	return err
}

func (s *scanner) follow(path string, content []byte) {
	text := blockComment.ReplaceAll(lineSplice.ReplaceAll(content, nil), []byte(" "))
	for _, match := range includeLine.FindAllSubmatch(text, -1) {
		switch name := string(match[1]) + string(match[2]); {
		case name == "":
			s.computed = true
		case filepath.IsAbs(name):
			s.addOutside(name)
		default:
			for _, dir := range s.foldersFor(path) {
				s.addIfPresent(dir, name)
			}
		}
	}
}

func (s *scanner) addIfPresent(dir, name string) {
	content, known := s.files[filepath.Join(dir, name)]
	if !known {
		var err error
		content, err = s.read(dir + "/" + name)
		if errors.Is(err, limit.ErrTooLarge) || errors.Is(err, fs.ErrPermission) && !s.computed {
			s.err = err
		}
		if err != nil {
			return // the compiler will say so, if it needs the file
		}
	}
	passed := dir
	for part := range strings.SplitSeq(name, "/") {
		s.dirs[filepath.Join("/", passed)] = true
		passed += "/" + part
	}
	_ = s.add(passed, content) // the compiler will report a header that is not text
}

// addOutside notes a header that is included by its absolute path.
func (s *scanner) addOutside(path string) {
	if s.outside[path] != "" {
		return
	}
	if content, err := s.read(path); err == nil {
		s.outside[path] = digest.Bytes(content)
		s.follow(path, content)
	}
}

var headerExtensions = []string{
	".h", ".cl", ".clh", ".hcl", ".ocl", ".inc", ".inl", ".def", ".c", ".hpp", ".tpp", ".cu", ".cuh", ".hip",
}

// addEveryHeader adds every file that an #include of a macro could name: whatever
// looks like source below the search path, and below any path in a macro's value.
func (s *scanner) addEveryHeader() error {
	if s.fsys != nil {
		return nil // the corpus has no such include
	}
	roots := slices.Clone(s.searchPath)
	for _, option := range s.options {
		if _, value, ok := strings.Cut(option, "="); ok && strings.HasPrefix(option, "-D") && value != "" {
			roots = append(roots, s.abs(strings.Trim(value, `"<>`)))
		}
	}
	for _, root := range roots {
		if err := s.addHeadersBelow(root); err != nil {
			return err
		}
	}
	return nil
}

func (s *scanner) addHeadersBelow(root string) error {
	start := root
	if info, err := os.Stat(root); err == nil && info.IsDir() {
		start += "/" // which follows a link to the folder
	}
	return filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
		case entry.IsDir() && path != start && (strings.HasPrefix(entry.Name(), ".") || holdsResults(path)):
			return filepath.SkipDir
		case len(s.files) > limit.Headers:
			return fmt.Errorf("an #include takes its name from a macro, and there are over %d files below %s "+
				"that it might name; move the kernel and its headers into a folder of their own", limit.Headers, root)
		case path == root || slices.Contains(headerExtensions, strings.ToLower(filepath.Ext(path))):
			s.addIfPresent(filepath.Dir(path), entry.Name())
		}
		return nil
	})
}

// holdsResults reports whether dir is a run's folder. That has copies of the
// sources, so scanning it would make a run change its own digest, and never resume.
func holdsResults(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, spec.JournalFile))
	return err == nil
}
