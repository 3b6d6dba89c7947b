package spec

// Sealed carries a Suite through the public API: a type that embeds it under an
// unexported name shows programs neither a field nor a method.
type Sealed struct{ suite *Suite }

func (s *Sealed) content() **Suite { return &s.suite }

// A carrier is a pointer to a type that embeds Sealed.
type carrier interface{ content() **Suite }

// Seal puts s into an empty carrier, and returns that.
func Seal[C carrier](into C, s *Suite) C {
	*into.content() = s
	return into
}

// Unseal undoes Seal.
func Unseal(c carrier) *Suite { return *c.content() }
