package proc

import (
	"os"
	"os/exec"
)

const roleVariable = "CLGAP_ROLE"

// Self returns a command that starts this executable again in a role.
func Self(role string, args ...string) *exec.Cmd {
	// The link stays right if the file is replaced during a run.
	cmd := exec.Command("/proc/self/exe", args...)
	cmd.Args[0] = "clgap-" + role
	cmd.Env = append(os.Environ(), roleVariable+"="+role)
	return cmd
}

// Serve runs main and exits if Self started this process in the role. It is
// called from an init function, so programs that import clgap need no set-up.
func Serve(role string, main func()) {
	if os.Getenv(roleVariable) != role {
		return
	}
	_ = os.Unsetenv(roleVariable)
	_ = os.WriteFile("/proc/self/comm", []byte(os.Args[0]), 0) // the name in top
	main()
	os.Exit(0)
}
