package limit

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"
)

const permissionRemedy = "give your user access to the file and to the folders above it (`namei -l FILE` shows " +
	"their modes), or use a copy of your own"

// Remedy returns what to do about an error from a file: usual, unless permission was denied.
func Remedy(err error, usual string) string {
	if errors.Is(err, fs.ErrPermission) {
		return permissionRemedy
	}
	return usual
}

// WithRemedy adds a remedy to an error that ends in a bare "permission denied", and returns any other as it is.
func WithRemedy(err error) error {
	if err == nil || !strings.HasSuffix(err.Error(), syscall.EACCES.Error()) {
		return err
	}
	return fmt.Errorf("%w; %s", err, permissionRemedy)
}
