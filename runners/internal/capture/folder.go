package capture

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
	"github.com/zeebo/xxh3"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/intercept"
)

const (
	suiteFile   = spec.CaptureSuite
	summaryFile = spec.CaptureSummary
	dataDir     = "data"
	sourcesDir  = "sources"
)

// parts are what a capture puts into its folder. The summary marks them as a capture's.
var parts = []string{suiteFile, dataDir, sourcesDir, summaryFile}

// A folder is a capture's folder, locked. The new capture grows in a folder of its own until it is published.
type folder struct {
	dir, draft string
	lock       *flock.Flock
	stored     map[piece]bool
}

func openFolder(dir string) (*folder, error) {
	const remedy = "choose another folder with --out"
	for _, name := range parts {
		if exists(dir, name) && !exists(dir, summaryFile) {
			return nil, fmt.Errorf("%s holds no capture, yet has %q, which a capture would replace; %s",
				dir, name, remedy)
		}
	}
	f := &folder{dir: dir, draft: filepath.Join(dir, ".draft"), lock: flock.New(filepath.Join(dir, ".lock")),
		stored: map[piece]bool{}}
	locked, err := false, os.MkdirAll(dir, 0o777)
	if err == nil {
		locked, err = f.lock.TryLock()
	}
	if locked {
		err = errors.Join(os.RemoveAll(f.draft), os.MkdirAll(filepath.Join(f.draft, dataDir), 0o777))
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot write in %s: %w; %s", dir, err, remedy)
	case !locked:
		return nil, fmt.Errorf("another clgap is running in %s; wait for it, or %s", dir, remedy)
	}
	return f, nil
}

func exists(dir, name string) bool {
	_, err := os.Lstat(filepath.Join(dir, name))
	return err == nil
}

func (f *folder) close() {
	_ = os.RemoveAll(f.draft) // the next capture tries again
	_ = f.lock.Unlock()
}

// publish puts the draft in place. An earlier capture, which may have been edited, moves to the folder it returns.
func (f *folder) publish() (earlier string, err error) {
	if exists(f.dir, summaryFile) {
		parent := filepath.Join(f.dir, "earlier")
		if err := os.MkdirAll(parent, 0o777); err != nil {
			return "", err
		}
		earlier = filepath.Join(parent, time.Now().UTC().Format("2006-01-02T150405.000Z"))
		if err := errors.Join(os.Mkdir(earlier, 0o777), moveParts(f.dir, earlier)); err != nil {
			return "", err
		}
	}
	return earlier, moveParts(f.draft, f.dir)
}

func moveParts(from, to string) error {
	for _, name := range parts {
		err := os.Rename(filepath.Join(from, name), filepath.Join(to, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

// A piece names the content of a buffer. Equal content has one file, and content that is all zeros needs none.
type piece struct {
	file string // relative to the folder
	size int
}

func pieceOf(content []byte) piece {
	if bytes.Count(content, []byte{0}) == len(content) {
		return piece{size: len(content)}
	}
	return piece{fmt.Sprintf("%s/%x.bin", dataDir, xxh3.Hash128(content).Bytes()), len(content)}
}

// piecesOf names the content of each block before a launch, and after it.
func piecesOf(before, after intercept.Content) (ofBefore, ofAfter []piece) {
	for i := range before {
		first := pieceOf(before[i])
		last := first
		if !bytes.Equal(before[i], after[i]) {
			last = pieceOf(after[i])
		}
		ofBefore, ofAfter = append(ofBefore, first), append(ofAfter, last)
	}
	return ofBefore, ofAfter
}

func (p piece) onDisk() limit.Bytes {
	if p.file == "" {
		return 0
	}
	return limit.Bytes(p.size)
}

func (f *folder) store(p piece, content []byte) error {
	if p.file == "" || f.stored[p] {
		return nil
	}
	path := filepath.Join(f.draft, p.file)
	if err := os.WriteFile(path, content, 0o666); err != nil {
		_ = os.Remove(path) // a full disk leaves a part
		return err
	}
	f.stored[p] = true
	return nil
}

// load returns the content before and after a recording.
func (f *folder) load(rec *recording) (before, after intercept.Content, err error) {
	loaded := map[piece][]byte{}
	for _, p := range slices.Concat(rec.before, rec.after) {
		if p.file == "" && loaded[p] == nil {
			loaded[p] = make([]byte, p.size)
		} else if loaded[p] == nil {
			if loaded[p], err = os.ReadFile(filepath.Join(f.draft, p.file)); err != nil {
				return nil, nil, err
			}
		}
		after = append(after, loaded[p])
	}
	return after[:len(rec.before)], after[len(rec.before):], nil
}

// keepOnly removes the files of all other pieces.
func (f *folder) keepOnly(pieces map[piece]bool) {
	for p := range f.stored {
		if !pieces[p] && os.Remove(filepath.Join(f.draft, p.file)) == nil {
			delete(f.stored, p)
		}
	}
}
