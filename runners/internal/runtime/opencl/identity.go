package opencl

import (
	"encoding/binary"
	"fmt"
	"path/filepath"
)

const (
	deviceUUID        = 0x106A
	devicePCIBusInfo  = 0x410F
	deviceTopologyAMD = 0x4037
)

// identify fills in the device's UUID and PCI address, where its driver gives them.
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
	if b := ask("cl_khr_device_uuid", deviceUUID, 16); b != nil && [16]byte(b) != [16]byte{} {
		d.info.UUID = fmt.Sprintf("%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
	}
	if b := ask("cl_khr_pci_bus_info", devicePCIBusInfo, 16); b != nil {
		d.info.PCI = fmt.Sprintf("%04x:%02x:%02x.%x", word(b), word(b[4:]), word(b[8:]), word(b[12:]))
	} else if b := ask("cl_amd_device_attribute_query", deviceTopologyAMD, 24); b != nil && word(b) == 1 { // PCIe
		d.info.PCI = fmt.Sprintf("%02x:%02x.%x", b[21], b[22], b[23])
		// AMD leaves out the PCI domain.
		if found, _ := filepath.Glob("/sys/bus/pci/devices/*:" + d.info.PCI); len(found) == 1 {
			d.info.PCI = filepath.Base(found[0])
		}
	}
}
