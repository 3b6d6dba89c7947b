package pin

import (
	"os/exec"
	"path/filepath"
)

// Tool returns the path of the program of that name that is installed with a clang, or "" if there is none.
func Tool(clang, name string) string {
	resolved, _ := filepath.EvalSymlinks(clang) // a clang that is not there has no tools
	path, _ := exec.LookPath(filepath.Join(filepath.Dir(resolved), name))
	if !filepath.IsAbs(path) {
		return ""
	}
	return path
}
