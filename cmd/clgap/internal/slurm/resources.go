package slurm

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"
)

// Resources are what each task asks of Slurm. Zero values leave the site's defaults.
type Resources struct {
	Partition, Constraint string
	GPUs                  string // [TYPE:]COUNT
	Exclusive             bool
	CPUs                  int
	TimeLimit             time.Duration
	Extra                 []string // further options of sbatch
}

// reserved are the options of sbatch that clgap sets, or under which it would lose sight of its jobs.
var reserved = []string{"array", "chdir", "clusters", "error", "job-name", "output", "quiet",
	"requeue", "test-only", "wait", "wrap"}

// options returns the options for sbatch.
func (r Resources) options() ([]string, error) {
	if r.TimeLimit < 0 {
		return nil, errors.New("--time-limit cannot be negative")
	}
	var options []string
	add := func(wanted bool, format string, values ...any) {
		if wanted {
			options = append(options, fmt.Sprintf(format, values...))
		}
	}
	add(r.Partition != "", "--partition=%s", r.Partition)
	add(r.Constraint != "", "--constraint=%s", r.Constraint)
	add(r.GPUs != "", "--gpus=%s", r.GPUs)
	add(r.Exclusive, "--exclusive")
	add(r.CPUs > 0, "--cpus-per-task=%d", r.CPUs)
	add(r.TimeLimit > 0, "--time=%.0f", math.Ceil(r.TimeLimit.Minutes()))
	for _, option := range r.Extra {
		name, _, _ := strings.Cut(option, "=")
		name, long := strings.CutPrefix(name, "--")
		if !long || name == "" || strings.Contains(name, " ") {
			return nil, fmt.Errorf("--sbatch %q: give one long option with its value, as in --sbatch=--mem=8G", option)
		}
		for _, own := range reserved {
			if strings.HasPrefix(own, name) { // sbatch takes abbreviations
				return nil, fmt.Errorf("--sbatch %q: clgap could not follow its jobs with sbatch's --%s; leave it out",
					option, own)
			}
		}
	}
	// The environment chooses drivers and devices, and a site's SBATCH_EXPORT=NONE would withhold it.
	return append([]string{"--nodes=1", "--export=ALL"}, append(options, r.Extra...)...), nil
}
