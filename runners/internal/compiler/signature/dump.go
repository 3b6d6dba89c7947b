package signature

import (
	"bytes"
	"fmt"

	"github.com/clgap/clgap/internal/limit"
)

// mostTree bounds the bytes that are kept of one syntax tree. That is about 400,000 nodes.
const mostTree limit.Bytes = 64 << 20

var errTooLarge = fmt.Errorf(
	"the source's syntax tree takes more than %v; split the source, or pass its tables in buffers", mostTree)

// A dump takes clang's output, and keeps it without the indentation and the
// source locations, which are most of it. Past its limit it fails, which ends clang.
type dump struct {
	most     limit.Bytes
	kept     []byte
	line     []byte // not yet ended
	skipping int    // the indentation of the location that is being left out, or 0
	tooLarge bool
}

// Reset makes d ready for another output.
func (d *dump) Reset() { *d = dump{most: d.most} }

func (d *dump) Write(p []byte) (int, error) {
	for part := range bytes.Lines(p) {
		if d.line = append(d.line, part...); limit.Bytes(len(d.kept)+len(d.line)) > d.most {
			*d = dump{tooLarge: true}
			return 0, errTooLarge
		}
		if part[len(part)-1] == '\n' {
			d.take(d.line)
			d.line = d.line[:0]
		}
	}
	return len(p), nil
}

func (d *dump) take(line []byte) {
	text := bytes.TrimLeft(line, " ")
	indentation := len(line) - len(text)
	if d.skipping > 0 && indentation > d.skipping {
		return
	}
	d.kept, d.skipping = append(d.kept, text...), 0
	if string(text) == "\"loc\": {\n" || string(text) == "\"range\": {\n" {
		d.skipping = indentation
	}
}

func (d *dump) bytes() []byte { return append(d.kept, d.line...) }
