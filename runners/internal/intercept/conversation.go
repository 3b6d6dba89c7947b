package intercept

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"time"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/runners/internal/runtime/opencl"
)

// A Conversation is one connection from the interposer, which waits in one of the program's threads.
// It has named a topic and its facts, and carries out commands until it is given an answer.
// Numbers are 64-bit words, and bytes come after their length. talk.c is the other side.
type Conversation struct {
	from io.Reader
	to   io.Writer
	err  error // of the connection; after it, everything that is heard is zero
}

// The topics, as in shim.h.
const (
	aboutSource = iota + 1
	aboutLink
	aboutBinary
	aboutBinaryTaken
	aboutSite
	aboutLaunch
)

// The commands, as in talk.c.
const (
	end = iota
	query
	read
	write
	run
	load
)

// The places of the query functions in functions.h.
const (
	getPlatformInfo = 1
	getDeviceInfo   = 3
	getMemoryInfo   = 20
	getImageInfo    = 21
	getSamplerInfo  = 25
	getProgramInfo  = 32
)

func newConversation(connection net.Conn) *Conversation {
	return &Conversation{from: bufio.NewReader(connection), to: connection}
}

func (c *Conversation) hear(into []byte) {
	if c.err == nil {
		_, c.err = io.ReadFull(c.from, into)
	}
	if c.err != nil {
		clear(into)
	}
}

func (c *Conversation) number() uint64 {
	var word [8]byte
	c.hear(word[:])
	return binary.NativeEndian.Uint64(word[:])
}

// bytes hears a length and that many bytes, into room if they fit there.
func (c *Conversation) bytes(room ...byte) []byte {
	size := c.number()
	if size > uint64(limit.Memory()) {
		size, c.err = 0, io.ErrUnexpectedEOF
	}
	room = slices.Grow(room[:0], int(size))[:size]
	c.hear(room)
	return room
}

func (c *Conversation) text() string { return string(c.bytes()) }

type order struct {
	Command uint64
	Numbers [7]uint64
	Size    uint64
}

func (c *Conversation) send(command uint64, payload []byte, numbers ...uint64) {
	o := order{Command: command, Size: uint64(len(payload))}
	copy(o.Numbers[:], numbers)
	if c.err == nil {
		c.err = binary.Write(c.to, binary.NativeEndian, o)
	}
	if c.err == nil && len(payload) > 0 {
		_, c.err = c.to.Write(payload)
	}
}

// reply hears the outcome of a command.
func (c *Conversation) reply(room ...byte) (number uint64, content []byte, _ error) {
	status, number, content := int32(c.number()), c.number(), c.bytes(room...)
	if c.err != nil {
		return 0, nil, ErrEnded
	}
	return number, content, opencl.Error(status)
}

// ErrEnded is the error of a command that the program did not live to carry out.
var ErrEnded = errors.New("the program ended during the launch")

// ask returns a property of an object, or nothing if the driver does not give it.
func (c *Conversation) ask(function, object, property uint64) []byte {
	c.send(query, nil, function, object, property)
	_, value, _ := c.reply()
	return value
}

func (c *Conversation) askNumber(function, object, property uint64) uint64 {
	return binary.LittleEndian.Uint64(append(c.ask(function, object, property), make([]byte, 8)...))
}

// askText returns a property up to its first zero.
func (c *Conversation) askText(function, object, property uint64) []byte {
	text, _, _ := bytes.Cut(c.ask(function, object, property), []byte{0})
	return text
}

// Load makes a binary the winner of the kernel that is being met.
func (c *Conversation) Load(binary []byte, il bool, options []string) error {
	line := strings.Join(options, " ")
	c.send(load, fmt.Appendf(nil, "%s\x00%s", line, binary), word(il), uint64(len(line)))
	_, _, err := c.reply()
	return err
}

// Run runs the launch that is being seen, and waits for it. The program's
// own kernel may be run once, and is otherwise enqueued when the conversation ends.
func (c *Conversation) Run(winner bool) (time.Duration, error) {
	c.send(run, nil, word(winner))
	nanoseconds, _, err := c.reply()
	return time.Duration(nanoseconds), err
}

func word(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}
