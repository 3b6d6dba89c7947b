package binfmt

import (
	"cmp"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject/elffile"
)

// What a cubin's sections .nv.info.KERNEL say of each parameter. Large lists of parameters have the second form.
const paramInfo, largeParamInfo = 0x17, 0x45

// readCubin reads the machine code that NVIDIA's assembler writes.
func readCubin(d *Description, f *elffile.File) error {
	sm := f.Flags & 0xff
	if f.ABIVersion >= 8 {
		sm = f.Flags >> 8 & 0xff
	}
	d.Target = fmt.Sprint("sm_", sm)
	const isEntry = 0x10
	for s := range f.Symbols() {
		if elf.ST_TYPE(s.Info) != elf.STT_FUNC || s.Other&isEntry == 0 {
			continue
		}
		if err := d.addKernel(s.Name); err != nil {
			return err
		}
		d.Kernels[len(d.Kernels)-1].Args = cubinParams(f.Section(".nv.info." + string(s.Name)))
	}
	return nil
}

// cubinParams reads a list of attributes. Each has a form and a kind, and then a value or the length of one.
func cubinParams(info []byte) (params []codeobject.Arg) {
	const withLength = 4
	for le := binary.LittleEndian; len(info) >= 4; {
		form, kind, length := info[0], info[1], int(le.Uint16(info[2:]))
		if info = info[4:]; form != withLength {
			continue
		}
		if length = min(length, len(info)); length == 12 && (kind == paramInfo || kind == largeParamInfo) {
			size := le.Uint32(info[8:]) >> 18
			if kind == largeParamInfo {
				size = uint32(le.Uint16(info[8:]))
			}
			params = append(params, codeobject.Arg{Offset: int(le.Uint16(info[6:])), Size: int(size)})
		}
		info = info[length:]
	}
	slices.SortFunc(params, func(a, b codeobject.Arg) int { return cmp.Compare(a.Offset, b.Offset) })
	return params
}

// checkCubin allows a later minor version of the architecture, as the driver does.
func (d *Description) checkCubin(l Loader) LoadCheck {
	sm, _ := strconv.Atoi(strings.TrimPrefix(d.Target, "sm_")) // readCubin has written it
	if sm/10 != l.SM/10 || sm > l.SM {
		return refuse(l.rebuild(), "it is machine code for %s, which sm_%d cannot run", d.Target, l.SM)
	}
	return LoadCheck{}
}
