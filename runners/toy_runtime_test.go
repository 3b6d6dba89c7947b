package runners

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/runtime"
)

// This file is all that it takes to add a runtime: "toy", which stands in for a device. Its
// "binary" is the list of a build's options, and those say what the program does:
//
//	-DNS=N        a launch takes N nanoseconds on the device's clock
//	-DWRONG       it writes another answer
//	-DRACE=N      from its Nth launch on, it writes another answer each time
//	-DCRASH=N,M   its Nth and Mth launches, counted over all workers, kill the worker
//
// Every launch is noted in the file that TOY_LOG names.
var _ = runtime.Register(runtime.Runtime{
	Name:      "toy",
	Prefix:    "toy",
	Selectors: func() []string { return []string{"toy"} },
	Describe: func(string) (*device.Info, error) {
		return &device.Info{Name: "toy device", Kind: spec.CPU,
			Driver: device.Driver{Runtime: "toy", Library: "toy"}}, nil
	},
	Open: func(info device.Info) (device.Handle, error) { return &toyDevice{info: info}, nil },
})

type toyDevice struct {
	info  device.Info
	clock uint64
}

func (d *toyDevice) Info() *device.Info { return &d.info }

func (d *toyDevice) Alloc(size, guard int) (device.Buffer, error) {
	return &toyBuffer{make([]byte, size+2*guard), guard}, nil
}

func (d *toyDevice) Compile(_, options []string) ([]byte, string, error) {
	return []byte(strings.Join(options, " ")), "", nil
}

func (d *toyDevice) Load(b device.Binary) (device.Program, string, error) {
	return toyProgram{d, string(b.Bytes)}, "", nil
}

type toyBuffer struct {
	bytes []byte
	guard int
}

func (b *toyBuffer) Write(offset int, data []byte) error {
	copy(b.bytes[b.guard+offset:], data)
	return nil
}

func (b *toyBuffer) Read(offset int, data []byte) error {
	copy(data, b.bytes[b.guard+offset:])
	return nil
}

func (b *toyBuffer) CopyFrom(other device.Buffer) error {
	from := other.(*toyBuffer)
	return b.Write(0, from.bytes[from.guard:len(from.bytes)-from.guard])
}

func (*toyBuffer) Free() {}

type toyProgram struct {
	device  *toyDevice
	options string
}

func (p toyProgram) macro(name string) string {
	_, rest, _ := strings.Cut(p.options, "-D"+name+"=")
	value, _, _ := strings.Cut(rest, " ")
	return value
}

func (p toyProgram) Launch(_ *spec.Step, buffers []device.Buffer) (device.Stamps, error) {
	log, err := os.OpenFile(os.Getenv("TOY_LOG"), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	if err != nil {
		return device.Stamps{}, err
	}
	if _, err = fmt.Fprintln(log, p.options); errors.Join(err, log.Close()) != nil {
		return device.Stamps{}, errors.New("cannot note the launch")
	}
	if slices.Contains(strings.Split(p.macro("CRASH"), ","), strconv.Itoa(ToyLaunches(p.options))) {
		os.Exit(3)
	}
	answer := []byte{7}
	if strings.Contains(p.options, "-DWRONG") {
		answer[0]++
	}
	if from, _ := strconv.Atoi(p.macro("RACE")); from > 0 && ToyLaunches(p.options) >= from {
		answer[0] += byte(ToyLaunches(p.options))
	}
	ns, _ := strconv.ParseUint(cmp.Or(p.macro("NS"), "1000"), 10, 64)
	time.Sleep(time.Duration(ns)) // a device's clock is not believed if it runs ahead of the host's
	p.device.clock += 2 * ns
	return device.Stamps{Start: p.device.clock - ns, End: p.device.clock}, buffers[0].Write(0, answer)
}

func (toyProgram) Free() {}

// ToyLaunches returns how often a program whose options end so has been launched.
func ToyLaunches(options string) int {
	log, _ := os.ReadFile(os.Getenv("TOY_LOG")) // it is missing until the first launch
	return bytes.Count(log, []byte(options+"\n"))
}
