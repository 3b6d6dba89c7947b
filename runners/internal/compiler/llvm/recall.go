package llvm

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/runners/internal/cache"
	"github.com/clgap/clgap/runners/internal/host"
	"github.com/clgap/clgap/runners/internal/proc"
)

// remembered is a Clang as the cache holds it.
type remembered struct {
	Clang       Clang
	Dirs, Files []string
	Identity    string
	Stamps      []string // of Files and of Dirs, which change when a configuration file comes or goes
}

// Recall is like Open, but uses the cache if none of the clang's files has changed since
// it was last opened. A wrapper is always opened again, since it may run anything.
func Recall(ctx context.Context, supervisor *proc.Supervisor, memory cache.Cache, name string) (*Clang, error) {
	path, _ := exec.LookPath(name) // Open reports a missing one
	// All of these can put another library in the place of one that has not changed.
	search := append(filepath.SplitList(os.Getenv("LD_LIBRARY_PATH")), "/etc/ld.so.cache", path)
	key := digest.Of("clang 2", path, os.Getenv("PATH"), os.Getenv("LD_PRELOAD"), host.Stamps(search...))
	var r remembered
	if memory.Get(key, &r) && slices.Equal(host.Stamps(slices.Concat(r.Files, r.Dirs)...), r.Stamps) {
		r.Clang.dirs, r.Clang.files, r.Clang.identity = r.Dirs, r.Files, r.Identity
		return &r.Clang, nil
	}
	c, err := Open(ctx, supervisor, name)
	if err == nil && !c.Wrapper {
		memory.Put(key, remembered{*c, c.dirs, c.files, c.identity, host.Stamps(slices.Concat(c.files, c.dirs)...)})
	}
	return c, err
}
