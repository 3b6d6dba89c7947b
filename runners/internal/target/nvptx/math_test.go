package nvptx

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/internal/testsupport/need"
	"github.com/clgap/clgap/runners/internal/device"
	"github.com/clgap/clgap/runners/internal/proc"
	"github.com/clgap/clgap/runners/internal/runtime/opencl"
	"github.com/clgap/clgap/runners/internal/worker"
)

// sinpi reduces its argument exactly, so it is good to about an ulp.
func sinpi(x float64) float64 {
	r := math.Remainder(x, 2)
	if math.Abs(r) > 0.5 {
		r = math.Copysign(1, r) - r
	}
	if math.Abs(r) > 0.25 {
		return math.Copysign(math.Cos(math.Pi*(0.5-math.Abs(r))), r)
	}
	return math.Sin(math.Pi * r)
}

// logarithm is math.Log made right for subnormal numbers on every processor.
func logarithm(x float64) float64 {
	if x > 0 && x < 0x1p-1022 {
		return math.Log(x*0x1p100) - 100*math.Ln2
	}
	return math.Log(x)
}

// The stand-ins for libdevice are plain arithmetic, so the CPU device can show their accuracy.
func TestStandInsForLibdeviceKeepOpenCLLimits(t *testing.T) {
	call := cpuWorker(t)
	for _, c := range []struct {
		name  string
		real  spec.Scalar
		exact func(float64) float64
		ulp   uint64
	}{
		{"__nv_logf", spec.Float, logarithm, 3}, {"__nv_log", spec.Double, logarithm, 3},
		{"__nv_sinpif", spec.Float, sinpi, 4}, {"__nv_sinpi", spec.Double, sinpi, 4},
		{"__nv_rsqrt", spec.Double, func(x float64) float64 { return 1 / math.Sqrt(x) }, 2},
	} {
		const count = 1 << 16
		s, rng := c.real, rand.New(rand.NewPCG(1, 2))
		special := []float64{0, 1, -1, 0.5, -2.5, 1e-40, 5e-324, 1<<23 + 1, 1 << 60,
			math.Inf(1), math.Inf(-1), math.NaN()}
		in, want := make([]byte, count*s.Size()), make([]byte, count*s.Size())
		for i := range count {
			bits := []uint64{
				rng.Uint64(), s.FloatBits(8*rng.Float64() - 4), s.FloatBits(1 + rng.NormFloat64()/100),
			}[i%3]
			if i < len(special) {
				bits = s.FloatBits(special[i])
			}
			s.Store(in[i*s.Size():], bits)
			s.Store(want[i*s.Size():], s.FloatBits(c.exact(s.Float(bits))))
		}
		element, _ := spec.ParseType(string(s))
		built := call(worker.Compile{Dir: t.TempDir(), Options: []string{"-DT=" + string(s), "-DF=" + c.name},
			Sources: []string{mathSource +
				"kernel void k(global T *y, global T *x) { y[get_global_id(0)] = F(x[get_global_id(0)]); }"}})
		call(worker.SetData{Data: []spec.Data{
			{Name: c.name, Type: element, Count: count, Access: spec.Out, Want: want,
				Check: spec.Tolerance{ULP: c.ulp - 1}}, // the reference is rounded too
			{Name: "x", Type: element, Count: count, Access: spec.In, Initial: in},
		}})
		call(worker.Load{Binary: device.Binary{Bytes: built.Binary},
			Steps: []spec.Step{{Entry: "k", Global: []int{count},
				Args: []spec.Arg{{Kind: spec.BufferArg}, {Kind: spec.BufferArg, Buffer: 1}}}}})
		t.Logf("%s: at most %d ulp", c.name, call(worker.Check{Limit: worker.Starting.Limit}).Check.MaxULPError)
	}
}

// cpuWorker returns a function that sends a request to a worker on PoCL, and fails the test on any fault.
func cpuWorker(t *testing.T) func(worker.Request) worker.Reply {
	need.CPUDevice(t)
	supervisor, err := proc.NewSupervisor()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = supervisor.Close() })
	w, err := worker.Start(supervisor)
	if err != nil {
		t.Fatal(err)
	}
	call := func(q worker.Request) worker.Reply {
		t.Helper()
		reply, err := w.Call(t.Context(), worker.Starting, q)
		if err != nil {
			t.Fatalf("%v\n%s", err, reply.Log)
		}
		return reply
	}
	pocl := device.Driver{Runtime: opencl.Name, Library: "libpocl.so.2"}
	call(worker.Open{Device: call(worker.List{Driver: pocl}).Devices[0]})
	return call
}

func init() { worker.Serve() }
