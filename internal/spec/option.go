package spec

// An Option is one dimension of a search.
type Option struct {
	Name string
	// Choices exclude one another. The first is what a build has without a search.
	Choices []Choice
	// Ordered says that the choices after the first are steps of one quantity.
	Ordered bool
	// AlwaysDiffers says that no two choices give the same variant, so none need be built to find that out.
	AlwaysDiffers bool `json:",omitzero"`
	// Likely is the index of the choice that most often helps, or 0.
	Likely int
}

// A Choice is one setting of an Option.
type Choice struct {
	Label string
	// Flags are single arguments. If any holds "{entry}", they are repeated for each kernel function.
	Flags []string
	// Library, unless empty, is one of Libraries.
	Library string
	// Starts names the first trials that have this choice. Those combine choices that gain only together.
	Starts []string `json:",omitempty"`
}
