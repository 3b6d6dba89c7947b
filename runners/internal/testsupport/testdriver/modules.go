package main

import (
	"bytes"
	"debug/elf"
	"errors"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/binfmt/codeobject"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/runtime/emulator"
)

// modules is the HIP runtime of one emulated gfx942, after the source of ROCm/clr. Under
// CUDA's names it loads the same code objects, since nothing here can execute NVIDIA's code.
// Its clock counts one nanosecond for every thread of a launch.
type modules struct {
	caller
	device  device.Handle
	objects map[uint64]any
	blocks  []device.Buffer
	elapsed float32
	failed  uint64 // the status of every call after a kernel's fault
	// gate is the address of a value that the stream waits for, if it does. held are the launches behind it.
	gate, awaited uint64
	held          []func()
}

// An address has the number of its block, from 1, above its lowest blockBits.
const blockBits = 40

type module struct {
	program   device.Program
	kernels   []codeobject.Kernel
	sizes     map[string]int
	variables []spec.Arg // those that have been asked for
}

type function struct {
	*module
	codeobject.Kernel
}

const badValue, notFound, launchFailure = 1, 500, 719

func newModules(c caller) *modules {
	dev, err := emulator.Open("gfx942")
	check(err)
	return &modules{caller: c, device: dev, objects: map[uint64]any{}}
}

func (m *modules) add(at uint64, object any) uint64 {
	handle := m.ask(orderNew, 0)
	m.objects[handle] = object
	m.put(at, handle)
	return 0
}

func (m *modules) functions() map[string]func(args) uint64 {
	gives := func(value any) func(args) uint64 { return func(a args) uint64 { m.put(a[0], value); return 0 } }
	succeeds := func(args) uint64 { return 0 }
	creates := func(a args) uint64 { return m.add(a[0], nil) }
	all := map[string]func(args) uint64{}
	for names, f := range map[string]func(args) uint64{
		"hipRuntimeGetVersion": gives(int32(60342134)), "cuDriverGetVersion": gives(int32(13000)),
		"hipGetDeviceCount cuDeviceGetCount": gives(int32(1)), "cuDeviceGet": gives(int32(0)),
		"hipDeviceGetPCIBusId cuDeviceGetPCIBusId": gives("0000:C1:00.0"), "cuDeviceGetName": gives("Test GPU"),
		"cuDeviceGetUuid_v2": gives([16]byte{1}), "cuDeviceTotalMem_v2": gives(uint64(8 << 30)),
		"hipGetDeviceProperties": m.properties,
		"cuDeviceGetAttribute": func(a args) uint64 {
			return gives(map[uint32]int32{16: 132, 38: 50 << 20, 75: 9}[uint32(a[1])])(a)
		},
		"hipSetDevice cuInit cuCtxSetCurrent hipFree cuMemFree_v2 hipModuleUnload cuModuleUnload":      succeeds,
		"hipEventCreateWithFlags cuEventCreate cuStreamCreate cuDevicePrimaryCtxRetain cuMemHostAlloc": creates,
		"cuMemHostGetDevicePointer_v2":             func(a args) uint64 { return gives(a[1])(a) },
		"hipEventElapsedTime cuEventElapsedTime":   func(a args) uint64 { return gives(m.elapsed)(a) },
		"hipDeviceSynchronize cuCtxSynchronize":    m.synchronize,
		"hipMalloc cuMemAlloc_v2":                  func(a args) uint64 { return gives(m.alloc(int(a[1])))(a) },
		"hipMemcpyHtoD cuMemcpyHtoD_v2":            func(a args) uint64 { return m.write(a[0], m.bytes(a[1], a[2])) },
		"hipMemcpyDtoH cuMemcpyDtoH_v2":            func(a args) uint64 { return gives(m.read(a[1], a[2]))(a) },
		"hipMemcpyDtoD cuMemcpyDtoD_v2":            func(a args) uint64 { return m.write(a[0], m.read(a[1], a[2])) },
		"hipModuleLoadData cuModuleLoadData":       m.load,
		"hipModuleGetFunction cuModuleGetFunction": m.function,
		"hipModuleGetGlobal cuModuleGetGlobal_v2":  m.global,
		"hipExtModuleLaunchKernel":                 func(a args) uint64 { return m.launch(a, false) },
		"cuLaunchKernel": func(a args) uint64 {
			trace("cuLaunchKernel", 0)
			return m.launch(a, true)
		},
		"cuEventRecord":      func(args) uint64 { return uint64(trace("cuEventRecord", 0)) },
		"cuFuncSetAttribute": func(args) uint64 { return uint64(trace("cuFuncSetAttribute", 0)) },
		"cuStreamWaitValue32_v2": func(a args) uint64 {
			m.gate, m.awaited = a[1], uint64(uint32(a[2]))
			return uint64(trace("cuStreamWaitValue32", 0))
		},
	} {
		for name := range strings.FieldsSeq(names) {
			all[name] = f
		}
	}
	return all
}

// properties writes the fields at their places in HIP 5's hipDeviceProp_t.
func (m *modules) properties(a args) uint64 {
	for offset, value := range map[uint64]any{
		0: "Emulated MI300X", 256: uint64(8 << 30), 336: int32(304), 340: int32(4 << 20), 396: "gfx942:sramecc+:xnack-",
	} {
		m.put(a[0]+offset, value)
	}
	return 0
}

func (m *modules) alloc(size int) uint64 {
	b, err := m.device.Alloc(size, 0)
	check(err)
	m.blocks = append(m.blocks, b)
	return uint64(len(m.blocks)) << blockBits
}

func place(address uint64) (number, offset int) {
	return int(address>>blockBits) - 1, int(address % (1 << blockBits))
}

func (m *modules) write(address uint64, data []byte) uint64 {
	number, offset := place(address)
	check(m.blocks[number].Write(offset, data))
	return m.failed
}

func (m *modules) read(address, size uint64) []byte {
	number, offset := place(address)
	data := make([]byte, size)
	check(m.blocks[number].Read(offset, data))
	return data
}

// load finds the length of the image as the runtime does, from its table of sections.
func (m *modules) load(a args) uint64 {
	header := m.bytes(a[1], 64)
	image := m.bytes(a[1], native.Uint64(header[40:])+64*uint64(native.Uint16(header[60:])))
	program, _, err := m.device.Load(device.Binary{Bytes: image})
	if err != nil {
		return badValue
	}
	loaded := &module{program: program, sizes: map[string]int{}}
	loaded.kernels, err = codeobject.Kernels(image)
	check(err)
	f, err := elf.NewFile(bytes.NewReader(image))
	check(err)
	symbols, err := f.DynamicSymbols()
	check(err)
	for _, s := range symbols {
		loaded.sizes[s.Name] = int(s.Size)
	}
	return m.add(a[0], loaded)
}

func (m *modules) function(a args) uint64 {
	loaded, name := m.objects[a[1]].(*module), m.text(a[2])
	for _, k := range loaded.kernels {
		if k.Name == name {
			return m.add(a[0], function{loaded, k})
		}
	}
	return notFound
}

// global gives a variable a block of its own, which each launch copies.
func (m *modules) global(a args) uint64 {
	loaded, name := m.objects[a[2]].(*module), m.text(a[3])
	if loaded.sizes[name] == 0 {
		return notFound
	}
	i := slices.IndexFunc(loaded.variables, func(v spec.Arg) bool { return v.Name == name })
	if i < 0 {
		number, _ := place(m.alloc(loaded.sizes[name]))
		i, loaded.variables = len(loaded.variables),
			append(loaded.variables, spec.Arg{Name: name, Kind: spec.BufferArg, Buffer: number})
	}
	m.put(a[0], uint64(loaded.variables[i].Buffer+1)<<blockBits)
	m.put(a[1], uint64(loaded.sizes[name]))
	return 0
}

// launch queues a kernel. CUDA's function counts blocks where HIP's counts threads.
func (m *modules) launch(a args, inBlocks bool) uint64 {
	f, threads, block := m.objects[a[0]].(function), 1, 1
	step := &spec.Step{Entry: f.Name, Shared: int(uint32(a[7])), Variables: f.variables}
	for i := range 3 {
		global, local := int(uint32(a[1+i])), int(uint32(a[4+i]))
		if inBlocks {
			global *= local
		}
		step.Global, step.Local = append(step.Global, global), append(step.Local, local)
		threads, block = threads*global, block*local
	}
	if block > 1024 || step.Shared > 64<<10 {
		return badValue
	} else if block > f.MaxGroupSize {
		return launchFailure
	}
	for i, param := range slices.DeleteFunc(slices.Clone(f.Args), codeobject.Arg.Hidden) {
		arg := spec.Arg{Kind: spec.ScalarArg, Value: m.bytes(m.word(a[9]+8*uint64(i)), uint64(param.Size))}
		if param.Kind == "global_buffer" {
			arg.Buffer, arg.Offset = place(native.Uint64(arg.Value))
			arg.Kind, arg.Null = spec.BufferArg, arg.Buffer < 0
		}
		step.Args = append(step.Args, arg)
	}
	m.held = append(m.held, func() {
		if _, err := f.program.Launch(step, m.blocks); err != nil {
			m.failed = launchFailure
		}
		m.elapsed = float32(threads) / 1e6
	})
	return 0
}

// synchronize runs what is queued. A real driver would wait for ever at a gate that is shut.
func (m *modules) synchronize(args) uint64 {
	if m.gate != 0 && uint64(native.Uint32(m.bytes(m.gate, 4))) < m.awaited {
		check(errors.New("the stream waits for a value that nobody has written"))
	}
	for _, run := range m.held {
		run()
	}
	m.gate, m.held = 0, nil
	return m.failed
}
