package explain

import (
	"os"
	"path/filepath"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
)

// marker returns the empty file whose presence says that the user made the run in
// the folder, as it is now. It is among the user's own files, where no folder can bring one.
func (f runFolder) marker() (string, error) {
	sum, err := digest.File(f.path(spec.JournalFile))
	state := os.Getenv("XDG_STATE_HOME")
	if err == nil && !filepath.IsAbs(state) {
		state, err = os.UserHomeDir()
		state = filepath.Join(state, ".local", "state")
	}
	return filepath.Join(state, "clgap", "runs", sum), err
}

// Own notes that the user has made the run in dir, so that blame and reduce run its commands unasked.
// If that cannot be noted, they ask for --trust where they would for any other folder.
func Own(dir string) {
	if path, err := runFolder(dir).marker(); err == nil && os.MkdirAll(filepath.Dir(path), 0o777) == nil {
		_ = os.WriteFile(path, nil, 0o666)
	}
}

func (f runFolder) isOwn() bool {
	path, err := f.marker()
	if err == nil {
		_, err = os.Stat(path)
	}
	return err == nil
}
