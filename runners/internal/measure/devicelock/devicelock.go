// Package devicelock makes the clgap processes of one machine take turns at
// a device. It uses flock, so a lock ends with the process that holds it.
package devicelock

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners/internal/device"
)

// Variable names the environment variable that moves the locks' folder.
const Variable = "CLGAP_LOCK_DIR"

const (
	retry = 10 * time.Millisecond
	// reportAfter is how long a process waits before it tells the user.
	reportAfter = time.Second
)

// folder returns the folder of the lock files. It must be the same for every user, so it is not $TMPDIR.
func folder() string {
	if dir := os.Getenv(Variable); dir != "" {
		return dir
	}
	if info, err := os.Stat("/run/lock"); err == nil && info.Mode().Perm() == 0o777 {
		return "/run/lock"
	}
	return "/tmp"
}

// key names the physical device. Two drivers of one card agree on its PCI address,
// but the MIG instances of an NVIDIA card share one address, so those go by UUID.
func key(dev *device.Info) string {
	switch {
	case dev.Kind == spec.CPU:
		return "cpu"
	case dev.UUID != "" && (dev.PCI == "" || dev.Family() == device.NVIDIA):
		return dev.UUID
	case dev.PCI != "":
		return dev.PCI
	}
	return digest.Of(dev.Name, dev.Index)[:16]
}

// Take waits until it holds the device's lock, exclusively if alone is set, and calls waiting
// if that takes long. A process holds a second lock, the queue, while it waits. That blocks
// newcomers, so a stream of shared users cannot starve one that needs the device alone.
func Take(ctx context.Context, dev *device.Info, alone bool, waiting func(path string)) (release func(), err error) {
	stem := filepath.Join(folder(), "clgap-"+key(dev))
	queue, err := open(stem + ".queue")
	if err != nil {
		return nil, err
	}
	defer queue.Close()
	lock, err := open(stem + ".lock")
	if err != nil {
		return nil, err
	}
	try := lock.TryRLock
	if alone {
		try = lock.TryLock
	}
	start, told := time.Now(), false
	for _, step := range []func() (bool, error){queue.TryLock, try} {
		for {
			if got, err := step(); err != nil {
				return nil, err
			} else if got {
				break
			}
			if !told && time.Since(start) > reportAfter {
				told = true
				waiting(lock.Path())
			}
			select {
			case <-ctx.Done():
				return nil, ctx.Err()
			case <-time.After(retry):
			}
		}
	}
	return func() { _ = lock.Close() }, nil
}

// open creates, if need be, a file that every user can lock. In a shared folder Linux
// may refuse O_CREAT on another user's file, so the lock opens it without that flag.
func open(path string) (*flock.Flock, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, err
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o644)
	if err == nil {
		err = errors.Join(f.Chmod(0o644), f.Close()) // whatever the umask
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return flock.New(path, flock.SetFlag(os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK)), nil
}
