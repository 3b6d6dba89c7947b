package intercept

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite/result"
)

// A Launch is one that the program is about to enqueue.
type Launch struct {
	Kernel   *Kernel
	Geometry result.Launch
	// Ordinal counts the kernel's launches from 1, and Size is the launch's place in the tally's Sizes.
	Ordinal uint64
	Size    int
	// Blocks are the memory that the arguments point to, and Bytes is their size. Survey finds both.
	Blocks []*Block
	Bytes  limit.Bytes

	args                       []argument
	mayBlock, usesSharedMemory bool
}

// The kinds of argument, as in shim.h.
const (
	value = iota
	nothing
	memory
	sampler
	sharedPointer
)

type argument struct {
	kind, size uint64
	value      []byte

	sampler spec.Sampler
	block   *Block
	start   uint64 // of the argument within the object that holds its block
}

// A Block is an image, or a stretch of a buffer that one or more arguments point into.
type Block struct {
	Size int
	// Image is nil for a buffer.
	Image *spec.Image

	object, start uint64
}

func (c *Conversation) launch(k *Kernel) *Launch {
	l := &Launch{Kernel: k, Ordinal: c.number(), Size: int(c.number()) % len(k.Tally.Sizes),
		mayBlock: c.number() != 0, usesSharedMemory: c.number() != 0}
	var g geometry
	_, _ = binary.Decode(c.bytes(), binary.NativeEndian, &g) // it is short only if the connection has failed
	l.Geometry = g.launch(k.Entry)
	for count := c.number(); count > 0 && c.err == nil; count-- {
		l.args = append(l.args, argument{kind: c.number(), size: c.number(), value: c.bytes()})
	}
	return l
}

const (
	memoryType        = 0x1100
	memorySize        = 0x1102
	memoryParent      = 0x1107
	memoryOffset      = 0x1108
	plainBuffer       = 0x10F0
	imageFormat       = 0x1110
	imageWidth        = 0x1114 // the height and the depth follow it
	imageArraySize    = 0x1117
	samplerNormalized = 0x1152
	samplerAddressing = 0x1153
	samplerFilter     = 0x1154
)

// Survey finds the launch's blocks and samplers. Its error says why the launch cannot be recorded.
func (c *Conversation) Survey(l *Launch) error {
	switch {
	case l.usesSharedMemory || slices.ContainsFunc(l.args, func(a argument) bool { return a.kind == sharedPointer }):
		return errors.New("it uses shared virtual memory (SVM), which a suite cannot describe")
	case !l.mayBlock:
		return errors.New("it was launched from an event's callback or while a user event was open, " +
			"and waiting for its memory then could hang the program")
	case len(l.Geometry.Global) == 0 || slices.Contains(l.Geometry.Global, 0):
		return errors.New("it was launched with no work-items")
	}
	var stretches []*argument
	for i := range l.args {
		a := &l.args[i]
		switch a.kind {
		case sampler:
			a.sampler = c.sampler(binary.NativeEndian.Uint64(a.value))
		case memory:
			var err error
			if a.block, err = c.block(binary.NativeEndian.Uint64(a.value)); err != nil {
				return fmt.Errorf("argument %d %w", i+1, err)
			}
			a.start, stretches = a.block.start, append(stretches, a)
		}
	}
	// Arguments that overlap share one block.
	slices.SortStableFunc(stretches, func(a, b *argument) int {
		return cmp.Or(cmp.Compare(a.block.object, b.block.object), cmp.Compare(a.start, b.start))
	})
	var last *Block
	for _, a := range stretches {
		if b := a.block; last != nil && b.Image == nil && b.object == last.object &&
			b.start < last.start+uint64(last.Size) {
			last.Size, a.block = max(last.Size, int(b.start-last.start)+b.Size), last
		} else {
			last, l.Blocks = b, append(l.Blocks, b)
		}
	}
	for _, b := range l.Blocks {
		l.Bytes += limit.Bytes(b.Size)
	}
	if most := limit.Memory() / (2 * limit.Copies); l.Bytes > most {
		return fmt.Errorf("its buffers take %v, and this machine's memory has room for the copies of %v", l.Bytes, most)
	}
	return nil
}

func (c *Conversation) sampler(object uint64) spec.Sampler {
	ask := func(property uint64) uint32 { return uint32(c.askNumber(getSamplerInfo, object, property)) }
	return spec.Sampler{Normalized: ask(samplerNormalized) != 0,
		Addressing: spec.AddressingModes.Word(ask(samplerAddressing)),
		Filter:     spec.FilterModes.Word(ask(samplerFilter))}
}

func (c *Conversation) block(object uint64) (*Block, error) {
	ask := func(property uint64) uint64 { return c.askNumber(getMemoryInfo, object, property) }
	kind := uint32(ask(memoryType))
	if kind == plainBuffer {
		return &Block{Size: int(ask(memorySize)), object: cmp.Or(ask(memoryParent), object),
			start: ask(memoryOffset)}, nil
	}
	image := &spec.Image{Shape: spec.ImageShapes.Word(kind)}
	if image.Shape == "" {
		return nil, errors.New("is a pipe, or another object that no suite can pass")
	}
	format := c.askNumber(getImageInfo, object, imageFormat)
	image.Order, image.Channel = spec.ChannelOrders.Word(uint32(format)), spec.ChannelTypes.Word(uint32(format>>32))
	if image.Order == "" || image.Channel == "" {
		return nil, fmt.Errorf("is an image of a format that no suite can give (order %#x, type %#x)",
			uint32(format), format>>32)
	}
	b := &Block{Size: image.Pixel().Size, Image: image, object: object}
	for side := range image.Sides() {
		property := uint64(imageWidth + side)
		if side == image.Sides()-1 && strings.HasSuffix(image.Shape, "_array") {
			property = imageArraySize
		}
		image.Size = append(image.Size, int(c.askNumber(getImageInfo, object, property)))
		b.Size *= image.Size[side]
	}
	return b, nil
}

// A Content holds the bytes of each of a launch's blocks.
type Content [][]byte

// piece is the most bytes of a buffer that pass at a time. The program's allocator uses so few again and again.
const piece = 8 << 20

// pieces yields where each part of a block starts, with the numbers of the command that transfers it.
func (b *Block) pieces() iter.Seq2[int, []uint64] {
	return func(yield func(int, []uint64) bool) {
		size, region := piece, []uint64{0, 0, 0}
		if b.Image != nil {
			size, region = b.Size, []uint64{1, 1, 1}
			for i, side := range b.Image.Size {
				region[i] = uint64(side)
			}
		}
		for offset := 0; offset < b.Size; offset += size {
			numbers := []uint64{b.object, b.start + uint64(offset), uint64(min(size, b.Size-offset))}
			if !yield(offset, append(numbers, region...)) {
				return
			}
		}
	}
}

// Read returns what the blocks hold, once all that the launch waits for has
// ended. A block that is as it was in the earlier content, if any, shares that memory.
func (c *Conversation) Read(l *Launch, earlier Content) (Content, error) {
	content := make(Content, len(l.Blocks))
	copy(content, earlier)
	var heard []byte
	for i, b := range l.Blocks {
		own := earlier == nil
		if own {
			content[i] = make([]byte, b.Size)
		}
		for offset, numbers := range b.pieces() {
			c.send(read, nil, numbers...)
			var err error
			if _, heard, err = c.reply(heard...); err != nil {
				return nil, fmt.Errorf("its memory could not be read: %w", err)
			}
			if !own && !bytes.HasPrefix(content[i][offset:], heard) {
				content[i], own = bytes.Clone(content[i]), true
			}
			if own {
				copy(content[i][offset:], heard)
			}
		}
	}
	return content, nil
}

// Write replaces what a block holds.
func (c *Conversation) Write(b *Block, content []byte) error {
	for offset, numbers := range b.pieces() {
		c.send(write, content[offset:][:numbers[2]], numbers...)
		if _, _, err := c.reply(); err != nil {
			return err
		}
	}
	return nil
}
