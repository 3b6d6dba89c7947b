package signature

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/clgap/clgap/internal/digest"
	"github.com/clgap/clgap/internal/limit"
	"github.com/clgap/clgap/internal/pin"
	"github.com/clgap/clgap/runners/internal/cache"
	"github.com/clgap/clgap/runners/internal/compiler/build"
	"github.com/clgap/clgap/runners/internal/compiler/llvm"
	"github.com/clgap/clgap/runners/internal/host"
	"github.com/clgap/clgap/runners/internal/proc"
)

// format is part of the cache key. Change it whenever the same source would give another Program.
const format = "signature 6"

// A Reader parses sources with one clang. It is safe for concurrent use.
type Reader struct {
	Supervisor *proc.Supervisor
	Cache      cache.Cache
	Clang      *llvm.Clang
	// FrontEnd selects the target whose macros the source will see. Without it, that is a generic 64-bit device.
	FrontEnd []string

	mostTree limit.Bytes // unless 0, replaces the constant
}

// Read returns what the request's source declares, from the cache if it can.
// A source that clang cannot parse is no error: see Program.Broken.
func (r *Reader) Read(ctx context.Context, q build.Request) (*Program, error) {
	if q.Source.IsLinked() {
		return r.readUnits(ctx, q)
	}
	key := digest.Of(format, r.Clang.Version, host.Stamps(r.Clang.Path), q.Source.Digest, r.command(q))
	p := new(Program)
	if r.Cache.Get(key, p) {
		return p, nil
	}
	u, err := r.Parse(ctx, q)
	if err != nil {
		return nil, err
	}
	if *p = u.Program; !p.Broken || p.TooLarge { // any other failure may be caused by the machine
		r.Cache.Put(key, p)
	}
	return p, nil
}

// readUnits joins what the units of a linked program declare.
func (r *Reader) readUnits(ctx context.Context, q build.Request) (*Program, error) {
	all := &Program{Structs: map[string]Element{}}
	for _, q.Source = range q.Source.Units() {
		p, err := r.Read(ctx, q)
		if err != nil || p.Broken {
			return p, err
		}
		all.Kernels, all.Errors = append(all.Kernels, p.Kernels...), append(all.Errors, p.Errors...)
		maps.Copy(all.Structs, p.Structs)
		all.HasState = all.HasState || p.HasState
	}
	return all, nil
}

// Parse runs clang's front end for the syntax tree, and again for the layouts and sizes that the tree lacks.
func (r *Reader) Parse(ctx context.Context, q build.Request) (u *Unit, err error) {
	err = q.InFolder(r.Supervisor, func(dir string) error {
		out, log, err := r.run(ctx, q, dir, "")
		if err != nil {
			return err
		}
		root := new(Node)
		unreadable := json.Unmarshal(out, root) != nil
		if unreadable {
			root = new(Node)
		}
		u = newUnit(root)
		u.Errors = errorLine.FindAllString(log, -1)
		u.Broken = u.Broken || unreadable || fatalError.MatchString(log)
		if u.Broken && len(u.Errors) == 0 {
			u.Errors = []string{r.Clang.String() + " gave no syntax tree"}
		}
		if !u.Broken {
			err = r.layOut(ctx, q, dir, u)
		}
		if u.listKernels(root); err != nil || u.Broken {
			return err
		}
		return r.printGroupSizes(ctx, q, dir, u)
	})
	if errors.Is(err, errTooLarge) {
		return &Unit{Program: Program{Errors: []string{err.Error()}, Broken: true, TooLarge: true}}, nil
	}
	return u, err
}

var printedGroupSize = regexp.MustCompile(`(?m)ReqdWorkGroupSizeAttr .* (\d+) (\d+) (\d+)$`)

// printGroupSizes reads reqd_work_group_size from the text dump, for clangs whose JSON lacks its numbers.
func (r *Reader) printGroupSizes(ctx context.Context, q build.Request, dir string, u *Unit) error {
	for i := range u.Kernels {
		k := &u.Kernels[i]
		if k.GroupSize != nil || len(u.Functions[k.Name].Children("ReqdWorkGroupSizeAttr")) == 0 {
			continue
		}
		out, _, err := r.run(ctx, q, dir, "", "-Xclang", "-ast-dump=default", "-Xclang", "-ast-dump-filter="+k.Name)
		if err != nil {
			return err
		}
		for declaration := range strings.SplitSeq("\n"+string(out), "\nDumping ") {
			m := printedGroupSize.FindStringSubmatch(declaration)
			if m != nil && strings.HasPrefix(declaration, k.Name+":") {
				k.GroupSize = make([]int, 3)
				for dim := range k.GroupSize {
					k.GroupSize[dim], _ = strconv.Atoi(m[dim+1]) // it matched \d+
				}
			}
		}
	}
	return nil
}

var (
	errorLine = regexp.MustCompile(`(?m)^(\S.*: )?(fatal )?error: .*$`)
	// fatalError matches a missing header, and the quoted line of an #error.
	fatalError = regexp.MustCompile(`(?m)fatal error: |^[\s\d|]*#\s*error\b`)
)

func (r *Reader) layOut(ctx context.Context, q build.Request, dir string, u *Unit) error {
	text, expressions := u.questions()
	if len(expressions) == 0 {
		return nil
	}
	out, _, err := r.run(ctx, q, dir, text, "-Xclang", "-ast-dump-filter="+answerPrefix)
	if err != nil {
		return err
	}
	byName := map[string]int{}
	for decoder := json.NewDecoder(bytes.NewReader(out)); ; {
		var n Node
		if decoder.Decode(&n) != nil {
			break
		}
		if len(n.Inner) > 0 && !n.IsInvalid {
			if value, ok := u.Constant(n.Inner[0]); ok {
				byName[n.Name] = int(value)
			}
		}
	}
	answers := map[string]int{}
	for i, expression := range expressions {
		value, ok := byName[fmt.Sprint(answerPrefix, i)]
		if answers[expression] = value; !ok {
			u.Broken, u.Errors = true, append(u.Errors, fmt.Sprintf("%s cannot evaluate %s", r.Clang, expression))
		}
	}
	u.layOut(func(expression string) int { return answers[expression] })
	return nil
}

// run dumps the tree of the sources followed by text.
func (r *Reader) run(
	ctx context.Context, q build.Request, dir, text string, more ...string,
) (tree []byte, log string, err error) {
	const last = "clgap-questions.cl"
	if err := os.WriteFile(filepath.Join(dir, last), []byte(text), 0o666); err != nil {
		return nil, "", err
	}
	out := dump{most: cmp.Or(r.mostTree, mostTree)}
	cmd := exec.Command(r.Clang.Path, slices.Concat(r.command(q), more, []string{last})...)
	cmd.Dir, cmd.Stdout = dir, &out
	cmd.Env = append(pin.Environment(), "TMPDIR="+dir, "LLVM_DISABLE_SYMBOLIZATION=1")
	outcome, err := r.Supervisor.Run(ctx, cmd, q.Timeout)
	if err != nil {
		return nil, "", fmt.Errorf("cannot run %s: %w", r.Clang.Path, err)
	}
	if out.tooLarge {
		return nil, "", errTooLarge
	}
	return out.bytes(), outcome.Output, nil
}

var (
	// meaningful matches the options that can change a declaration. The others may be a vendor's own.
	meaningful = regexp.MustCompile(`^-([DUI].|(cl-|-)?std=|cl-fast-relaxed-math$|fpack-struct|fshort-enums$)`)
	// rewritten matches the options that a snapshot turns into meaningful ones, or into sources.
	rewritten = regexp.MustCompile(`^-([DUI]$|include$|isystem|iquote|idirafter)`)
)

// Matters reports whether an option, as a suite has it, can change a declaration.
func Matters(option string) bool {
	return meaningful.MatchString(option) || rewritten.MatchString(option)
}

// Meaningful returns those of a snapshot's options that a Reader passes to clang.
func Meaningful(options []string) []string {
	return slices.DeleteFunc(slices.Clone(options), func(o string) bool { return !meaningful.MatchString(o) })
}

func (r *Reader) command(q build.Request) []string {
	command := slices.Concat(q.Language().ClangArgs, []string{
		"-fsyntax-only", "-w", "-ferror-limit=0", "-fno-spell-checking", "-fasm", "-Xclang", "-ast-dump=json",
	}, r.FrontEnd)
	if r.FrontEnd == nil {
		command = append(command, "-target", "spir64")
	}
	command = append(command, Meaningful(q.Options())...)
	for _, source := range q.Source.Sources {
		command = append(command, "-include", source)
	}
	return command
}
