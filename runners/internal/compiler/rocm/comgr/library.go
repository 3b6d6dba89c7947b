// Package comgr drives AMD's code object manager, the library behind ROCm's
// clBuildProgram, without cgo and without a GPU.
//
// Only workers may call Open: the library exits the process on a bad LLVM
// option, and aborts beside another copy of LLVM.
package comgr

import (
	"errors"
	"fmt"
	"unsafe"

	"github.com/ebitengine/purego"
)

// A Version is that of the library's interface.
type Version struct{ Major, Minor int }

func (v Version) String() string { return fmt.Sprintf("%d.%d", v.Major, v.Minor) }

func (v Version) before(major, minor int) bool {
	return v.Major < major || v.Major == major && v.Minor < minor
}

// A status is an amd_comgr_status_t.
type status uint32

func (s status) err() error {
	switch s {
	case 0:
		return nil
	case 2:
		return errors.New("AMD_COMGR_STATUS_ERROR_INVALID_ARGUMENT")
	case 3:
		return errors.New("AMD_COMGR_STATUS_ERROR_OUT_OF_RESOURCES")
	}
	return errors.New("AMD_COMGR_STATUS_ERROR")
}

// A handle is any of the library's objects: a struct of one integer, which is passed as that integer.
type handle uint64

// A dataKind is an amd_comgr_data_kind_t. Versions 2 and 3 agree on these.
type dataKind uint32

const (
	sourceData      dataKind = 1
	headerData      dataKind = 3
	logData         dataKind = 5
	bitcodeData     dataKind = 6
	relocatableData dataKind = 7
	executableData  dataKind = 8
)

// A Library is a loaded copy of comgr.
type Library struct {
	version Version

	getVersion  func(major, minor *uintptr)
	createData  func(dataKind, *handle) status
	releaseData func(handle) status
	setData     func(data handle, size int, bytes *byte) status
	setDataName func(handle, string) status
	getData     func(data handle, size *int, bytes *byte) status
	createSet   func(*handle) status
	destroySet  func(handle) status
	addToSet    func(set, data handle) status
	countInSet  func(handle, dataKind, *int) status
	getFromSet  func(set handle, kind dataKind, index int, data *handle) status
	createInfo  func(*handle) status
	destroyInfo func(handle) status
	setISA      func(handle, string) status
	setLanguage func(handle, Language) status
	setOptions  func(info handle, options **byte, count int) status
	setLogging  func(handle, bool) status
	doAction    func(kind uint32, info, input, output handle) status
}

// Open loads the library at path. It is never unloaded.
func Open(path string) (*Library, error) {
	so, err := purego.Dlopen(path, purego.RTLD_LAZY|purego.RTLD_LOCAL)
	if err != nil {
		return nil, err
	}
	l := &Library{}
	for _, f := range []struct {
		name  string
		field any
	}{
		{"get_version", &l.getVersion},
		{"create_data", &l.createData},
		{"release_data", &l.releaseData},
		{"set_data", &l.setData},
		{"set_data_name", &l.setDataName},
		{"get_data", &l.getData},
		{"create_data_set", &l.createSet},
		{"destroy_data_set", &l.destroySet},
		{"data_set_add", &l.addToSet},
		{"action_data_count", &l.countInSet},
		{"action_data_get_data", &l.getFromSet},
		{"create_action_info", &l.createInfo},
		{"destroy_action_info", &l.destroyInfo},
		{"action_info_set_isa_name", &l.setISA},
		{"action_info_set_language", &l.setLanguage},
		{"action_info_set_option_list", &l.setOptions},
		{"action_info_set_logging", &l.setLogging},
		{"do_action", &l.doAction},
	} {
		address, err := purego.Dlsym(so, "amd_comgr_"+f.name)
		if err != nil {
			return nil, fmt.Errorf("it is no comgr that clgap knows: it has no amd_comgr_%s", f.name)
		}
		purego.RegisterFunc(f.field, address)
	}
	var major, minor uintptr
	l.getVersion(&major, &minor)
	l.version = Version{int(major), int(minor)}
	if major < 2 || major > 4 {
		return nil, fmt.Errorf("it is comgr %v, and clgap knows the actions of versions 2 to 4 only", l.version)
	}
	return l, nil
}

// Version returns the version that the library reports.
func (l *Library) Version() Version { return l.version }

// add puts a copy of content into a set.
func (l *Library) add(set handle, kind dataKind, name string, content []byte) error {
	var data handle
	if err := l.createData(kind, &data).err(); err != nil {
		return err
	}
	defer l.releaseData(data)
	return errors.Join(l.setData(data, len(content), unsafe.SliceData(content)).err(),
		l.setDataName(data, name).err(), l.addToSet(set, data).err())
}

// last returns a copy of a set's last data of a kind, or nil if it has none. The
// actions that add headers or libraries pass their input on, with its log.
func (l *Library) last(set handle, kind dataKind) []byte {
	var count, size int
	var data handle
	if l.countInSet(set, kind, &count) != 0 || count == 0 || l.getFromSet(set, kind, count-1, &data) != 0 {
		return nil
	}
	defer l.releaseData(data)
	if l.getData(data, &size, nil) != 0 || size == 0 {
		return nil
	}
	content := make([]byte, size)
	if l.getData(data, &size, &content[0]) != 0 {
		return nil
	}
	return content
}
