package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/clgap/clgap/internal/testsupport/need"
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"clgap": main}) }

// TestScripts runs testdata/script, one topic a file, and the manual's examples. Scripts share a build
// cache, see no driver but the system's PoCL, and use one core unless they empty GOMAXPROCS.
// Beside the commands below, they have:
//
//	$TESTDATA  this package's testdata folder
//	[mount]    whether `unshare -rm` gives a private place to mount a tmpfs
func TestScripts(t *testing.T) {
	testdata, err := filepath.Abs("testdata")
	if err != nil {
		t.Fatal(err)
	}
	shared := []string{
		"TESTDATA=" + testdata,
		"XDG_CACHE_HOME=" + t.TempDir(),
		"XDG_DATA_HOME=" + dataHome(),
		"OCL_ICD_VENDORS=" + need.CPUDevice(t),
		"CLGAP_LOCK_DIR=" + t.TempDir(),
		"CI=" + os.Getenv("CI"),
		// Scripts run side by side, and each further worker of PoCL takes over a second to start.
		"GOMAXPROCS=1",
	}
	clang := sync.OnceValues(func() (string, error) { return defaultClang(shared) })
	scripts, _ := filepath.Glob("testdata/script/*.txtar") // the pattern is sound
	testscript.Run(t, testscript.Params{
		Files:               append(scripts, exampleScripts(t)...),
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, shared...)
			env.Setenv("CLGAP_LOCK_DIR", t.TempDir()) // or scripts would wait for each other
			env.Setenv("XDG_STATE_HOME", t.TempDir())
			env.Values[testKey{}], env.Values[clangKey{}] = env.T(), clang
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "mount" {
				return false, fmt.Errorf("unknown condition %q", name)
			}
			return exec.Command("unshare", "-rm", "mount", "-t", "tmpfs", "tmpfs", testdata).Run() == nil, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"await":  positive(await),
			"begins": positive(begins),
			"clean":  positive(clean),
			"driver": positive(driverCommand(t.TempDir())),
			"exits":  positive(exits),
			"need":   positive(needs),
			"rows":   rows,
		},
	})
}

// The keys of a script's values.
type (
	testKey  struct{}
	clangKey struct{}
)

func dataHome() string {
	if dir := os.Getenv("XDG_DATA_HOME"); dir != "" {
		return dir
	}
	return filepath.Join(os.Getenv("HOME"), ".local", "share")
}

// needs skips the script, or fails it in CI, if something is not installed.
//
//	need clang           sets $CLANG to a clang that works with the system's PoCL
//	need program NAME    asks for a command
//	need file PATH       asks for a file or a folder
//	need toolchain NAME  sets $TOOLCHAIN to the folder of that conda-forge package
func needs(ts *testscript.TestScript, args []string) {
	t := ts.Value(testKey{}).(need.T)
	switch {
	case len(args) == 1 && args[0] == "clang":
		path, err := ts.Value(clangKey{}).(func() (string, error))()
		ts.Check(err)
		if path == "" {
			need.Missing(t, "a clang that suits the system's PoCL")
		}
		ts.Setenv("CLANG", path)
	case len(args) == 2 && args[0] == "program":
		need.Program(t, args[1])
	case len(args) == 2 && args[0] == "file":
		need.File(t, args[1], args[1])
	case len(args) == 2 && args[0] == "toolchain":
		ts.Setenv("TOOLCHAIN", need.Toolchain(t, args[1]))
	default:
		ts.Fatalf("usage: need clang | need program NAME | need file PATH | need toolchain NAME")
	}
}

// defaultClang returns the path of the clang that doctor chooses, or "" if it
// has none to try. One that fails the canary is an error, never a reason to skip.
func defaultClang(env []string) (string, error) {
	cmd := exec.Command("clgap", "doctor", "--device", "cpu", "--format", "json")
	cmd.Env = append(os.Environ(), env...)
	out, runErr := cmd.Output()
	var report struct {
		Devices []struct {
			LLVM []struct {
				Toolchain string
				Works     bool
			}
		}
		Clangs []struct{ Version, Path string }
	}
	if err := json.Unmarshal(out, &report); err != nil || len(report.Devices) != 1 {
		return "", errors.Join(fmt.Errorf("clgap doctor found no CPU device:\n%s", out), runErr, err)
	}
	for _, trial := range report.Devices[0].LLVM {
		for _, clang := range report.Clangs {
			if trial.Works && strings.HasPrefix(trial.Toolchain, "clang "+clang.Version) {
				return clang.Path, nil
			}
		}
	}
	if strings.Contains(string(out), "canary") {
		return "", fmt.Errorf("no clang passes the canary:\n%s", out)
	}
	return "", nil
}
