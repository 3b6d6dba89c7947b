// Package bench checks and times programs over one set of buffers. It runs
// inside a worker, on any device.
package bench

import (
	"bytes"
	"math/rand/v2"

	"github.com/zeebo/xxh3"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// guardSize is the number of bytes watched on each side of a buffer.
const guardSize = 16 << 10

// A Bench is a case's data on a device.
type Bench struct {
	dev      device.Handle
	data     []spec.Data
	buffers  []device.Buffer
	pristine []device.Buffer // for each inout buffer, a copy of its initial content; else nil
	guards   [][]byte        // the content of each buffer's guard zones
	flush    []device.Buffer // made at the first cold launch
	staging  []byte
	// compared has the outcome for each content that a buffer with a right answer has had. Most variants give the same.
	compared map[content]spec.Mismatch
	// intact says that the inputs and guard zones were found unchanged, and nothing has run since.
	intact bool
}

type content struct {
	buffer int
	hash   xxh3.Uint128
}

// New allocates the buffers. Check fills them.
func New(dev device.Handle, data []spec.Data) (*Bench, error) {
	b := &Bench{dev: dev, data: data, pristine: make([]device.Buffer, len(data)),
		compared: map[content]spec.Mismatch{}}
	for i := range data {
		if err := b.add(i); err != nil {
			b.Free()
			return nil, err
		}
	}
	return b, nil
}

func (b *Bench) add(i int) error {
	d := &b.data[i]
	buffer, err := b.alloc(d, guardSize)
	if err != nil {
		return err
	}
	b.buffers = append(b.buffers, buffer)
	// Each buffer has a pattern of its own, or a kernel that copies past the
	// end of two buffers would leave no trace.
	guard := make([]byte, guardSize)
	_, _ = rand.NewChaCha8([32]byte{byte(i), byte(i >> 8)}).Read(guard)
	b.guards = append(b.guards, guard)
	if len(b.staging) < d.Size() {
		b.staging = make([]byte, d.Size())
	}
	if d.Access != spec.InOut {
		return nil
	}
	if b.pristine[i], err = b.alloc(d, 0); err != nil {
		return err
	}
	return b.pristine[i].Write(0, d.Initial)
}

func (b *Bench) alloc(d *spec.Data, guard int) (device.Buffer, error) {
	if d.Image == nil {
		return b.dev.Alloc(d.Size(), guard)
	}
	if imager, ok := b.dev.(device.Imager); ok {
		return imager.AllocImage(d.Image, d.Access == spec.In)
	}
	return nil, device.Faultf(result.Unsupported, "%s is an image, and this device has none; use another", d.Name)
}

// guardZones returns the offsets of a buffer's guard zones.
func guardZones(d *spec.Data) []int {
	if d.Image != nil {
		return nil
	}
	return []int{-guardSize, d.Size()}
}

// Free releases the device's memory.
func (b *Bench) Free() {
	for _, list := range [][]device.Buffer{b.buffers, b.pristine, b.flush} {
		for _, buffer := range list {
			if buffer != nil {
				buffer.Free()
			}
		}
	}
}

// reset readies the buffers for a launch, with poison in the outputs.
func (b *Bench) reset(poison byte) error {
	intact := b.intact
	b.intact = false
	for i, buffer := range b.buffers {
		d := &b.data[i]
		var err error
		switch {
		case !d.Access.IsInput():
			fill(b.staging[:d.Size()], poison)
			err = buffer.Write(0, b.staging[:d.Size()])
		case !intact || d.Access != spec.In:
			err = buffer.Write(0, d.Initial)
		}
		for _, offset := range guardZones(d) {
			if err == nil && !intact {
				err = buffer.Write(offset, b.guards[i])
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func fill(b []byte, value byte) {
	for done := copy(b, bytes.Repeat([]byte{value}, 64)); done < len(b); {
		done += copy(b[done:], b[:done])
	}
}
