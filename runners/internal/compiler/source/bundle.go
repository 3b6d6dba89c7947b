package source

import (
	"bytes"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Bundle is the source of a running program's build, laid out in one folder that can be moved.
type Bundle struct {
	// Sources are compiled each by itself, and linked.
	Sources []string
	// Folders are searched for headers, after the bundle's own folder.
	Folders []string
	Options []string
	Files   map[string][]byte
}

const headersFolder = "headers"

// NewBundle lays out units, which are linked with the given options.
func NewBundle(units []*Unit, linkOptions []string) (*Bundle, error) {
	b, place := &Bundle{Files: map[string][]byte{}}, placeHeaders(units)
	alike := !slices.ContainsFunc(units, func(u *Unit) bool { return !slices.Equal(u.Options, units[0].Options) })
	for i, u := range units {
		var renamed []string
		for _, path := range u.Absolute {
			renamed = append(renamed, path, place(path))
		}
		relocate := strings.NewReplacer(renamed...)
		var macros strings.Builder
		for _, option := range u.Options {
			switch option = relocate.Replace(option); {
			case !alike && IsMacro(option): // options are the same for all the sources of a kernel
				macros.WriteString(Directive(option))
			case i == 0 || !slices.Contains(b.Options, option):
				b.Options = append(b.Options, option)
			}
		}
		name := "captured.cl"
		if len(units) > 1 {
			name = fmt.Sprintf("captured-%d.cl", i+1)
		}
		b.Sources = append(b.Sources, name)
		b.Files[name] = portable([]byte(macros.String() + relocate.Replace(string(u.Text))))
		if err := b.addHeaders(u, place, relocate); err != nil {
			return nil, err
		}
	}
	for _, option := range linkOptions {
		if strings.HasPrefix(option, "-cl-") && !slices.Contains(b.Options, option) {
			b.Options = append(b.Options, option)
		}
	}
	return b, nil
}

func (b *Bundle) addHeaders(u *Unit, place func(string) string, relocate *strings.Replacer) error {
	for path, content := range u.Files {
		content = portable([]byte(relocate.Replace(string(content))))
		if other, taken := b.Files[place(path)]; taken && !bytes.Equal(other, content) {
			return fmt.Errorf("its sources were compiled with different headers that are all called %s",
				filepath.Base(path))
		}
		b.Files[place(path)] = content
	}
	for _, folder := range u.Passed { // git keeps no empty folder
		b.Files[place(folder)+"/.keep"] = nil
	}
	for _, folder := range u.Folders {
		if !slices.Contains(b.Folders, place(folder)) {
			b.Folders = append(b.Folders, place(folder))
		}
	}
	return nil
}

var commentOrLiteral = regexp.MustCompile(`//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'`)

// portable escapes the bytes in the literals of a text that is not UTF-8. A suite's
// sources are converted to UTF-8, which would otherwise change those values.
func portable(text []byte) []byte {
	if utf8.Valid(text) {
		return text
	}
	return commentOrLiteral.ReplaceAllFunc(text, func(token []byte) (escaped []byte) {
		for _, c := range token {
			if c >= utf8.RuneSelf && token[0] != '/' {
				escaped = fmt.Appendf(escaped, `\%o`, c)
			} else {
				escaped = append(escaped, c)
			}
		}
		return escaped
	})
}

// placeHeaders returns a function that gives a header's path, or a folder's, in the bundle.
// The headers keep their places relative to one another.
func placeHeaders(units []*Unit) func(path string) string {
	isEmbedded := func(path string) bool { return strings.HasPrefix(path+"/", embeddedFolder+"/") }
	var dirs []string
	for _, u := range units {
		dirs = slices.Concat(dirs, u.Folders, u.Passed)
		for path := range u.Files {
			dirs = append(dirs, filepath.Dir(path))
		}
		for _, path := range u.Absolute {
			if u.Files[filepath.Clean(path)] == nil {
				dirs = append(dirs, filepath.Clean(path))
			}
		}
	}
	root := commonFolder(slices.DeleteFunc(dirs, isEmbedded))
	return func(path string) string {
		if isEmbedded(path) {
			return "embedded" + strings.TrimPrefix(path, embeddedFolder)
		}
		return filepath.Join(headersFolder, strings.TrimPrefix(filepath.Clean(path), root))
	}
}

// commonFolder returns the deepest folder that holds all the absolute folders.
func commonFolder(dirs []string) (root string) {
	for i, dir := range dirs {
		if i == 0 {
			root = dir
		}
		for root != "/" && !strings.HasPrefix(dir+"/", root+"/") {
			root = filepath.Dir(root)
		}
	}
	return root
}

// IsMacro reports whether an option is a -D or a -U.
func IsMacro(option string) bool {
	return strings.HasPrefix(option, "-D") || strings.HasPrefix(option, "-U")
}

// Directive returns the line of source that does what a -D or a -U does.
func Directive(option string) string {
	name, value, hasValue := strings.Cut(option[len("-D"):], "=")
	switch {
	case strings.HasPrefix(option, "-U"):
		return "#undef " + name + "\n"
	case !hasValue:
		value = "1"
	}
	return "#define " + name + " " + value + "\n"
}

// Size returns the length of all the files.
func (b *Bundle) Size() (size int) {
	for content := range maps.Values(b.Files) {
		size += len(content)
	}
	return size
}

// Write copies the bundle into dir.
func (b *Bundle) Write(dir string) error {
	for name, content := range b.Files {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
		if err := os.WriteFile(path, content, 0o666); err != nil {
			return err
		}
	}
	return nil
}

// In returns the sources and the options of a bundle that is written into dir.
func (b *Bundle) In(dir string) (sources, options []string) {
	for _, name := range b.Sources {
		sources = append(sources, filepath.Join(dir, name))
	}
	for _, folder := range b.Folders {
		options = append(options, "-I"+filepath.Join(dir, folder))
	}
	return sources, append(options, b.Options...)
}

// Snapshot writes the bundle into dir, and returns it as the compilers get it from a suite.
func (b *Bundle) Snapshot(dir string) (*Tree, error) {
	if err := b.Write(dir); err != nil {
		return nil, err
	}
	sources, options := b.In(dir)
	tree, err := Snapshot(nil, dir, sources, options)
	if err == nil {
		tree.Separate(len(sources))
	}
	return tree, err
}
