package source

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/limit"
)

// A Unit is a text that a running program gave to its driver's compiler, with the headers that it may include.
type Unit struct {
	Text    []byte
	Options []string // other than include folders
	// Folders are the absolute folders of the search path in which a header was found, in their order.
	Folders []string
	// Files holds the headers by their absolute paths, and Passed the folders that their names lead through.
	Files  map[string][]byte
	Passed []string
	// Absolute are the paths that an #include or a macro names in full.
	Absolute []string
}

// embeddedFolder stands for the folder of the headers that a program passes as text.
const embeddedFolder = "/clgap-embedded"

var (
	// optionWord matches one of a driver's options. Drivers know double quotes, and no others.
	optionWord = regexp.MustCompile(`(?:\\"|"[^"]*"|[^\s"])+`)
	unquote    = strings.NewReplacer(`\"`, `"`, `"`, "")
	// fileName matches what could be the name of a file, in a macro.
	fileName = regexp.MustCompile(`[\w./+-]*\w\.[A-Za-z]\w*`)
)

// SplitOptions cuts the options of clBuildProgram into arguments.
func SplitOptions(line string) []string {
	words := optionWord.FindAllString(line, -1)
	for i, word := range words {
		words[i] = unquote.Replace(word)
	}
	return words
}

// Gather reads the headers of a text as a driver finds them: among the embedded
// ones, in the working folder dir, and then in the folders that options name.
func Gather(text []byte, dir, options string, embedded map[string][]byte) *Unit {
	s := &scanner{dir: dir}
	s.parse(SplitOptions(options))
	g := &gatherer{
		Unit:     Unit{Options: s.options, Files: map[string][]byte{}},
		embedded: map[string][]byte{}, searchPath: slices.Concat([]string{embeddedFolder, dir}, s.searchPath),
	}
	for name, content := range embedded {
		g.embedded[filepath.Join(embeddedFolder, name)] = content
	}
	for _, forced := range s.sources {
		g.Text = append(g.Text, `#include "`+forced+"\"\n"...)
	}
	g.Text = append(g.Text, text...)
	for _, option := range g.Options {
		if name, value, ok := strings.Cut(option, "="); ok && strings.HasPrefix(name, "-D") {
			g.macros = append(g.macros, [2]string{name[len("-D"):], strings.Trim(value, `"<>`)})
			g.suspect("", []byte(value))
		}
	}
	g.follow("", g.Text)
	for i := 0; g.computed && i < len(g.suspects); i++ {
		g.tryMacro(g.suspects[i][0], g.suspects[i][1])
	}
	g.Folders = slices.DeleteFunc(g.searchPath, func(folder string) bool { return !slices.Contains(g.Folders, folder) })
	return &g.Unit
}

type gatherer struct {
	Unit
	embedded   map[string][]byte
	searchPath []string
	macros     [][2]string // the name and the value of each -D

	// If some #include is computed, then each file name in a macro is a suspect, with the folder of its file.
	computed bool
	suspects [][2]string
}

// follow gathers what a file in the folder dir includes.
func (g *gatherer) follow(dir string, content []byte) {
	for line := range bytes.Lines(lineSplice.ReplaceAll(content, nil)) {
		if !bytes.ContainsRune(line, '#') {
			continue
		}
		line = blockComment.ReplaceAll(line, []byte(" "))
		g.suspect(dir, line)
		for _, match := range includeLine.FindAllSubmatch(line, -1) {
			name := string(match[1]) + string(match[2])
			if g.computed = g.computed || name == ""; name != "" && g.find(dir, name) && filepath.IsAbs(name) {
				g.Absolute = append(g.Absolute, name)
			}
		}
	}
}

func (g *gatherer) suspect(dir string, line []byte) {
	for _, name := range fileName.FindAll(line, -1) {
		g.suspects = append(g.suspects, [2]string{dir, string(name)})
	}
}

// tryMacro gathers the file that a name in a macro stands for. Its first folder may be another macro.
func (g *gatherer) tryMacro(dir, name string) {
	named := name
	for _, macro := range g.macros {
		if rest, ok := strings.CutPrefix(name, macro[0]+"/"); ok {
			name, named = macro[1]+"/"+rest, macro[1]
		}
	}
	if g.find(dir, name) && filepath.IsAbs(named) {
		g.Absolute = append(g.Absolute, named)
	}
}

// find gathers the first file of that name: beside the one that includes it, or on the search path.
func (g *gatherer) find(dir, name string) bool {
	if filepath.IsAbs(name) {
		return g.take("", name)
	}
	if dir != "" && g.take(dir, name) {
		return true
	}
	i := slices.IndexFunc(g.searchPath, func(folder string) bool { return g.take(folder, name) })
	if i >= 0 && !slices.Contains(g.Folders, g.searchPath[i]) {
		g.Folders = append(g.Folders, g.searchPath[i])
	}
	return i >= 0
}

func (g *gatherer) take(dir, name string) bool {
	path := filepath.Join(dir, name)
	content, known := g.Files[path]
	if !known {
		var err error
		if content = g.embedded[path]; content == nil {
			content, err = limit.ReadFile(dir+"/"+name, limit.SourceFile)
		}
		if err != nil {
			return false // the compiler will say so, if it needs the file
		}
	}
	for passed := dir; strings.Contains(name, "../"); {
		var part string
		part, name, _ = strings.Cut(name, "/")
		g.Passed, passed = append(g.Passed, filepath.Join("/", passed)), passed+"/"+part
	}
	if g.Files[path] = content; !known {
		g.follow(filepath.Dir(path), content)
	}
	return true
}
