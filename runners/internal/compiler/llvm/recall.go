package llvm

import (
	"context"
	"debug/elf"
	"os"
	"os/exec"
	"slices"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/runners/internal/cache"
	"github.com/clgap/clgap/runners/internal/host"
	"github.com/clgap/clgap/runners/internal/proc"
)

// remembered is a Clang as the cache holds it.
type remembered struct {
	Clang                 Clang
	Dirs, Files, Identity []string
	Folders               []string // the stamps of Dirs, which change when a configuration file comes or goes
}

// Recall is like Open, but uses the cache if none of the clang's files has changed since
// it was last opened. A wrapper script is never cached, since it may run anything.
func Recall(ctx context.Context, supervisor *proc.Supervisor, memory cache.Cache, name string) (*Clang, error) {
	path, _ := exec.LookPath(name) // Open reports a missing one
	executable, err := elf.Open(path)
	if err != nil {
		return Open(ctx, supervisor, name)
	}
	_ = executable.Close() // it was only read
	key := digest.Of("clang", path, os.Getenv("PATH"), os.Getenv("LD_LIBRARY_PATH"), host.Stamps(path))
	var r remembered
	if memory.Get(key, &r) && slices.Equal(host.Stamps(r.Files...), r.Identity[:len(r.Files)]) &&
		slices.Equal(host.Stamps(r.Dirs...), r.Folders) {
		r.Clang.dirs, r.Clang.files, r.Clang.identity = r.Dirs, r.Files, r.Identity
		return &r.Clang, nil
	}
	c, err := Open(ctx, supervisor, name)
	if err == nil {
		memory.Put(key, remembered{*c, c.dirs, c.files, c.identity, host.Stamps(c.dirs...)})
	}
	return c, err
}
