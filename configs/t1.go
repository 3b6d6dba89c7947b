package configs

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/clgap/clgap/configs/internal/suitefile"
	"github.com/clgap/clgap/configs/internal/t1"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/text"
	"github.com/clgap/clgap/internal/wording"
)

// IsT1 reports whether a path names a tuning problem in the format T1, which is JSON.
func IsT1(path string) bool { return strings.EqualFold(filepath.Ext(path), ".json") }

// FromT1 returns the suite for such a problem, as it would be saved in the folder dir.
func FromT1(path, dir string) (string, error) {
	content, err := limit.ReadFile(path, limit.SuiteFile)
	if err != nil {
		return "", fmt.Errorf("cannot read the T1 file: %w; %s", err, limit.Remedy(err, "check the path"))
	}
	from, fromErr := filepath.Abs(filepath.Dir(path))
	to, toErr := filepath.Abs(dir)
	content, err = text.Decode(content)
	var suite string
	if err = errors.Join(fromErr, toErr, err); err == nil {
		suite, err = t1.Convert(content, from, to)
	}
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, err)
	}
	return suite, nil
}

// loadT1 is Load for a T1 file. Its errors count the lines of the suite that it stands for.
func loadT1(path string) (*Suite, error) {
	converted, err := FromT1(path, filepath.Dir(path))
	if err != nil {
		return nil, err
	}
	dir, _ := filepath.Abs(filepath.Dir(path)) // FromT1 has found it
	suite, err := suitefile.Read(path+" as a suite", dir, []byte(converted))
	if err != nil {
		return nil, fmt.Errorf("%w\n  `clgap init %s` writes that suite, for you to edit", err, wording.Shell(path))
	}
	suite.Path = path
	return &Suite{Spec: suite}, nil
}
