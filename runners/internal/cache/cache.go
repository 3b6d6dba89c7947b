// Package cache keeps build results between runs. It is only ever a shortcut:
// an entry that is missing, damaged or cannot be written is built again.
package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"os"
	"path/filepath"
	"syscall"

	"github.com/clgap/clgap/internal/limit"
)

// A Cache is a folder of entries, safe to share between processes.
type Cache struct{ dir string }

// Open returns the user's cache, under XDG_CACHE_HOME. Where the user has no
// such folder, entries go under fallback.
func Open(fallback string) Cache {
	root, err := os.UserCacheDir()
	if err != nil {
		root = fallback
	}
	return Cache{filepath.Join(root, "clgap", "builds")}
}

// In returns a cache inside dir, which lasts only as long as that does.
func In(dir string) Cache { return Cache{filepath.Join(dir, "builds")} }

func (c Cache) path(key string) string { return filepath.Join(c.dir, key[:2], key) }

// checksum ties a payload to its key.
func checksum(key string, payload []byte) []byte {
	h := sha256.New()
	h.Write([]byte(key))
	h.Write(payload)
	return h.Sum(nil)
}

// Get decodes the entry for key, a digest, into value. It reports whether there was an undamaged entry.
func (c Cache) Get(key string, value any) bool {
	entry, err := limit.ReadFile(c.path(key), limit.Memory()/4)
	if err != nil || len(entry) < sha256.Size {
		return false
	}
	sum, payload := entry[:sha256.Size], entry[sha256.Size:]
	return bytes.Equal(sum, checksum(key, payload)) && gob.NewDecoder(bytes.NewReader(payload)).Decode(value) == nil
}

// Put makes value the entry for key, if it can.
func (c Cache) Put(key string, value any) {
	var payload bytes.Buffer
	path := c.path(key)
	// Remove a file that stands where the folder belongs, and a folder that stands where the entry belongs.
	_ = syscall.Unlink(filepath.Dir(path))
	if info, err := os.Lstat(path); err == nil && info.IsDir() {
		_ = os.RemoveAll(path)
	}
	if gob.NewEncoder(&payload).Encode(value) != nil || os.MkdirAll(filepath.Dir(path), 0o777) != nil {
		return
	}
	f, err := os.CreateTemp(filepath.Dir(path), "new-")
	if err != nil {
		return
	}
	_, err = f.Write(append(checksum(key, payload.Bytes()), payload.Bytes()...))
	if errors.Join(err, f.Close()) != nil || os.Rename(f.Name(), path) != nil {
		_ = os.Remove(f.Name())
	}
}
