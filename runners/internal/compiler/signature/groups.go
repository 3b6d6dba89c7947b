package signature

import (
	"regexp"
	"strings"
)

var (
	// Synchronizing matches the builtins at which a work-item sees what others have written.
	// A compiler's own builtins are taken to be such.
	Synchronizing = regexp.MustCompile(`barrier|fence|async_|wait_group|atom|\b__(?:builtin_|nv|ockl|sync|asm)|\basm\b`)
	// OfGroups matches those whose result depends on how the work-items are grouped.
	OfGroups = regexp.MustCompile(`get_\w*local|_group|\bgroup_`)
)

// studyGroups finds out whether a kernel, or any function that it calls, deals with other work-items.
func (u *Unit) studyGroups(k *Kernel) {
	k.Synchronizes = len(u.Errors) > 0 // an error hides the rest of its statement
	seen := map[string]bool{k.Name: true}
	for todo := []string{k.Name}; len(todo) > 0; todo = todo[1:] {
		for n := range u.Functions[todo[0]].All() {
			k.Synchronizes = k.Synchronizes || strings.HasSuffix(n.Kind, "AsmStmt") || n.Kind == "AtomicExpr"
			k.UsesGroups = k.UsesGroups || strings.Contains(n.Type.QualType+n.Type.DesugaredQualType, string(Local))
			called := n.ReferencedDecl
			switch {
			case called == nil || called.Kind != "FunctionDecl" || seen[called.Name]:
			case u.Functions[called.Name] != nil:
				seen[called.Name], todo = true, append(todo, called.Name)
			default:
				k.Synchronizes = k.Synchronizes || Synchronizing.MatchString(called.Name)
				k.UsesGroups = k.UsesGroups || OfGroups.MatchString(called.Name)
			}
		}
	}
	k.UsesGroups = k.UsesGroups || k.Synchronizes
}
