package source

import (
	"bytes"
	"fmt"
	"io/fs"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/text"
)

// read returns a file's bytes as they are.
func (s *scanner) read(path string) ([]byte, error) {
	if s.fsys != nil {
		return fs.ReadFile(s.fsys, filepath.Clean(path)[1:])
	}
	return limit.ReadFile(path, limit.SourceFile)
}

// isBitcode recognises LLVM bitcode by the file's name, or by the magic number of plain or wrapped bitcode.
func isBitcode(path string, content []byte) bool {
	return strings.EqualFold(filepath.Ext(path), ".bc") ||
		bytes.HasPrefix(content, []byte("BC\xc0\xde")) || bytes.HasPrefix(content, []byte("\xde\xc0\x17\x0b"))
}

var includedName = regexp.MustCompile(`((?:#[ \t]*include|__has_include[ \t]*\()[ \t]*["<])([^">\n]+)`)

// tidy normalises a file so that every compiler reads it alike: to UTF-8 with
// LF line ends, and with the names in its #include lines spelt as on this disk.
func (s *scanner) tidy(path string, content []byte) ([]byte, error) {
	content, err := text.Decode(content)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if s.fsys != nil {
		return content, nil
	}
	spellings := map[string]string{}
	return includedName.ReplaceAllFunc(content, func(line []byte) []byte {
		m := includedName.FindSubmatch(line)
		name := string(m[2])
		if spellings[name] == "" {
			spellings[name] = respell(s.foldersFor(path), name)
		}
		return []byte(string(m[1]) + spellings[name])
	}), nil
}

// respell returns name if one of dirs has a file spelt exactly so, and otherwise the first spelling found there.
func respell(dirs []string, name string) string {
	best := name
	for _, dir := range dirs {
		switch spelling, ok := text.Respell(dir, name); {
		case ok && spelling == name:
			return name
		case ok && best == name:
			best = spelling
		}
	}
	return best
}

// foldersFor lists where an #include in the file at path may look.
func (s *scanner) foldersFor(path string) []string {
	// Not filepath.Dir or Join: ".." after a symbolic link is the system's to resolve.
	return append([]string{path[:strings.LastIndexByte(path, '/')]}, s.searchPath...)
}

// optionPath returns the absolute path that an option such as -I names.
func (s *scanner) optionPath(name string) string {
	if s.fsys == nil {
		name = respell([]string{s.dir}, name)
	}
	return s.abs(name)
}
