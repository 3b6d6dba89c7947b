package isa

import (
	"encoding/binary"
	"strings"
)

// An access is what a memory instruction does at an address, in any address space.
type access struct {
	size   int
	store  bool
	signed bool
	half   int // lowHalf or highHalf, if it uses only that part of its register

	// update returns what an atomic instruction leaves in memory.
	update func(old, data, second uint64) uint64
}

const (
	lowHalf = 1 + iota
	highHalf
)

// sizes holds the bytes that the suffix of a load or store stands for, negative where it extends a sign.
var sizes = map[string]int{
	"ubyte": 1, "sbyte": -1, "byte": 1, "ushort": 2, "sshort": -2, "short": 2,
	"dword": 4, "dwordx2": 8, "dwordx3": 12, "dwordx4": 16, "dwordx8": 32, "dwordx16": 64,
	"u8": 1, "i8": -1, "b8": 1, "u16": 2, "i16": -2, "b16": 2, "b32": 4, "b64": 8, "b96": 12, "b128": 16,
}

func transfer(store bool, suffix string) access {
	a := access{store: store}
	if rest, ok := strings.CutSuffix(suffix, "_d16_hi"); ok {
		suffix, a.half = rest, highHalf
	} else if rest, ok := strings.CutSuffix(suffix, "_d16"); ok {
		suffix, a.half = rest, lowHalf
	}
	size, ok := sizes[suffix]
	if !ok {
		unsupported("")
	}
	a.size, a.signed = max(size, -size), size < 0
	return a
}

var integerUpdates = map[string]func(old, data, second uint64) uint64{
	"swap":  func(_, v, _ uint64) uint64 { return v },
	"add":   func(old, v, _ uint64) uint64 { return old + v },
	"sub":   func(old, v, _ uint64) uint64 { return old - v },
	"rsub":  func(old, v, _ uint64) uint64 { return v - old },
	"and":   func(old, v, _ uint64) uint64 { return old & v },
	"or":    func(old, v, _ uint64) uint64 { return old | v },
	"xor":   func(old, v, _ uint64) uint64 { return old ^ v },
	"mskor": func(old, mask, v uint64) uint64 { return old&^mask | v },
	"inc":   func(old, limit, _ uint64) uint64 { return choose(old >= limit, 0, old+1) },
	"dec":   func(old, limit, _ uint64) uint64 { return choose(old == 0 || old > limit, limit, old-1) },
	// The two exchanges differ in the order of their operands.
	"cmpswap": func(old, v, expected uint64) uint64 { return choose(old == expected, v, old) },
	"cmpst":   func(old, expected, v uint64) uint64 { return choose(old == expected, v, old) },
}

func atomic(verb string, k kind) access {
	a := access{size: k.width() / 8, store: true}
	switch {
	case verb == "min":
		a.update = func(old, v, _ uint64) uint64 { return k.least(k.narrow(old), k.narrow(v)) }
	case verb == "max":
		a.update = func(old, v, _ uint64) uint64 { return k.greatest(k.narrow(old), k.narrow(v)) }
	case !k.float():
		a.update = integerUpdates[verb]
	case verb == "add":
		a.update = func(old, v, _ uint64) uint64 { return k.round(k.value(old) + k.value(v)) }
	}
	if a.update == nil {
		unsupported("")
	}
	return a
}

func choose(condition bool, yes, no uint64) uint64 {
	if condition {
		return yes
	}
	return no
}

// registers are the vector registers of a memory instruction. dst is negative if an atomic returns nothing.
type registers struct{ data, second, dst int }

// do carries out the access for one lane.
func (a *access) do(w *Wave, lane int, memory []byte, r registers) {
	switch {
	case a.update != nil:
		old := getBytes(memory)
		data, second := uint64(w.V[r.data][lane]), uint64(w.V[r.second][lane])
		if a.size == 8 {
			data, second = w.vectorPair(r.data, lane), w.vectorPair(r.second, lane)
		}
		putBytes(memory, a.update(old, data, second))
		for i := 0; r.dst >= 0 && i < a.size/4; i++ {
			w.V[r.dst+i][lane] = uint32(old >> (32 * i))
		}
	case a.size < 4:
		a.doPart(w, lane, memory, r)
	case a.store:
		for i := range a.size / 4 {
			binary.LittleEndian.PutUint32(memory[4*i:], w.V[r.data+i][lane])
		}
	default:
		for i := range a.size / 4 {
			w.V[r.dst+i][lane] = binary.LittleEndian.Uint32(memory[4*i:])
		}
	}
}

func (a *access) doPart(w *Wave, lane int, memory []byte, r registers) {
	if a.store {
		putBytes(memory, uint64(w.V[r.data][lane])>>(16*bit(a.half == highHalf)))
		return
	}
	v := getBytes(memory)
	if a.signed {
		v = extend(v, 8*a.size)
	}
	switch to := &w.V[r.dst][lane]; a.half {
	case lowHalf:
		*to = *to&0xffff0000 | uint32(v)&0xffff
	case highHalf:
		*to = *to&0xffff | uint32(v)<<16
	default:
		*to = uint32(v)
	}
}

func getBytes(memory []byte) uint64 {
	var word [8]byte
	copy(word[:], memory)
	return binary.LittleEndian.Uint64(word[:])
}

func putBytes(memory []byte, v uint64) {
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], v)
	copy(memory, word[:])
}

func (a *access) verb() string {
	if a.store {
		return "writes"
	}
	return "reads"
}

func (a *access) global(w *Wave, address uint64) []byte {
	memory, fault := w.Memory.Bytes(address, a.size, a.store)
	if fault != nil {
		panic(fault)
	}
	return memory
}

// local faults outside the group's memory, where a card would silently read zeros and drop writes.
func (a *access) local(w *Wave, address uint32) []byte {
	if int(address)+a.size > len(w.Local) {
		crash("%s %d bytes at local address %#x, outside the group's %d bytes of local memory; "+
			"if the kernel has dynamic shared memory, give its bytes with the key shared",
			a.verb(), a.size, address, len(w.Local))
	}
	return w.Local[address:][:a.size]
}

func (a *access) private(w *Wave, lane int, address uint32) []byte {
	size := len(w.Scratch) / Lanes
	if int(address)+a.size > size {
		crash("%s %d bytes at private address %#x, outside the work-item's %d bytes of scratch memory",
			a.verb(), a.size, address, size)
	}
	return w.Scratch[lane*size+int(address):][:a.size]
}

func (a *access) flat(w *Wave, lane int, address uint64) []byte {
	switch address &^ ones(32) {
	case SharedBase:
		return a.local(w, uint32(address))
	case PrivateBase:
		return a.private(w, lane, uint32(address))
	}
	return a.global(w, address)
}
