package binfmt

import "errors"

// The abbreviation ids that LLVM's bitstream container reserves.
const (
	endBlock = iota
	enterBlock
	defineAbbreviation
	unabbreviated
	firstAbbreviation
)

// The encodings of an abbreviation's operands.
const (
	literal = iota
	fixedWidth
	variableWidth
	array
	char6
	blob
)

const (
	maxOperands      = 200 // a record's further operands are dropped, and a longer abbreviation is an error
	maxAbbreviations = 256
)

var errBitstream = errors.New("its bitstream is malformed")

// A bitstream reads one block of LLVM's container. After an error it gives zeros.
type bitstream struct {
	data  []byte
	at    uint64 // in bits
	width uint64 // of an abbreviation id
	err   error
}

type operand struct{ encoding, value uint64 }

type record struct {
	code     uint64
	operands []uint64
	blob     []byte
}

func (r *record) add(value uint64) {
	if len(r.operands) < maxOperands {
		r.operands = append(r.operands, value)
	}
}

func (r *record) text() string {
	text := make([]byte, len(r.operands))
	for i, c := range r.operands {
		text[i] = byte(c)
	}
	return printable(text)
}

func (s *bitstream) left() uint64 { return 8*uint64(len(s.data)) - s.at }

func (s *bitstream) fail(err error) {
	if s.err == nil {
		s.err, s.at = err, 8*uint64(len(s.data))
	}
}

func (s *bitstream) fixed(width uint64) (value uint64) {
	if width > s.left() {
		s.fail(errCutShort)
		return 0
	}
	for i := range width {
		value |= uint64(s.data[s.at/8]>>(s.at%8)&1) << i
		s.at++
	}
	return value
}

func (s *bitstream) variable(width uint64) (value uint64) {
	more := uint64(1) << (width - 1)
	for shift := uint64(0); ; shift += width - 1 {
		chunk := s.fixed(width)
		if value |= chunk &^ more << shift; chunk&more == 0 {
			return value
		}
	}
}

func (s *bitstream) align() { s.fixed(-s.at % 32) }

// bytes returns the next n bytes of an aligned stream.
func (s *bitstream) bytes(n uint64) []byte {
	if n > s.left()/8 {
		s.fail(errCutShort)
		return nil
	}
	s.at += 8 * n
	return s.data[s.at/8-n : s.at/8]
}

// block returns the block whose enterBlock id was just read, and moves past it.
func (s *bitstream) block() (id uint64, inner bitstream) {
	id, inner.width = s.variable(8), s.variable(4)
	s.align()
	if inner.data = s.bytes(4 * s.fixed(32)); inner.width < 2 || inner.width > 32 {
		s.fail(errBitstream)
	}
	return id, inner
}

// eachRecord visits a block's own records, and skips the blocks inside it. The record is reused.
func (s *bitstream) eachRecord(visit func(*record)) error {
	var abbreviations [][]operand
	var r record
	for s.err == nil {
		r = record{operands: r.operands[:0]}
		switch id := s.fixed(s.width); {
		case id == endBlock:
			return s.err
		case id == enterBlock:
			s.block()
			continue
		case id == defineAbbreviation && len(abbreviations) < maxAbbreviations:
			abbreviations = append(abbreviations, s.abbreviation())
			continue
		case id == unabbreviated:
			r.add(s.variable(6))
			s.array(&r, operand{variableWidth, 6})
		case id >= firstAbbreviation && id-firstAbbreviation < uint64(len(abbreviations)):
			s.abbreviated(&r, abbreviations[id-firstAbbreviation])
		}
		if len(r.operands) == 0 {
			s.fail(errBitstream)
		} else if s.err == nil {
			all := r.operands
			r.code, r.operands = all[0], all[1:]
			visit(&r)
			r.operands = all
		}
	}
	return s.err
}

func (s *bitstream) abbreviation() (operands []operand) {
	for n := s.variable(5); n > 0 && s.err == nil; n-- {
		var o operand
		if s.fixed(1) == 1 {
			o.value = s.variable(8)
		} else if o.encoding = s.fixed(3); o.encoding == fixedWidth || o.encoding == variableWidth {
			if o.value = s.variable(5); o.value == 0 {
				o.encoding = literal
			}
		}
		if o.encoding > blob || o.encoding != literal && o.value > 32 || len(operands) == maxOperands {
			s.fail(errBitstream)
		}
		operands = append(operands, o)
	}
	return operands
}

func (s *bitstream) abbreviated(r *record, operands []operand) {
	for i, o := range operands {
		switch {
		case o.encoding == array && i == len(operands)-2:
			s.array(r, operands[i+1])
			return
		case o.encoding == blob:
			n := s.variable(6)
			s.align()
			r.blob = s.bytes(n)
			s.align()
		default:
			r.add(s.scalar(o))
		}
	}
}

func (s *bitstream) array(r *record, element operand) {
	if element.encoding == literal { // a literal takes no bits, so the file's size would not bound the loop
		s.fail(errBitstream)
	}
	for n := s.variable(6); n > 0 && s.err == nil; n-- {
		r.add(s.scalar(element))
	}
}

func (s *bitstream) scalar(o operand) uint64 {
	switch o.encoding {
	case literal:
		return o.value
	case fixedWidth:
		return s.fixed(o.value)
	case variableWidth:
		return s.variable(o.value)
	case char6:
		return uint64("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._"[s.fixed(6)])
	}
	s.fail(errBitstream)
	return 0
}
