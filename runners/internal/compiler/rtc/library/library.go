// Package library calls NVRTC or hiprtc, which have one interface under two prefixes. It runs in a worker.
package library

import (
	"fmt"
	"strings"

	"github.com/clgap/clgap/runners/internal/host"
)

// A Job is one compilation.
type Job struct {
	Library string
	// Prefix starts the name of each function. Product is in the names of those that return the result.
	Prefix, Product string
	Source          string
	Options         []string
}

// An Outcome is what a job gives. Code is nil if the compiler refused it.
type Outcome struct {
	Version   string
	Libraries []string
	Code      []byte
	Log       string
}

// Run loads the library, which is never unloaded, and compiles.
func (j *Job) Run() (o Outcome, _ error) {
	var (
		version           func(major, minor *int32) int32
		create            func(program *uintptr, source, name string, headers int32, texts, names uintptr) int32
		compile           func(program uintptr, count int32, options **byte) int32
		logSize, codeSize func(program uintptr, size *int) int32
		log, code         func(program uintptr, into *byte) int32
		destroy           func(program *uintptr) int32
	)
	err := host.Bind(j.Library, j.Prefix, map[string]any{
		"Version": &version, "CreateProgram": &create, "CompileProgram": &compile, "DestroyProgram": &destroy,
		"GetProgramLogSize": &logSize, "GetProgramLog": &log,
		"Get" + j.Product + "Size": &codeSize, "Get" + j.Product: &code,
	})
	if err != nil {
		return o, err
	}
	var major, minor int32
	var program uintptr
	if version(&major, &minor); create(&program, j.Source, "clgap-unit", 0, 0, 0) != 0 {
		return o, fmt.Errorf("%sCreateProgram failed", j.Prefix)
	}
	defer destroy(&program)
	options := make([]*byte, len(j.Options)+1)
	for i, option := range j.Options {
		options[i] = &append([]byte(option), 0)[0]
	}
	fetch := func(size func(uintptr, *int) int32, get func(uintptr, *byte) int32) []byte {
		var n int
		size(program, &n)
		content := make([]byte, n+1)
		get(program, &content[0])
		return content[:n]
	}
	if compile(program, int32(len(j.Options)), &options[0]) == 0 {
		o.Code = fetch(codeSize, code)
	}
	o.Version, o.Libraries = fmt.Sprint(major, ".", minor), host.LoadedLibraries()
	o.Log = strings.Trim(string(fetch(logSize, log)), "\x00\n")
	return o, nil
}
