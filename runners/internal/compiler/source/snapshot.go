package source

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/host"
)

// Snapshot reads the source files and every header that they might include
// under options. Relative paths start at dir. With fsys set, the files come
// from there and not from the disk.
func Snapshot(fsys fs.FS, dir string, sources, options []string) (*Tree, error) {
	s := &scanner{fsys: fsys, dir: dir, language: spec.LanguageOf(cmp.Or(sources...)),
		files: map[string][]byte{}, dirs: map[string]bool{}, outside: map[string]string{}}
	if fsys != nil {
		s.dir = "/"
	}
	for _, name := range sources {
		s.sources = append(s.sources, s.abs(name))
	}
	s.parse(options)
	for _, path := range s.sources {
		s.searchPath = append(s.searchPath, filepath.Dir(path))
	}
	for _, path := range s.sources {
		content, err := s.read(path)
		if err == nil && isBitcode(path, content) {
			s.files[path], s.dirs[filepath.Dir(path)] = content, true
			continue
		}
		if err == nil {
			err = s.add(path, content)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read the kernel's source: %w", err)
		}
	}
	if s.computed {
		if err := s.addEveryHeader(); err != nil {
			return nil, err
		}
	}
	if s.err != nil {
		return nil, fmt.Errorf("cannot read a header: %w; %s",
			s.err, limit.Remedy(s.err, "split it, or pass its data in a buffer"))
	}
	return s.tree(), nil
}

// Own is Snapshot for a kernel of clgap's own, which fsys has as NAME.cl, and as NAME.cu for both CUDA and HIP.
func Own(fsys fs.FS, name string, language *spec.Language, options []string) (*Tree, error) {
	ending := ".cl"
	if language.IsCPlusPlus {
		ending = ".cu"
	}
	tree, err := Snapshot(fsys, "", []string{name + ending}, options)
	if err == nil {
		tree.ReadAs(language)
	}
	return tree, err
}

type scanner struct {
	fsys       fs.FS
	dir        string
	language   *spec.Language
	sources    []string
	searchPath []string // the -I folders, then those of the sources
	options    []string // the options other than include folders and forced includes

	files    map[string][]byte
	found    []string          // the files that are text, in the order in which the scan met them
	dirs     map[string]bool   // every folder that an include path passes through
	outside  map[string]string // the stamp of each file that tools read in place, outside the snapshot
	computed bool              // some #include takes its name from a macro
	err      error             // about a header that is too large, or may not be read
}

func (s *scanner) abs(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(s.dir, path)
}

// parse sorts options into include folders, forced includes and the rest.
func (s *scanner) parse(options []string) {
	var forced []string
	for i := 0; i < len(options); i++ {
		option := options[i]
		name, value := option, ""
		for _, prefix := range []string{"-I", "-D", "-U", "-isystem", "-iquote", "-idirafter"} {
			if rest, ok := strings.CutPrefix(option, prefix); ok {
				name, value = prefix, rest
			}
		}
		takesValue := slices.Contains([]string{"-I", "-D", "-U", "-isystem", "-iquote", "-idirafter", "-include"}, name)
		if takesValue && value == "" && i+1 < len(options) {
			i++
			value = options[i]
		}
		switch {
		case value == "":
			s.options = append(s.options, s.pin(option))
		case name == "-D" || name == "-U":
			s.options = append(s.options, name+value)
		case name == "-include":
			forced = append(forced, s.optionPath(value))
		default:
			s.searchPath = append(s.searchPath, s.optionPath(value))
		}
	}
	s.sources = append(forced, s.sources...)
}

// pin notes a file that an option names, such as a plug-in or a bitcode
// library, and makes its path absolute.
func (s *scanner) pin(option string) string {
	start := strings.IndexAny(option, "=@") + 1
	path := s.abs(option[start:])
	info, err := os.Stat(path)
	if s.fsys != nil || err != nil || !info.Mode().IsRegular() || !strings.ContainsAny(option[start:], "./") {
		return option
	}
	s.outside[path] = host.Stamps(path)[0]
	return option[:start] + path
}

// tree returns the snapshot, with paths relative to the deepest folder that holds everything found.
func (s *scanner) tree() *Tree {
	for _, dir := range s.searchPath {
		s.dirs[dir] = true
	}
	root := commonFolder(slices.Collect(maps.Keys(s.dirs)))
	relative := func(path string) string {
		rel, _ := filepath.Rel(root, path) // both are absolute
		if strings.IndexAny(rel, "-@") == 0 {
			return "./" + rel
		}
		return rel
	}
	t := &Tree{Language: s.language, files: map[string][]byte{}, links: map[string]string{}}
	for _, dir := range slices.Sorted(maps.Keys(s.dirs)) {
		t.dirs = append(t.dirs, relative(dir))
	}
	for path, content := range s.files {
		t.files[relative(path)] = content
	}
	for _, path := range s.found {
		t.found = append(t.found, relative(path))
	}
	for _, path := range s.sources {
		t.Sources = append(t.Sources, relative(path))
	}
	// A driver gets text, not a file, so only -I can make it look beside the source first.
	own := len(s.searchPath) - len(s.sources)
	for i, dir := range slices.Concat(s.searchPath[own:], s.searchPath[:own]) {
		rel := relative(dir)
		if !plain.MatchString(rel) {
			link := fmt.Sprintf("clgap-include-%d", i)
			t.links[link], rel = rel, link
		}
		if !slices.Contains(t.Options, "-I"+rel) {
			t.Options = append(t.Options, "-I"+rel)
		}
	}
	t.Options = append(t.Options, s.options...)
	t.Digest = digest.Of(t.files, t.links, t.Sources, t.Options, s.outside)
	return t
}
