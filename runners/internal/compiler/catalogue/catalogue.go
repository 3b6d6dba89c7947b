// Package catalogue holds the options that a search may vary: one shipped file
// for each target, and users' files in the same format.
package catalogue

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/spec"
)

// A File is a catalogue that clgap ships.
type File struct {
	Name string
	Text []byte
}

// A Subject is the compiler that options are wanted for.
type Subject struct {
	Language *spec.Language // nil means OpenCL C
	Vendor   bool           // the vendor's compiler or comgr, not clang
	Target   string         // such as "sm_90" or "gfx90a:xnack-"; empty if LLVM has none for the device
	Shipped  File           // the target's catalogue
	LLVM     int            // the compiler's major version, or 0 if it is not known
	// Library is the builtin library in use, and LibraryFixed says that the suite chose it.
	Library      string
	LibraryFixed bool
	Flags        []string // the flags that every build has
	Relaxed      bool     // options that relax floating-point rules are allowed
}

// An Entry is an option with its description and conditions from the catalogue file.
type Entry struct {
	spec.Option
	Description string
	Relaxed     bool

	pos              spec.Pos
	byUser           bool
	vendor           bool
	off              bool
	minLLVM, maxLLVM int
	targets, unless  []string
	languages        []string
	attributes       []string // one for each of Choices, if the option is a kernel attribute
}

// Load returns the options for s: the shipped ones, as changed by each of files in
// turn. No two of them set the same flag. Prober checks that the compiler accepts them.
func Load(s Subject, files []string) (entries []Entry, warnings []string, err error) {
	if s.Target != "" {
		if entries, err = parse(s.Shipped.Name, s.Shipped.Text, false); err != nil {
			return nil, nil, err
		}
	}
	entries = slices.DeleteFunc(entries, func(e Entry) bool { return !e.isFor(s) })
	for _, file := range files {
		content, err := limit.ReadFile(file, limit.SourceFile)
		if err != nil {
			return nil, nil, fmt.Errorf("cannot read the catalogue: %w", err)
		}
		added, err := parse(file, content, true)
		if err != nil {
			return nil, nil, err
		}
		for _, e := range added {
			if !e.isFor(s) {
				continue
			}
			switch i := slices.IndexFunc(entries, func(old Entry) bool { return old.Name == e.Name }); {
			case i >= 0:
				entries[i] = e
			case e.off:
				warnings = append(warnings,
					e.say("this compiler has no such option to switch off; `clgap catalogue` lists the names"))
			default:
				entries = append(entries, e)
			}
		}
	}
	entries, unfit := keepApplicable(entries, s)
	entries, displaced, err := resolveOverlaps(entries)
	spellAttributes(entries)
	return entries, slices.Concat(warnings, unfit, displaced), err
}

func (e *Entry) say(format string, args ...any) string {
	return fmt.Sprintf("%s: option %q: %s", e.pos, e.Name, fmt.Sprintf(format, args...))
}

func (e *Entry) isFor(s Subject) bool {
	processor, _, _ := strings.Cut(s.Target, ":")
	matches := func(pattern string) bool {
		ok, _ := path.Match(pattern, processor) // parse checked the pattern
		return ok
	}
	return e.vendor == s.Vendor && e.suits(cmp.Or(s.Language, spec.OpenCLC)) &&
		s.LLVM >= e.minLLVM && (e.maxLLVM == 0 || s.LLVM > 0 && s.LLVM <= e.maxLLVM) &&
		(len(e.targets) == 0 || slices.ContainsFunc(e.targets, matches))
}

// ofOpenCL matches the flags that only OpenCL C has: those for its drivers' compilers, and those that name a kernel.
var ofOpenCL = regexp.MustCompile(`-cl-nv-|-W[fb],|\{entry\}`)

func (e *Entry) suits(l *spec.Language) bool {
	if e.languages != nil {
		return slices.Contains(e.languages, l.Key)
	}
	return l == spec.OpenCLC || e.attributes == nil && !slices.ContainsFunc(e.Choices, func(c spec.Choice) bool {
		return c.Library != "" || ofOpenCL.MatchString(strings.Join(c.Flags, " "))
	})
}

// keepApplicable leaves out the options that the suite already sets or forbids. It warns of those from a user's file.
func keepApplicable(entries []Entry, s Subject) (fit []Entry, warnings []string) {
	// -O3 is every LLVM compiler's default, not a decision.
	fixed := settings(slices.DeleteFunc(slices.Clone(s.Flags), func(flag string) bool { return flag == "-O3" }))
	if s.LibraryFixed {
		fixed = append(fixed, librarySetting)
	}
	for _, e := range entries {
		e.keep(func(i int) bool { return e.Choices[i].Library == "" || e.Choices[i].Library != s.Library })
		reason := ""
		switch {
		case e.off || len(e.Choices) < 2:
			continue
		case e.Relaxed && !s.Relaxed:
			reason = "it loosens numerics; give --relaxed-math to search it"
		case common(e.unless, s.Flags) != "":
			continue
		case common(e.settings(), fixed) != "":
			reason = "the suite already sets " + common(e.settings(), fixed)
		case e.attributes != nil && slices.Contains(fixed, kernelSetting):
			reason = "the suite already defines the macro kernel or __kernel"
		default:
			fit = append(fit, e)
		}
		if reason != "" && e.byUser {
			warnings = append(warnings, e.say("left out, since %s", reason))
		}
	}
	return fit, warnings
}

// resolveOverlaps drops a shipped option if a user's option sets the same flag. Two of a user's are an error.
func resolveOverlaps(entries []Entry) (kept []Entry, warnings []string, err error) {
	for _, e := range entries {
		rival := slices.IndexFunc(entries, func(other Entry) bool {
			return other.byUser && other.Name != e.Name && common(e.settings(), other.settings()) != ""
		})
		if rival < 0 {
			kept = append(kept, e)
			continue
		}
		winner := &entries[rival]
		flag := common(e.settings(), winner.settings())
		if e.byUser {
			return nil, nil, errors.New(
				winner.say("%q (%s) sets %s too; make the two into choices of one option", e.Name, e.pos, flag))
		}
		warnings = append(warnings, winner.say(
			"it takes the place of the shipped %q, which sets %s too; give it that name to say so", e.Name, flag))
	}
	return kept, warnings, nil
}

// keep drops the choices whose index is not wanted. The first choice, the default, always stays.
func (e *Entry) keep(wanted func(i int) bool) {
	kept := *e
	kept.Choices, kept.attributes, kept.Likely = nil, nil, 0
	for i, choice := range e.Choices {
		if i > 0 && !wanted(i) {
			continue
		}
		if i == e.Likely {
			kept.Likely = len(kept.Choices)
		}
		if kept.Choices = append(kept.Choices, choice); e.attributes != nil {
			kept.attributes = append(kept.attributes, e.attributes[i])
		}
	}
	*e = kept
}
