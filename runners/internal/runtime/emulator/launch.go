package emulator

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
	"github.com/clgap/clgap/runners/internal/binfmt/symbol"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/runtime/emulator/isa"
	"github.com/clgap/clgap/suite/result"
)

const (
	maxKernargSize = 1 << 20
	// maxScratch is what a work-item can have: 2^13 - 1 KiB for a wavefront.
	maxScratch = 8191 << 10 / isa.Lanes
	// dynamicStack is the least that ROCm gives a kernel whose calls have no known depth.
	dynamicStack = 1 << 10
	// usualGroupSize is the largest group that ROCm chooses by itself.
	usualGroupSize = 256
)

// A launch is one kernel over one range.
type launch struct {
	*program
	kernel                *kernel
	dimensions            int
	global, local, offset [3]int
	localBytes            int // for a group, with its __local arguments
	scratchBytes          int // for a work-item

	// packet holds the dispatch packet, the queue and the arguments, at the offsets below.
	packet *region
}

const (
	queueOffset   = 256
	kernargOffset = 512
)

func (p *program) Launch(step *spec.Step, buffers []device.Buffer) (device.Stamps, error) {
	l := &launch{program: p, dimensions: len(step.Global)}
	var names []string
	for _, k := range p.kernels {
		names = append(names, k.Name)
	}
	i := symbol.Find(names, step.Entry)
	if i < 0 {
		return device.Stamps{}, device.NoSuchKernel(step.Entry, symbol.Listed(names))
	}
	l.kernel = &p.kernels[i]
	// Scalar loads may be widened past the last argument.
	block := make([]byte, roundUp(kernargOffset+l.kernel.KernargBytes+64, pageSize))
	var err error
	if l.packet, err = p.d.memory.add(block, len(block)); err != nil {
		return device.Stamps{}, err
	}
	defer p.d.memory.remove(l.packet)
	if err := cmp.Or(l.setRange(step), l.setArgs(step, buffers), l.setSegments(),
		p.copyVariables(step, buffers, true)); err != nil {
		return device.Stamps{}, err
	}
	l.setHiddenArgs()
	l.setPacket()
	return device.Stamps{}, cmp.Or(l.run(), p.copyVariables(step, buffers, false))
}

// copyVariables copies a step's variables into the image, or else those that are buffers back from it.
func (p *program) copyVariables(step *spec.Step, buffers []device.Buffer, in bool) error {
	names := slices.Sorted(maps.Keys(p.variables))
	for _, v := range step.Variables {
		i := symbol.Find(names, v.Name)
		if i < 0 {
			return device.NoSuchVariable(v.Name, symbol.Names(names))
		}
		own, given := p.variables[names[i]], v.Value
		if v.Kind == spec.BufferArg {
			b := buffers[v.Buffer].(*buffer)
			given = b.bytes[b.guard:][:b.size]
		}
		switch {
		case len(given) > len(own):
			return device.TooLargeFor(v.Name, len(given), len(own))
		case in:
			copy(own, given)
		case v.Kind == spec.BufferArg:
			copy(given, own)
		}
	}
	return nil
}

func (l *launch) refusal(code, format string, args ...any) error {
	return device.Faultf(result.LaunchFailed, "the launch of %s was refused with %s: %s",
		l.kernel.Name, code, fmt.Sprintf(format, args...))
}

func (l *launch) setRange(step *spec.Step) error {
	const badGroup = "CL_INVALID_WORK_GROUP_SIZE"
	l.global, l.local = [3]int{1, 1, 1}, [3]int{1, 1, 1}
	copy(l.global[:], step.Global)
	copy(l.offset[:], step.Offset)
	if slices.Min(l.global[:]) < 1 || slices.Max(l.global[:]) > math.MaxUint32 {
		return l.refusal("CL_INVALID_GLOBAL_WORK_SIZE", "each global size must be from 1 to %d", math.MaxUint32)
	}
	most, required := maxGroupSize, l.kernel.RequiredSize
	if l.kernel.MaxGroupSize > 0 {
		most = min(most, l.kernel.MaxGroupSize)
	}
	switch {
	case len(step.Local) > 0:
		copy(l.local[:], step.Local)
	case len(required) > 0:
		copy(l.local[:], required)
	default:
		copy(l.local[:], device.ChooseGroup(l.global[:], min(most, usualGroupSize)))
	}
	if len(required) > 0 && !slices.Equal(l.local[:], required) {
		return l.refusal(badGroup, "local must match the kernel's reqd_work_group_size, %v", required)
	}
	for i, n := range l.local {
		if n < 1 || l.global[i]%n != 0 {
			return l.refusal(badGroup,
				"local size %d does not divide global size %d; round the global size up", n, l.global[i])
		}
	}
	if slices.Max(l.local[:]) > most || l.groupSize() > most {
		return l.refusal(badGroup, "a group of %d work-items is more than the %d that this build allows; "+
			"give the kernel a larger reqd_work_group_size or __launch_bounds__, or use a smaller group",
			l.groupSize(), most)
	}
	return nil
}

func (l *launch) groupSize() int { return l.local[0] * l.local[1] * l.local[2] }

// checkLayout makes sure that every argument lies in the argument block.
func (k *kernel) checkLayout() error {
	if k.KernargBytes < 0 || k.KernargBytes > maxKernargSize {
		return fmt.Errorf("its kernel %q has %d bytes of arguments", k.Name, k.KernargBytes)
	}
	for i, a := range k.Args {
		if a.Offset < 0 || a.Size < 0 || a.Size > k.KernargBytes || a.Offset > k.KernargBytes-a.Size {
			return fmt.Errorf("argument %d of its kernel %q lies outside the argument block", i+1, k.Name)
		}
	}
	return nil
}

func (l *launch) slot(a codeobject.Arg) []byte {
	return l.packet.bytes[kernargOffset+a.Offset:][:a.Size]
}

func (l *launch) put(a codeobject.Arg, v uint64) {
	copy(l.slot(a), binary.LittleEndian.AppendUint64(nil, v))
}

var argKinds = map[string]spec.ArgKind{
	"global_buffer": spec.BufferArg, "by_value": spec.ScalarArg, "dynamic_shared_pointer": spec.LocalArg,
}

func (l *launch) setArgs(step *spec.Step, buffers []device.Buffer) error {
	params := slices.DeleteFunc(slices.Clone(l.kernel.Args), codeobject.Arg.Hidden)
	if len(params) != len(step.Args) {
		return device.Faultf(result.LaunchFailed,
			"%s takes %d arguments, the suite gives %d", step.Entry, len(params), len(step.Args))
	}
	l.localBytes = int(l.kernel.descriptor.LocalBytes) + step.Shared
	for i, arg := range step.Args {
		param := params[i]
		kind, ok := argKinds[param.Kind]
		if !ok {
			return device.Faultf(result.Unsupported, "argument %d of %s is of the kind %q, "+
				"which is not emulated; check this kernel on a card", i+1, step.Entry, param.Kind)
		}
		if kind != arg.Kind || kind == spec.ScalarArg && len(arg.Value) != param.Size {
			return device.Faultf(result.LaunchFailed, "%s: argument %d (%s) was refused as %s = %q, "+
				"since the kernel takes a %s of %d bytes; match it to the kernel's signature",
				arg.Pos, i+1, arg.Name, arg.Kind, arg.Type.Name, kind, param.Size)
		}
		switch kind {
		case spec.BufferArg:
			var address uint64
			if !arg.Null {
				b := buffers[arg.Buffer].(*buffer)
				address = b.address + uint64(b.guard+arg.Offset)
			}
			l.put(param, address)
		case spec.ScalarArg:
			copy(l.slot(param), arg.Value)
		case spec.LocalArg:
			l.localBytes = roundUp(l.localBytes, min(max(param.PointeeAlign, 1), maxLocalMemory))
			l.put(param, uint64(l.localBytes))
			l.localBytes += arg.Count * arg.Type.Size
		}
	}
	return nil
}

func (l *launch) setSegments() error {
	const exhausted = "CL_OUT_OF_RESOURCES"
	if l.localBytes > maxLocalMemory {
		return l.refusal(exhausted,
			"it needs %d bytes of local memory, and the device has %d", l.localBytes, maxLocalMemory)
	}
	l.scratchBytes = int(l.kernel.descriptor.ScratchBytes)
	if l.scratchBytes > maxScratch {
		return l.refusal(exhausted,
			"it needs %d bytes of private memory, and a work-item can have %d", l.scratchBytes, maxScratch)
	}
	if l.kernel.DynamicStack {
		l.scratchBytes = max(l.scratchBytes, dynamicStack)
	}
	l.scratchBytes = roundUp(l.scratchBytes, 1024/isa.Lanes) // a wavefront's share comes in KiB
	return nil
}

// setHiddenArgs fills in what the runtime passes after a kernel's own arguments.
// The hidden_remainder_* arguments stay zero, since the local size always divides the global size.
func (l *launch) setHiddenArgs() {
	values := map[string]uint64{
		"grid_dims":        uint64(l.dimensions),
		"dynamic_lds_size": uint64(l.localBytes) - uint64(l.kernel.descriptor.LocalBytes),
		"shared_base":      isa.SharedBase >> 32,
		"private_base":     isa.PrivateBase >> 32,
		"queue_ptr":        l.packet.address + queueOffset,
		"printf_buffer":    serviceAddress,
		"hostcall_buffer":  serviceAddress,
		"heap_v1":          serviceAddress,
		"default_queue":    serviceAddress,
	}
	for i, axis := range []string{"x", "y", "z"} {
		values["global_offset_"+axis] = uint64(l.offset[i])
		values["block_count_"+axis] = uint64(l.global[i] / l.local[i])
		values["group_size_"+axis] = uint64(l.local[i])
	}
	for _, a := range l.kernel.Args {
		if a.Hidden() {
			l.put(a, values[strings.TrimPrefix(a.Kind, "hidden_")])
		}
	}
}

// setPacket writes the HSA dispatch packet, and the queue's apertures, which gfx803 has no registers for.
func (l *launch) setPacket() {
	const kernelDispatch = 2
	order, b := binary.LittleEndian, l.packet.bytes
	order.PutUint16(b[0:], kernelDispatch)
	order.PutUint16(b[2:], uint16(l.dimensions))
	for i := range 3 {
		order.PutUint16(b[4+2*i:], uint16(l.local[i]))
		order.PutUint32(b[12+4*i:], uint32(l.global[i]))
	}
	order.PutUint32(b[24:], uint32(l.scratchBytes))
	order.PutUint32(b[28:], uint32(l.localBytes))
	order.PutUint64(b[32:], l.kernel.address)
	order.PutUint64(b[40:], l.packet.address+kernargOffset)
	order.PutUint32(b[queueOffset+0x40:], uint32(isa.SharedBase>>32))
	order.PutUint32(b[queueOffset+0x44:], uint32(isa.PrivateBase>>32))
}
