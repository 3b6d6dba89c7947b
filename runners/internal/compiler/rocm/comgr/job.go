package comgr

import (
	"errors"
	"runtime"
	"strings"
	"unsafe"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/suite/result"
)

// A Language is an amd_comgr_language_t. Versions 2 and 3 agree on these.
type Language uint32

const (
	openCL12 Language = 1
	openCL20 Language = 2
)

// An Action is an amd_comgr_action_kind_t, by its name in the library's header.
type Action string

const (
	preprocess           Action = "SOURCE_TO_PREPROCESSOR"
	addHeaders           Action = "ADD_PRECOMPILED_HEADERS"
	compile              Action = "COMPILE_SOURCE_TO_BC"
	compileWithLibraries Action = "COMPILE_SOURCE_WITH_DEVICE_LIBS_TO_BC"
	addLibraries         Action = "ADD_DEVICE_LIBRARIES"
	linkBitcode          Action = "LINK_BC_TO_BC"
	generateObject       Action = "CODEGEN_BC_TO_RELOCATABLE"
	generateAssembly     Action = "CODEGEN_BC_TO_ASSEMBLY"
	linkExecutable       Action = "LINK_RELOCATABLE_TO_EXECUTABLE"
)

// actions gives each action's number by major version, and what it makes.
// Version 3 dropped three actions and closed the gaps. Version 4 is announced to drop
// the precompiled headers and disassembly, and its header pins the other numbers.
var actions = map[Action]struct {
	numbers map[int]uint32
	makes   dataKind
}{
	preprocess:           {map[int]uint32{2: 0, 3: 0, 4: 0}, sourceData},
	addHeaders:           {map[int]uint32{2: 1, 3: 1}, headerData},
	compile:              {map[int]uint32{2: 2, 3: 2, 4: 2}, bitcodeData},
	addLibraries:         {map[int]uint32{2: 3}, bitcodeData},
	linkBitcode:          {map[int]uint32{2: 4, 3: 3, 4: 3}, bitcodeData},
	generateObject:       {map[int]uint32{2: 6, 3: 4, 4: 4}, relocatableData},
	generateAssembly:     {map[int]uint32{2: 7, 3: 5, 4: 5}, sourceData},
	linkExecutable:       {map[int]uint32{2: 9, 3: 7, 4: 7}, executableData},
	compileWithLibraries: {map[int]uint32{2: 15, 3: 12, 4: 12}, bitcodeData},
}

// A Job is a chain of actions on one source text.
type Job struct {
	TargetID string
	Language Language
	Source   string
	Steps    []Step
}

// A Step is one action. Its input is the output of the last earlier step that is not Aside.
type Step struct {
	Action  Action
	Options []string
	Keep    string // the name under which the Outcome has what it makes, if any
	Aside   bool
}

// An Outcome is a job's output files, and the version of comgr that made them.
type Outcome struct {
	Files   map[string][]byte
	Version Version
	// Libraries are the shared objects in the process, among them comgr's LLVM.
	Libraries []string
}

func (j *Job) isa() string { return "amdgcn-amd-amdhsa--" + j.TargetID }

// Commands describes the steps, one line each.
func (j *Job) Commands() [][]string {
	commands := make([][]string, len(j.Steps))
	for i, s := range j.Steps {
		commands[i] = append([]string{"amd_comgr_do_action", string(s.Action), j.isa()}, s.Options...)
	}
	return commands
}

// Run does a job in the current folder, and returns the kept files and the log.
// A target that the library does not know, and a step that fails, are faults.
func (l *Library) Run(j *Job) (files map[string][]byte, log string, err error) {
	// clang keeps state per thread, such as the address of the bottom of its stack.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	var info, input handle
	if err := errors.Join(l.createInfo(&info).err(), l.createSet(&input).err()); err != nil {
		return nil, "", err
	}
	defer l.destroyInfo(info)
	defer l.destroySet(input)
	if l.setISA(info, j.isa()) != 0 {
		return nil, "", device.Faultf(result.Unsupported,
			"comgr %v does not know %s; a newer one may", l.version, j.TargetID)
	}
	// ROCm's runtime calls the text CompileSource, which shows in the log. comgr refuses empty data, hence the newline.
	err = errors.Join(l.add(input, sourceData, "CompileSource", []byte(j.Source+"\n")),
		l.setLanguage(info, j.Language).err(), l.setLogging(info, true).err())
	if err != nil {
		return nil, "", err
	}
	files = map[string][]byte{}
	for _, s := range j.Steps {
		var output handle
		if err := l.createSet(&output).err(); err != nil {
			return nil, log, err
		}
		defer l.destroySet(output)
		err := l.do(s, info, input, output)
		if !s.Aside || err != nil { // an aside repeats the warnings of another step
			log += strings.TrimRight(string(l.last(output, logData)), "\x00")
		}
		if err == nil && s.Keep != "" {
			if files[s.Keep] = l.last(output, actions[s.Action].makes); files[s.Keep] == nil {
				err = errors.New("it made nothing")
			}
		}
		if err != nil {
			return nil, log, device.Faultf(result.BuildFailed, "comgr's %s failed: %v", s.Action, err)
		}
		if !s.Aside {
			input = output
		}
	}
	return files, log, nil
}

func (l *Library) do(s Step, info, input, output handle) error {
	number, ok := actions[s.Action].numbers[l.version.Major]
	if !ok {
		return errors.New("this version has no such action")
	}
	options := make([]*byte, len(s.Options))
	for i, option := range s.Options {
		options[i] = &append([]byte(option), 0)[0]
	}
	err := l.setOptions(info, unsafe.SliceData(options), len(options)).err()
	if runtime.KeepAlive(options); err != nil {
		return err
	}
	return l.doAction(number, info, input, output).err()
}
