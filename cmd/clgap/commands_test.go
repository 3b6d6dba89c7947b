package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

// positive adapts a script command that cannot be negated.
func positive(command func(*testscript.TestScript, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		command(ts, args)
	}
}

// exits is exec with an exact exit code; -1 stands for death by a signal.
//
//	exits CODE PROGRAM [ARG...]
func exits(ts *testscript.TestScript, args []string) {
	if len(args) < 2 {
		ts.Fatalf("usage: exits CODE PROGRAM [ARG...]")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d, want %s", code, args[0])
	}
}

// begins asserts that a file starts with all the bytes of another, which is not empty.
//
//	begins FILE PREFIX
func begins(ts *testscript.TestScript, args []string) {
	if len(args) != 2 {
		ts.Fatalf("usage: begins FILE PREFIX")
	}
	if whole, prefix := ts.ReadFile(args[0]), ts.ReadFile(args[1]); prefix == "" || !strings.HasPrefix(whole, prefix) {
		ts.Fatalf("%s:\n%s\ndoes not begin with %s:\n%s", args[0], whole, args[1], prefix)
	}
}

// await waits until a file exists.
//
//	await FILE
func await(ts *testscript.TestScript, args []string) {
	if len(args) != 1 {
		ts.Fatalf("usage: await FILE")
	}
	eventually(ts, func() error {
		_, err := os.Stat(ts.MkAbs(args[0]))
		return err
	})
}

// clean waits until no process is left in $WORK and nothing in $TMPDIR.
//
//	clean
func clean(ts *testscript.TestScript, _ []string) {
	work, err := filepath.EvalSymlinks(ts.Getenv("WORK"))
	ts.Check(err)
	eventually(ts, func() error {
		var left []string
		processes, _ := filepath.Glob("/proc/[0-9]*") // the pattern is sound
		for _, process := range processes {
			if dir, _ := os.Readlink(process + "/cwd"); strings.HasPrefix(dir+"/", work+"/") {
				name, _ := os.ReadFile(process + "/comm")
				left = append(left, process+" "+strings.TrimSpace(string(name)))
			}
		}
		files, err := os.ReadDir(ts.Getenv("TMPDIR"))
		for _, file := range files {
			left = append(left, "$TMPDIR/"+file.Name())
		}
		if len(left) > 0 {
			return errors.New("left behind: " + strings.Join(left, ", "))
		}
		return err
	})
}

// eventually polls until condition returns nil. The deadline is there only to report a hang.
func eventually(ts *testscript.TestScript, condition func() error) {
	const patience = time.Minute
	for start := time.Now(); time.Since(start) < patience; time.Sleep(20 * time.Millisecond) {
		if condition() == nil {
			return
		}
	}
	ts.Check(condition())
}
