package spec

// A Case is a kernel at one combination of its parameters, with every
// expression evaluated.
type Case struct {
	Kernel  *Kernel
	Params  map[string]any // the swept names
	Vars    map[string]any // vars and params together: int64, float64, bool or string
	Defines []string       // one -DNAME=VALUE for each parameter
	Buffers []Buffer
	Steps   []Step // the launches, in order
	Work    Work
	// Special is nil unless the case is built under assumptions.
	Special *Specialization
}

// Work is what one execution of the timed steps gets done. Zero means not given.
type Work struct{ Bytes, Flops, Ops float64 }

// Access says what a kernel may do to a buffer.
type Access string

// The kinds of access.
const (
	In    Access = "in"
	Out   Access = "out"
	InOut Access = "inout"
	// Scratch starts as junk, and only its bounds are checked.
	Scratch Access = "scratch"
)

// IsInput reports whether such a buffer has initial content.
func (a Access) IsInput() bool { return a == In || a == InOut }

// IsOutput reports whether such a buffer has a right answer.
func (a Access) IsOutput() bool { return a == Out || a == InOut }

// A Buffer describes device memory and what it must hold afterwards.
type Buffer struct {
	Name   string
	Type   Type
	Count  int // elements of Type
	Access Access
	Fill   Fill   // of an input
	Expect []byte // the right answer, laid out as on the device; nil if the suite gives none
	Check  Tolerance
	Image  *Image `json:",omitzero"` // nil for a plain buffer
}

// Size returns the buffer's length in bytes.
func (b *Buffer) Size() int { return b.Count * b.Type.Size }

// A FillKind is a way to make a buffer's initial content.
type FillKind string

// The ways to fill a buffer.
const (
	Random   FillKind = "random"   // seeded, uniform between Min and Max
	Iota     FillKind = "iota"     // component i holds i
	Constant FillKind = "constant" // every component holds Value
	Given    FillKind = "given"    // Data
	Indexed  FillKind = "indexed"  // component i holds the value of Formula
)

// IndexName is what the formula of a fill calls the index of a component.
const IndexName = "i"

// Fill describes a buffer's initial content.
type Fill struct {
	Kind     FillKind
	Min, Max *Number // nil for the default
	Value    Number
	Data     []byte // laid out as on the device
	// Formula is an expression of IndexName and of Vars.
	Formula string         `json:",omitzero"`
	Vars    map[string]any `json:",omitzero"`
}

// Tolerance bounds the error of floating-point components; integers are exact.
type Tolerance struct {
	// Unordered lets the elements come in any order.
	Unordered bool
	// SignedZeros tells -0 from 0.
	SignedZeros bool
	// Default asks for the documented tolerance, and the fields below are unused.
	Default bool
	// A component passes if |got-want| <= Abs + Rel*|want|, or if it is at
	// most ULP representable values away.
	Rel, Abs float64
	ULP      uint64
	// Steps is how far an integer may be off. It is 0 unless the integer stands for a fraction.
	Steps uint64 `json:",omitzero"`
}

// A Step is one kernel launch.
type Step struct {
	Pos    Pos `json:"-"`
	Entry  string
	Global []int // 1 to 3 dimensions
	Local  []int // nil: the driver chooses
	Offset []int // nil: none
	Args   []Arg
	Setup  bool // its time does not count

	// Shared is the bytes of dynamic shared memory.
	Shared int `json:",omitzero"`
	// Variables are buffers and scalars whose content the program's variables of their names have during the launch.
	Variables []Arg `json:",omitzero"`
}

// An ArgKind says how an argument is passed.
type ArgKind string

// The ways to pass an argument.
const (
	BufferArg  ArgKind = "buffer"
	ScalarArg  ArgKind = "scalar"
	LocalArg   ArgKind = "local"
	ImageArg   ArgKind = "image"
	SamplerArg ArgKind = "sampler"
)

// InWords returns the kind with its article.
func (k ArgKind) InWords() string {
	switch k {
	case LocalArg:
		return "local memory"
	case ImageArg:
		return "an image"
	}
	return "a " + string(k)
}

// An Arg is one argument of a launch.
type Arg struct {
	Name   string
	Pos    Pos `json:"-"` // moving a line changes no result
	Kind   ArgKind
	Type   Type
	Buffer int    // BufferArg, ImageArg: index in Case.Buffers
	Value  []byte // ScalarArg: Type.Size bytes
	Count  int    // LocalArg: elements of Type

	// These are left out of digests while they are zero, so that launches keep their names in stored results.
	Null    bool    `json:",omitzero"` // BufferArg: a null pointer is passed, and Buffer is unused
	Offset  int     `json:",omitzero"` // BufferArg: the byte of the buffer that the pointer points to
	Image   string  `json:",omitzero"` // ImageArg: its shape
	Sampler Sampler `json:",omitzero"`
}

// Data is a buffer whose contents have been generated.
type Data struct {
	Name    string
	Type    Type
	Count   int
	Access  Access
	Check   Tolerance
	Initial []byte // nil unless it is an input
	Want    []byte // the right answer; nil if it is not an output, or the answer is not known yet
	Image   *Image // nil for a plain buffer
}

// Size returns the buffer's length in bytes.
func (d *Data) Size() int { return d.Count * d.Type.Size }
