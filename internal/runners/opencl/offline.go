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

// offlineDevices returns a context with every device that the platform can
// build for, installed or not. A platform without the extension has none.
func (p *platform) offlineDevices() (context uintptr, handles []uintptr, err error) {
	if !slices.Contains(strings.Fields(p.text(getPlatformInfo, p.id(), platformExtensions)), "cl_amd_offline_devices") {
		return 0, nil, nil
	}
	properties := []uintptr{contextPlatform, p.id(), contextOfflineDevices, 1, 0}
	if context, err = p.create(createContextFromType, uintptr(unsafe.Pointer(&properties[0])), typeAll, 0, 0); err != nil {
		return 0, nil, fmt.Errorf("clCreateContextFromType: %w", err)
	}
	what := []uintptr{context, contextDevices}
	size, err := p.query(getContextInfo, what, nil)
	if err == nil && size > 0 {
		handles = make([]uintptr, size/int(unsafe.Sizeof(context)))
		_, err = p.query(getContextInfo, what, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(handles))), size))
	}
	if err != nil {
		return 0, nil, fmt.Errorf("clGetContextInfo: %w", err)
	}
	return context, handles, nil
}
