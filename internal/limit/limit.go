// Package limit holds the bounds on what clgap reads, which docs/limits.md
// states. Each is far above real use, and is checked before the work that it bounds.
package limit

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// Bounds on size.
const (
	SuiteFile  Bytes = 4 << 20
	SourceFile Bytes = 64 << 20 // a kernel's source, or one header
	DataFile   Bytes = 16 << 30
	Buffer     Bytes = 64 << 30
	Case       Bytes = 256 << 30 // all buffers of a kernel at one combination of params
)

// Bounds on a suite file.
const (
	Nesting          = 32     // tables and lists within one another
	Keys             = 20_000 // in the whole file; the TOML decoder takes quadratic time in them
	KeyLength        = 1000   // bytes
	ExpressionLength = 4096   // bytes
	ExpressionDepth  = 200    // operations within one another
	Names            = 1000   // vars and params of a kernel, and so the longest chain of vars
	Arguments        = 250    // of a launch
	Sources          = 1000   // files of a kernel
	Kernels          = 1000
	Compilers        = 1000
	Launches         = 100_000   // of a case, with repeats
	AllLaunches      = 1_000_000 // of all cases together
	Variants         = 1_000_000 // that the constraints leave
)

// Bounds on the work of finding the combinations of a kernel's params that its constraints leave.
const (
	Combinations = 100_000_000 // that are visited, whole or partial
	Evaluations  = 2_000_000   // of constraints
)

// Headers is the most files that the search for a computed #include takes.
const Headers = 20_000

// Bytes is a size that prints in the largest binary unit that it fills.
type Bytes int64

func (b Bytes) String() string {
	size, unit := float64(b), "bytes"
	for _, larger := range []string{"KiB", "MiB", "GiB", "TiB", "PiB"} {
		if size >= 1024 {
			size, unit = size/1024, larger
		}
	}
	return fmt.Sprintf("%.4g %s", size, unit)
}

// Apart prints a size and its limit, in bytes if rounding would make them look equal.
func Apart(size, most Bytes) (string, string) {
	if size != most && size.String() == most.String() {
		return fmt.Sprintf("%d bytes", size), fmt.Sprintf("%d bytes (%v)", most, most)
	}
	return size.String(), most.String()
}

// ErrTooLarge is the cause of an error about a file that is past its limit.
var ErrTooLarge = errors.New("it is too large")

// CheckFile fails unless path is a regular file of at most the given size. It
// does not open the file, which for a FIFO would block. Errors are *fs.PathError.
func CheckFile(path string, most Bytes) error {
	info, err := os.Stat(path)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		err = errors.New("it is a folder")
	case !info.Mode().IsRegular():
		err = errors.New("it is a pipe, a socket or a device, not a regular file")
	case Bytes(info.Size()) > most:
		size, bound := Apart(Bytes(info.Size()), most)
		err = fmt.Errorf("%w: %s, where the limit is %s", ErrTooLarge, size, bound)
	default:
		return nil
	}
	return &fs.PathError{Op: "read", Path: path, Err: err}
}

// ReadFile returns the content of a file that passes CheckFile, up to the length that it had when opened.
func ReadFile(path string, most Bytes) ([]byte, error) {
	if err := CheckFile(path, most); err != nil {
		return nil, err
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	content := make([]byte, min(info.Size(), int64(most)))
	_, err = io.ReadFull(f, content)
	return content, err
}
