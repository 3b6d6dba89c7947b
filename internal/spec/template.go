package spec

import "slices"

// A Template is the part of a kernel's table that holds expressions. configs.Case
// evaluates it for one kind of device and one value of each param.
type Template struct {
	Names []string // the params and then the vars, in file order
	Vars  map[string]*Expression
	// Sizes holds all the vars once more for each kind of device that overrides any.
	Sizes     map[DeviceKind]map[string]*Expression
	Where     []*Expression
	Args      []*ArgTemplate
	Variables []*ArgTemplate `json:",omitzero"`
	Steps     []*StepTemplate
	// Bytes, Flops and Ops become the case's Work. Each may be nil.
	Bytes, Flops, Ops *Expression
}

// An Expression is a literal value or a formula.
type Expression struct {
	Place   string   // the file, line and key with which an error in it begins
	Text    string   // as the file has it in quotes, if it does
	Uses    []string // the names in the formula
	Literal any      // an int64, float64, bool or Number; nil for a formula
}

// An ArgTemplate is an argument whose expressions are not evaluated yet.
type ArgTemplate struct {
	Arg
	Length *Expression     // the count of a local or a buffer; nil if a buffer's data fixes it
	Values []*Expression   // of a scalar: one for each component
	Start  *Expression     // of an alias: its Offset, or nil
	Data   *BufferTemplate // nil unless the argument has memory of its own
}

// A BufferTemplate is a buffer whose expressions are not evaluated yet. Its Count is zero unless data fixes it.
type BufferTemplate struct {
	Buffer
	CountKey           string // the key whose data fixed Count
	Constant, Min, Max *Expression
	Sides              []*Expression // the size of an image
}

// A StepTemplate is a launch, or a group of steps, whose expressions are not evaluated yet.
type StepTemplate struct {
	Repeat *Expression // nil means once
	Index  string      // the name that counts the repeats, if any
	Setup  bool

	Group []*StepTemplate // a step that has these launches nothing itself

	Pos                   Pos
	Entry                 string
	Global, Local, Offset []*Expression
	Args                  []*ArgTemplate
	// InBlocks says that Global counts work-groups.
	InBlocks bool        `json:",omitzero"`
	Shared   *Expression `json:",omitzero"` // nil means none
}

// NeedsModules reports whether the kernel has what only the runtimes of CUDA and HIP can give it.
func (t *Template) NeedsModules() bool {
	return t != nil && (len(t.Variables) > 0 || slices.ContainsFunc(t.Steps, (*StepTemplate).hasShared))
}

func (s *StepTemplate) hasShared() bool {
	return s.Shared != nil || slices.ContainsFunc(s.Group, (*StepTemplate).hasShared)
}
