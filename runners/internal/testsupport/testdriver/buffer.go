package main

// A buffer is size bytes of a block. A sub-buffer shares its parent's.
type buffer struct {
	block        []byte
	origin, size int
}

// span returns a part of the buffer, or nil if it has no such part.
func (b *buffer) span(offset, size uint64) []byte {
	if size == 0 || offset > uint64(b.size) || size > uint64(b.size)-offset {
		return nil
	}
	return b.block[b.origin:][offset:][:size]
}

func createBuffer(a args) (any, status) {
	if a[2] == 0 || a[2] > maxAlloc {
		return nil, invalidBufferSize
	}
	return &buffer{block: make([]byte, a[2]), size: int(a[2])}, success
}

func (d *driver) createSubBuffer(a args) (any, status) {
	parent, origin, size := d.objects[a[0]].(*buffer), d.word(a[3]), d.word(a[3]+8)
	switch {
	case origin%baseAlignment != 0:
		return nil, misalignedSubBuffer
	case parent.span(origin, size) == nil:
		return nil, invalidValue
	}
	return &buffer{parent.block, int(origin), int(size)}, success
}

func (d *driver) readBuffer(a args) status {
	span := d.objects[a[1]].(*buffer).span(a[3], a[4])
	if span == nil {
		return invalidValue
	}
	d.put(a[5], span)
	return success
}

func (d *driver) writeBuffer(a args) status {
	span := d.objects[a[1]].(*buffer).span(a[3], a[4])
	if span == nil {
		return invalidValue
	}
	copy(span, d.bytes(a[5], a[4]))
	return success
}

func (d *driver) copyBuffer(a args) status {
	from, to := d.objects[a[1]].(*buffer).span(a[3], a[5]), d.objects[a[2]].(*buffer).span(a[4], a[5])
	if from == nil || to == nil {
		return invalidValue
	}
	copy(to, from)
	return success
}
