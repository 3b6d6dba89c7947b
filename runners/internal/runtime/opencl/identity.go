package opencl

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
)

const (
	deviceUUID        = 0x106A
	devicePCIBusInfo  = 0x410F
	deviceTopologyAMD = 0x4037
	deviceBoardAMD    = 0x4038
)

// identify fills in the device's UUID, PCI address, board and compute units, where its driver gives them.
func (d *Context) identify() {
	ask := func(extension string, name uintptr, size int) []byte {
		if !d.info.Has(extension) {
			return nil
		}
		answer := make([]byte, size)
		if _, err := d.query(getDeviceInfo, []uintptr{d.handle, name}, answer); err != nil {
			return nil
		}
		return answer
	}
	word := binary.NativeEndian.Uint32
	if b := ask("cl_khr_device_uuid", deviceUUID, 16); b != nil {
		d.info.UUID = device.FormatUUID([16]byte(b))
	}
	if b := ask("cl_khr_pci_bus_info", devicePCIBusInfo, 16); b != nil {
		d.info.PCI = fmt.Sprintf("%04x:%02x:%02x.%x", word(b), word(b[4:]), word(b[8:]), word(b[12:]))
	} else if b := ask("cl_amd_device_attribute_query", deviceTopologyAMD, 24); b != nil && word(b) == 1 { // PCIe
		d.info.PCI = withDomain(fmt.Sprintf("%02x:%02x.%x", b[21], b[22], b[23]), device.AMDCards("/"))
	}
	if d.info.Kind != spec.GPU { // a CPU's compute units are the cores that this process happens to get
		return
	}
	d.info.ComputeUnits = int(deviceInfo[uint32](d, deviceComputeUnits))
	if d.info.Has("cl_amd_device_attribute_query") {
		d.info.Board = d.text(getDeviceInfo, d.handle, deviceBoardAMD)
	}
}

// withDomain adds the PCI domain, which AMD's drivers leave out, if just one of the cards has that address.
func withDomain(address string, cards []string) string {
	cards = slices.DeleteFunc(slices.Clone(cards), func(c string) bool { return !strings.HasSuffix(c, ":"+address) })
	if len(cards) == 1 {
		return cards[0]
	}
	return address
}
