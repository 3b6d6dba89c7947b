package intercept

import (
	"bytes"
	"slices"
	"sync"

	"github.com/clgap/clgap/suite/result"
)

// A Kernel is one __kernel function of one build on one device, in all of a program's processes.
type Kernel struct {
	Entry string
	Build *Build
	// Device has the name, the platform and the driver.
	Device result.Device
	Tally  *Tally

	number uint64 // from 1
}

type kernelKey struct {
	entry  string
	build  *Build
	device result.Device
}

// A server answers the interposer.
type server struct {
	observer Observer
	builds   *builds
	tallies  tallies

	mu      sync.Mutex
	known   map[kernelKey]*Kernel
	kernels []*Kernel
}

func (s *server) converse(c *Conversation) {
	var answer uint64
	switch c.number() {
	case aboutSource:
		answer = s.builds.compiled(c)
	case aboutLink:
		answer = s.builds.linked(c)
	case aboutBinary:
		answer = s.builds.loaded(c)
	case aboutBinaryTaken:
		s.builds.taken(c)
	case aboutSite:
		answer = s.meet(c)
	case aboutLaunch:
		s.see(c)
	}
	c.send(end, nil, answer)
}

const (
	platformName   = 0x0902
	deviceName     = 0x102B
	driverVersion  = 0x102D
	devicePlatform = 0x1031
)

func (s *server) meet(c *Conversation) uint64 {
	build, device, entry := s.builds.get(c.number()), c.number(), c.text()
	text := func(function, object, property uint64) string {
		return string(bytes.TrimSpace(c.askText(function, object, property)))
	}
	key := kernelKey{entry, build, result.Device{
		Name: text(getDeviceInfo, device, deviceName), Driver: text(getDeviceInfo, device, driverVersion),
		Platform: text(getPlatformInfo, c.askNumber(getDeviceInfo, device, devicePlatform), platformName),
	}}
	s.mu.Lock()
	k := s.known[key]
	if n := len(s.kernels); k == nil && n < mostKernels && c.err == nil {
		k = &Kernel{Entry: entry, Build: build, Device: key.device, Tally: s.tallies.at(n), number: uint64(n + 1)}
		s.known[key], s.kernels = k, append(s.kernels, k)
	}
	s.mu.Unlock()
	if k == nil {
		return 0
	}
	s.observer.Meet(c, k)
	return k.number
}

func (s *server) see(c *Conversation) {
	number := c.number()
	s.mu.Lock()
	kernels := s.kernels
	s.mu.Unlock()
	if number-1 < uint64(len(kernels)) {
		if l := c.launch(kernels[number-1]); c.err == nil {
			s.observer.See(c, l)
		}
	}
}

// launched returns the kernels that the driver has accepted a launch of, with their final tallies.
func (s *server) launched() []*Kernel {
	for i, k := range s.kernels {
		k.Tally = s.tallies.final(i)
	}
	return slices.DeleteFunc(s.kernels, func(k *Kernel) bool { return k.Tally.Launches.Load() == 0 })
}
