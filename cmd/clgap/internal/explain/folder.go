package explain

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite/result"
)

// maxFile bounds each file that is read from a run's folder.
const maxFile limit.Bytes = 1 << 30

// A runFolder is the path of a run's folder, which may come from someone else. Its methods
// go through os.Root, so that no path in a record, and no link, leads out of it.
type runFolder string

// path returns the path of a file in the folder, for people to read.
func (f runFolder) path(name string) string {
	if name == "." {
		return string(f)
	}
	return filepath.Join(string(f), name)
}

func (f runFolder) with(work func(*os.Root) error) error {
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return err
	}
	defer root.Close()
	err = work(root)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok && !filepath.IsAbs(pathErr.Path) {
		err = fmt.Errorf("%s: %w", f.path(pathErr.Path), pathErr.Err)
		if strings.Contains(pathErr.Err.Error(), "escapes") { // package os does not export this error
			return fmt.Errorf("%s leads out of the run's folder; put a copy there instead", f.path(pathErr.Path))
		}
	}
	return limit.WithRemedy(err)
}

// openRegular opens nothing but a regular file, since a pipe would block.
func openRegular(root *os.Root, name string) (*os.File, error) {
	switch info, err := root.Stat(name); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "read", Path: name, Err: errors.New("it is no regular file")}
	case limit.Bytes(info.Size()) > maxFile:
		return nil, &fs.PathError{Op: "read", Path: name, Err: limit.ErrTooLarge}
	}
	return root.Open(name)
}

func (f runFolder) read(name string) (content []byte, err error) {
	err = f.with(func(root *os.Root) error {
		file, err := openRegular(root, name)
		if err != nil {
			return err
		}
		defer file.Close()
		content, err = io.ReadAll(file)
		return err
	})
	return content, err
}

// write replaces a file. It does not write into what is there, which may be a link or a pipe.
func (f runFolder) write(name string, content []byte) error {
	return f.with(func(root *os.Root) error {
		if err := root.MkdirAll(filepath.Dir(name), 0o777); err != nil {
			return err
		}
		partial := name + "." + rand.Text()
		defer func() { _ = root.Remove(partial) }()
		if err := root.WriteFile(partial, content, 0o666); err != nil {
			return err
		}
		return root.Rename(partial, name)
	})
}

// readRun returns the run in the folder dir within f. Package result reads by path, so it gets a copy.
func (f runFolder) readRun(dir string) (*result.Run, error) {
	journal, err := f.read(filepath.Join(dir, spec.JournalFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%w; give a folder that `clgap run --out` wrote", err)
	} else if err != nil {
		return nil, err
	}
	scratch, err := os.MkdirTemp("", "clgap-explain-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	if err := os.WriteFile(filepath.Join(scratch, spec.JournalFile), journal, 0o666); err != nil {
		return nil, err
	}
	run, err := result.Read(scratch)
	if err != nil {
		return nil, errors.New(strings.ReplaceAll(err.Error(), scratch, filepath.Clean(f.path(dir))))
	}
	run.Dir = f.path(dir)
	return run, nil
}

// checkPath fails for a path that starts in the folder and leaves it by a link.
func (f runFolder) checkPath(path string) error {
	dir, dirErr := filepath.Abs(string(f))
	path, pathErr := filepath.Abs(path)
	if err := errors.Join(dirErr, pathErr); err != nil {
		return err
	}
	name, err := filepath.Rel(dir, path)
	if err != nil || !filepath.IsLocal(name) {
		return nil
	}
	return f.with(func(root *os.Root) error {
		_, err := root.Stat(name)
		return err
	})
}

// copyOut copies the folder dir within f to the path to.
func (f runFolder) copyOut(dir, to string) error {
	if err := os.MkdirAll(to, 0o777); err != nil {
		return err
	}
	target, err := os.OpenRoot(to)
	if err != nil {
		return err
	}
	defer target.Close()
	return f.with(func(root *os.Root) error { return copyTree(target, ".", root, filepath.Clean(dir)) })
}

// replaceDir replaces the folder dir within f with a copy of the one at the path from.
func (f runFolder) replaceDir(dir, from string) error {
	source, err := os.OpenRoot(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return f.with(func(root *os.Root) error {
		partial := dir + "." + rand.Text()
		defer func() { _ = root.RemoveAll(partial) }()
		if err := copyTree(root, partial, source, "."); err != nil {
			return err
		}
		if err := root.RemoveAll(dir); err != nil {
			return err
		}
		return root.Rename(partial, dir)
	})
}

// copyTree copies folders, regular files, and the links that lead only downwards, as do those among a
// run's sources. So programs that know nothing of os.Root can work in the copy.
func copyTree(to *os.Root, toDir string, from *os.Root, fromDir string) error {
	if info, err := from.Stat(fromDir); err != nil {
		return err
	} else if !info.IsDir() {
		return &fs.PathError{Op: "read", Path: fromDir, Err: errors.New("it is no folder")}
	}
	return fs.WalkDir(from.FS(), fromDir, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		relative, _ := filepath.Rel(fromDir, name) // name is below fromDir
		switch copied := filepath.Join(toDir, relative); {
		case entry.IsDir():
			return to.MkdirAll(copied, 0o777)
		case entry.Type() == fs.ModeSymlink:
			target, err := from.Readlink(name)
			if err != nil {
				return err
			}
			if !leadsDown(target) {
				return &fs.PathError{Op: "read", Path: name,
					Err: errors.New("it is a link that leads out of its folder; put a copy there instead")}
			}
			return to.Symlink(target, copied)
		default:
			return copyFile(to, copied, from, name)
		}
	})
}

func leadsDown(path string) bool {
	return filepath.IsLocal(path) && !slices.Contains(strings.Split(path, "/"), "..")
}

func copyFile(to *os.Root, toName string, from *os.Root, fromName string) error {
	source, err := openRegular(from, fromName)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := to.OpenFile(toName, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
