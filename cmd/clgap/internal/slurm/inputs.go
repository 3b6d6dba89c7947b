package slurm

import (
	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/runners"
)

// DigestInputs returns a Request's Inputs. It covers what can be read without a
// compiler, which the submitting machine need not have.
func DigestInputs(program string, s *spec.Suite) (string, error) {
	sources, err := runners.DigestSources(s)
	if err != nil {
		return "", err
	}
	sums, paths := []string{sources}, []string{program}
	if s.Path != "" {
		paths = append(paths, s.Path)
	}
	for _, c := range s.Compilers {
		paths = append(paths, c.Files...)
	}
	for _, path := range paths {
		sum, err := digest.File(path)
		if err != nil {
			return "", err
		}
		sums = append(sums, sum)
	}
	for _, k := range s.Kernels {
		for _, b := range firstBuffers(k) {
			sums = append(sums, digest.Bytes(b.Fill.Data), digest.Bytes(b.Expect))
		}
	}
	return digest.Of(sums), nil
}

// firstBuffers returns the buffers of the kernel's first case that can be evaluated. All cases use the same
// data files, so it ignores where, which may rule out the first million.
func firstBuffers(constrained *spec.Kernel) []spec.Buffer {
	k, template := new(*constrained), *constrained.Template
	template.Where, k.Template = nil, &template
	values := make([]any, len(k.Params))
	for n := range limit.Variants {
		for i, p := range k.Params {
			values[i], n = p.Values[n%len(p.Values)], n/len(p.Values)
		}
		if n > 0 {
			break
		}
		for _, kind := range []spec.DeviceKind{spec.GPU, spec.CPU, spec.Emulator} {
			if c, _ := configs.Case(k, kind, values); c != nil { // the tasks report any error
				return c.Buffers
			}
		}
	}
	return nil
}
