package suite_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// testdata/api.txt is what programs are promised. A line may be added to it, and never changed or removed.
func TestThePromisedAPIStands(t *testing.T) {
	var got []string
	for _, dir := range []string{"../configs", ".", "result", "../reports", "../runners", "../kernels"} {
		files, _ := filepath.Glob(filepath.Join(dir, "*.go")) // the pattern is sound
		for _, path := range files {
			if !strings.HasSuffix(path, "_test.go") {
				got = append(got, exportsOf(t, path)...)
			}
		}
	}
	text, err := os.ReadFile("testdata/api.txt")
	if err != nil {
		t.Fatal(err)
	}
	promised := strings.Split(strings.TrimSpace(string(text)), "\n")
	for _, line := range promised {
		if !slices.Contains(got, line) {
			t.Errorf("promised, and now gone or changed: %s", line)
		}
	}
	for _, line := range got {
		if !slices.Contains(promised, line) {
			t.Errorf("hide this, or promise it for good in testdata/api.txt: %s", line)
		}
	}
}

// exportsOf returns a line for each exported name, field and method in a file.
func exportsOf(t *testing.T, path string) (lines []string) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.SkipObjectResolution)
	if err != nil {
		t.Fatal(err)
	}
	ast.FileExports(file)
	for _, decl := range file.Decls {
		switch d := decl.(type) {
		case *ast.FuncDecl:
			lines = append(lines, funcLines(d)...)
		case *ast.GenDecl:
			for _, spec := range d.Specs {
				lines = append(lines, specLines(d.Tok, spec)...)
			}
		}
	}
	for i := range lines {
		lines[i] = file.Name.Name + ": " + lines[i]
	}
	return lines
}

func funcLines(d *ast.FuncDecl) []string {
	name := d.Name.Name
	if d.Recv != nil {
		receiver := types.ExprString(d.Recv.List[0].Type)
		if !ast.IsExported(strings.TrimPrefix(receiver, "*")) {
			return nil
		}
		name = "(" + receiver + ") " + name
	}
	return []string{"func " + name + strings.TrimPrefix(types.ExprString(d.Type), "func")}
}

func specLines(keyword token.Token, spec ast.Spec) (lines []string) {
	switch s := spec.(type) {
	case *ast.ValueSpec:
		for i, name := range s.Names {
			line := fmt.Sprint(keyword, " ", name)
			if s.Type != nil {
				line += " " + types.ExprString(s.Type)
			}
			if i < len(s.Values) {
				line += " = " + types.ExprString(s.Values[i])
			}
			lines = append(lines, line)
		}
	case *ast.TypeSpec:
		if body, ok := s.Type.(*ast.StructType); ok {
			return append(fieldLines(s.Name.Name, body), "type "+s.Name.Name+" struct")
		}
		lines = append(lines, "type "+s.Name.Name+" "+types.ExprString(s.Type))
	}
	return lines
}

func fieldLines(owner string, body *ast.StructType) (lines []string) {
	for _, field := range body.Fields.List {
		rest := types.ExprString(field.Type)
		if field.Tag != nil {
			rest += " " + field.Tag.Value
		}
		if field.Names == nil {
			lines = append(lines, "type "+owner+" embeds "+rest)
		}
		for _, name := range field.Names {
			lines = append(lines, "type "+owner+" field "+name.Name+" "+rest)
		}
	}
	return lines
}
