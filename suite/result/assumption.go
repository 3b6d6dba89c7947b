package result

// An Assumption is something that a specialised variant takes for granted of
// each launch of one __kernel function. Its binary must not be used for any other launch.
type Assumption struct {
	// Kind is one of:
	//   - "no_overlap": no other argument points into the memory of any of Args;
	//   - "aligned": each of Args starts at a multiple of 16 bytes;
	//   - "value": the one of Args has the bytes of Value;
	//   - "local", "global": the launch has that size, which is Sizes;
	//   - "regrouped": Sizes divides the global size, and is passed in place of the program's local size;
	//   - "no_offset": the global offset is zero;
	//   - "small_ids": in each dimension, the offset and the global size add up to less than 2³¹.
	//
	// A program must take an assumption of any other kind as one that does not hold.
	Kind  string `json:"kind"`
	Entry string `json:"entry"`
	// Args are counted from 0, as for clSetKernelArg, and Names are theirs.
	Args  []int    `json:"args,omitempty"`
	Names []string `json:"names,omitempty"`
	Value string   `json:"value,omitempty"` // in hexadecimal, byte by byte
	Sizes []int    `json:"sizes,omitempty"`
	// Text says it in words.
	Text string `json:"text"`
}
