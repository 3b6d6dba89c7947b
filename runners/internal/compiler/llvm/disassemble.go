package llvm

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/runners/internal/cache"
	"github.com/clgap/clgap/runners/internal/host"
	"github.com/clgap/clgap/runners/internal/proc"
)

// Disassemble returns llvm-objdump's listing of a code object, by the first of
// clangs that has that tool and can read it, or "" if none can or the listing is too long.
func Disassemble(
	ctx context.Context, supervisor *proc.Supervisor, c cache.Cache, clangs []*Clang, object []byte,
) (string, error) {
	for _, clang := range clangs {
		tool := clang.Tool("llvm-objdump")
		if tool == "" {
			continue
		}
		var text []byte
		key := digest.Of(host.Stamps(tool), digest.Bytes(object))
		if c.Get(key, &text) {
			return string(text), nil
		}
		text, err := objdump(ctx, supervisor, tool, object, mostOutput)
		if err != nil {
			return "", err
		}
		if text != nil {
			c.Put(key, text)
			return string(text), nil
		}
	}
	return "", nil
}

// objdump returns nil if the tool fails, or writes more than most.
func objdump(
	ctx context.Context, supervisor *proc.Supervisor, tool string, object []byte, most limit.Bytes,
) ([]byte, error) {
	dir, err := supervisor.TempDir()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "kernel.co"), object, 0o666); err != nil {
		return nil, err
	}
	text := boundedOutput{most: most}
	cmd := exec.Command(tool, "-d", "kernel.co")
	cmd.Dir, cmd.Stdout = dir, &text
	outcome, err := supervisor.Run(ctx, cmd, time.Minute)
	if err != nil || !outcome.State.Success() || text.tooLarge {
		return nil, err
	}
	return text.kept, nil
}
