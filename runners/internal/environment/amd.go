package environment

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/host"
)

// amdProblems says what keeps ROCm from the cards, on a machine that has
// an AMD card or AMD's OpenCL driver. root is "/" outside tests.
func amdProblems(root string, drivers []device.Driver) []string {
	hasDriver := slices.ContainsFunc(drivers, func(d device.Driver) bool {
		return strings.HasPrefix(filepath.Base(d.Library), "libamdocl") && (!d.Guessed || filepath.IsAbs(d.Library))
	})
	if !hasDriver && len(device.AMDCards(root)) == 0 {
		return nil
	}
	const join = "; join the group that owns it, usually with `sudo usermod -aG render,video $USER`, " +
		"and log in again, or give the container or job access to the card"
	mayOpen := func(path string) error { return unix.Access(path, unix.R_OK|unix.W_OK) }
	switch err := mayOpen(filepath.Join(root, "dev/kfd")); {
	case errors.Is(err, fs.ErrNotExist):
		return []string{"/dev/kfd, through which ROCm reaches AMD's cards, is missing; load the amdgpu kernel " +
			"module, or start the container with --device /dev/kfd --device /dev/dri"}
	case err != nil:
		return []string{fmt.Sprintf("this user cannot open /dev/kfd (%v)%s", err, join)}
	}
	switch nodes := host.Under(root, "dev/dri/renderD*"); {
	case len(nodes) == 0:
		return []string{"/dev/dri has no render node, which ROCm needs; start the container with --device /dev/dri"}
	case !slices.ContainsFunc(nodes, func(path string) bool { return mayOpen(path) == nil }):
		return []string{"this user cannot open /dev/dri/" + filepath.Base(nodes[0]) + join}
	}
	return nil
}
