package intercept

import (
	"os"
	"sync/atomic"
	"syscall"
	"time"
	"unsafe"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite/result"
)

// A Tally is a kernel's place in the memory that clgap shares with all of a
// program's processes, so that its counts outlive a crash. shim.h has the same layout.
type Tally struct {
	Launches, Replaced atomic.Uint64
	// Timed, unless 0, makes the interposer time the launches.
	Timed atomic.Uint64
	// Sampled, unless 0, shows the observer the 1st, 2nd, 4th, 8th... launch of each size class.
	Sampled atomic.Uint64
	// ShowFrom, unless 0, shows the observer every launch from that one on.
	ShowFrom  atomic.Uint64
	guard     guard
	geometry  [10]bits
	arguments [spec.AssumedArgs]bits
	// Sizes counts the launches by the bit length of their number of work-items.
	Sizes [64]struct{ Launches, Nanoseconds atomic.Uint64 }
}

// Time returns the device's time for all of the kernel's launches that have ended.
func (t *Tally) Time() (total time.Duration) {
	for i := range t.Sizes {
		total += time.Duration(t.Sizes[i].Nanoseconds.Load())
	}
	return total
}

// A geometry has the global size, the local size and the offset. Those that are not given are zero.
type geometry struct {
	Dimensions uint64
	Sizes      [3][3]uint64
}

func (g geometry) launch(entry string) result.Launch {
	var lists [3][]int
	for i, sizes := range g.Sizes {
		for dim := 0; sizes != [3]uint64{} && dim < int(min(g.Dimensions, 3)); dim++ {
			lists[i] = append(lists[i], int(sizes[dim]))
		}
	}
	return result.Launch{Entry: entry, Global: lists[0], Local: lists[1], Offset: lists[2]}
}

// mostKernels is how many kernels of a program are watched. The file is sparse.
const mostKernels = 100_000

type tallies struct{ memory []byte }

func mapTallies(path string) (t tallies, _ error) {
	const size = mostKernels * int(unsafe.Sizeof(Tally{}))
	f, err := os.Create(path)
	if err != nil {
		return t, err
	}
	defer f.Close()
	if err = f.Truncate(int64(size)); err == nil {
		t.memory, err = syscall.Mmap(int(f.Fd()), 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	}
	return t, err
}

func (t tallies) bytesOf(i int) []byte {
	const size = int(unsafe.Sizeof(Tally{}))
	return t.memory[i*size:][:size]
}

func (t tallies) at(i int) *Tally { return (*Tally)(unsafe.Pointer(&t.bytesOf(i)[0])) }

// final returns a copy of a tally that outlives the shared memory.
func (t tallies) final(i int) *Tally {
	final := new(Tally)
	copy(unsafe.Slice((*byte)(unsafe.Pointer(final)), unsafe.Sizeof(Tally{})), t.bytesOf(i))
	return final
}

func (t tallies) close() { _ = syscall.Munmap(t.memory) }
