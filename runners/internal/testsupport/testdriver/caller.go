package main

import (
	"encoding/binary"
	"io"
)

// The requests that the library carries out in the calling process during a call.
const (
	orderReturn uint64 = iota
	orderRead
	orderWrite
	orderStrlen
	orderNew
)

var native = binary.NativeEndian

// A caller is the process that loaded the library, and its memory.
type caller struct{ socket io.ReadWriter }

type call struct {
	Name [32]byte
	Args args
}

func (c caller) next() (next call, ok bool) {
	err := binary.Read(c.socket, native, &next)
	return next, err == nil
}

func (c caller) order(what, address, size uint64) {
	check(binary.Write(c.socket, native, [3]uint64{what, address, size}))
}

func (c caller) ask(what, address uint64) (word uint64) {
	c.order(what, address, 0)
	check(binary.Read(c.socket, native, &word))
	return word
}

func (c caller) bytes(address, size uint64) []byte {
	data := make([]byte, size)
	c.order(orderRead, address, size)
	_, err := io.ReadFull(c.socket, data)
	check(err)
	return data
}

func (c caller) word(address uint64) uint64 { return native.Uint64(c.bytes(address, 8)) }

// sizes reads an array of size_t, or gives nil for NULL.
func (c caller) sizes(address uint64, count uint32) (list []int) {
	for i := uint64(0); address != 0 && i < uint64(count); i++ {
		list = append(list, int(c.word(address+8*i)))
	}
	return list
}

func (c caller) text(address uint64) string {
	if address == 0 {
		return ""
	}
	return string(c.bytes(address, c.ask(orderStrlen, address)))
}

// put writes a value, unless address is NULL.
func (c caller) put(address uint64, value any) {
	if data := encode(value); address != 0 && len(data) > 0 {
		c.order(orderWrite, address, uint64(len(data)))
		_, err := c.socket.Write(data)
		check(err)
	}
}

func encode(value any) []byte {
	if s, ok := value.(string); ok {
		return append([]byte(s), 0)
	}
	data, err := binary.Append(nil, native, value)
	check(err)
	return data
}

// answer writes the result of a clGet*Info call. A nil value means an unknown property.
func (c caller) answer(value any, room, address, sizeAddress uint64) status {
	if value == nil {
		return invalidValue
	}
	size := uint64(len(encode(value)))
	if c.put(sizeAddress, size); address != 0 && room < size {
		return invalidValue
	}
	c.put(address, value)
	return success
}

// list writes the result of a clGet*IDs call that finds one object.
func (c caller) list(handle, address, countAddress uint64) status {
	c.put(address, handle)
	c.put(countAddress, uint32(1))
	return success
}
