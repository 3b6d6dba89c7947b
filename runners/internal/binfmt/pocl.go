package binfmt

import (
	"bytes"
	"fmt"
	"strconv"
)

// readPoCL reads what PoCL gives as CL_PROGRAM_BINARIES. It reads the kernels of format
// versions 9 (PoCL 3.1) to 11 (PoCL 7.1), and only the header of other versions.
func readPoCL(d *Description, data []byte) error {
	const (
		hashSize     = 41
		hasVariables = 1 << 1
	)
	d.Format = PoCL
	c := cursor{rest: data[8:]}
	device, version, kernels, flags := c.number(8), c.number(4), c.number(4), c.number(8)
	d.Version, d.Target = strconv.FormatUint(version, 10), fmt.Sprintf("device hash %016x", device)
	if version < 9 || version > 11 {
		return c.err
	}
	files := c.number(4)
	c.bytes(hashSize)
	if flags&hasVariables != 0 {
		c.number(8)
	}
	for ; files > 0 && c.err == nil; files-- {
		// A compiled object has no kernel records, only its bitcode after the file's name and size.
		file := c.bytes(c.number(8))
		if start := bytes.Index(file, []byte(bitcodeMagic)); kernels == 0 && start >= 0 {
			if code, err := describe(file[start:], readBitcode); err == nil {
				d.Kernels = code.Kernels
			}
		}
	}
	for ; kernels > 0 && c.err == nil; kernels-- {
		record := cursor{rest: c.bytes(c.number(8) - 8)} // its size counts itself
		record.bytes(12)
		name := record.bytes(record.number(4))
		if record.err != nil {
			return record.err
		}
		if err := d.addKernel(name); err != nil {
			return err
		}
	}
	return c.err
}
