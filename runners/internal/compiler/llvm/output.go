package llvm

import (
	"errors"
	"path/filepath"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// mostOutput bounds each binary and listing that the main process takes from a tool.
const mostOutput limit.Bytes = 256 << 20

// readOutput returns a file that a tool wrote in dir. One that is too large gives a *device.Fault.
func readOutput(dir, name string) ([]byte, error) {
	content, err := limit.ReadFile(filepath.Join(dir, name), mostOutput)
	if errors.Is(err, limit.ErrTooLarge) {
		return nil, device.Faultf(result.BuildFailed,
			"%s has more than %v; unroll less, or pass the source's tables in buffers", name, mostOutput)
	}
	return content, err
}

// A boundedOutput keeps what a tool prints. Past its limit it fails, which ends the tool.
type boundedOutput struct {
	most     limit.Bytes
	kept     []byte
	tooLarge bool
}

// Reset makes b ready for another output.
func (b *boundedOutput) Reset() { *b = boundedOutput{most: b.most} }

func (b *boundedOutput) Write(p []byte) (int, error) {
	if b.tooLarge = b.tooLarge || limit.Bytes(len(b.kept)+len(p)) > b.most; b.tooLarge {
		return 0, limit.ErrTooLarge
	}
	b.kept = append(b.kept, p...)
	return len(p), nil
}
