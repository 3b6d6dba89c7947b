package opencl

import (
	"fmt"
	"slices"
	"strings"
	"unsafe"
)

const (
	contextDevices        = 0x1081
	contextOfflineDevices = 0x403F // cl_amd_offline_devices
)

// offlineDevices returns every device that the platform can build for, installed
// or not. A platform without the extension has none. Only a context lists them,
// and it is never released, so that the handles stay valid.
func (p *platform) offlineDevices() ([]uintptr, error) {
	if !slices.Contains(strings.Fields(p.text(getPlatformInfo, p.id(), platformExtensions)), "cl_amd_offline_devices") {
		return nil, nil
	}
	properties := []uintptr{contextPlatform, p.id(), contextOfflineDevices, 1, 0}
	context, err := p.create(createContextFromType, uintptr(unsafe.Pointer(&properties[0])), typeAll, 0, 0)
	if err != nil {
		return nil, fmt.Errorf("clCreateContextFromType: %w", err)
	}
	var handles []uintptr
	what := []uintptr{context, contextDevices}
	size, err := p.query(getContextInfo, what, nil)
	if err == nil && size > 0 {
		handles = make([]uintptr, size/int(unsafe.Sizeof(context)))
		_, err = p.query(getContextInfo, what, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(handles))), size))
	}
	if err != nil {
		return nil, fmt.Errorf("clGetContextInfo: %w", err)
	}
	return handles, nil
}
