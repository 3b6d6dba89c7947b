package spec

// An Operation is a kind of instruction, whatever the target calls it. One instruction can be of several kinds.
type Operation int

// The operations that `clgap explain` counts.
const (
	PreciseDivide Operation = iota
	RoughDivide
	DivideFixup // follows a reciprocal that is no divide of its own
	PreciseRoot
	RoughRoot
	AnyRoot
	Call
	Branch
	Select
	Rotate
	Barrier
	SingleMath
	DoubleMath
	IntegerMath
	GlobalLoad
	ConstantLoad
	LocalLoad
	HardwareMath // exp, log, sin and cos
	IntegerDivide
	GenericAccess // a load or a store through a generic pointer
	WideInteger   // on 64 bits
)
