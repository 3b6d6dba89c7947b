package binfmt

import (
	"encoding/binary"
	"errors"
)

var errCutShort = errors.New("it is cut short")

// A cursor reads little-endian fields. Past the end it gives zeros, and sets err.
type cursor struct {
	rest []byte
	err  error
}

// subrange returns a cursor over size bytes of data at an offset.
func subrange(data []byte, offset, size uint64) *cursor {
	c := &cursor{rest: data}
	c.bytes(offset)
	c.rest = c.bytes(size)
	return c
}

func (c *cursor) bytes(n uint64) []byte {
	if n > uint64(len(c.rest)) {
		c.rest, c.err = nil, errCutShort
		return nil
	}
	taken := c.rest[:n]
	c.rest = c.rest[n:]
	return taken
}

func (c *cursor) number(size uint64) uint64 {
	var value [8]byte
	copy(value[:], c.bytes(size))
	return binary.LittleEndian.Uint64(value[:])
}
