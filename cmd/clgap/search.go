package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/clgap/clgap/cmd/clgap/internal/replay"
	"github.com/clgap/clgap/configs"
	"github.com/clgap/clgap/internal/objective"
	"github.com/clgap/clgap/internal/spec"
	"github.com/clgap/clgap/suite"
	"github.com/clgap/clgap/suite/result"
)

func searchCommand() *cobra.Command {
	c := newSuiteCommand(&cobra.Command{
		Use:   "search [SUITE]",
		Short: "Find the flags, library and params that make each kernel fastest",
		Long: "Search a compiler's sweep, or else the catalogue of its options, together with each kernel's params.\n" +
			"The winner is shrunk to the flags that matter, and measured afresh beside stock and the baseline.\n\n" +
			"Exit 0: finished; trials that failed are listed. Exit 1: a final variant failed. Exit 2: could not run.",
		Example: "  clgap search suite.toml --budget 100\n" +
			"  clgap search --kernel sha256d --target gfx942 --objective spills\n" +
			"  clgap search --replay space.csv.gz --budget 50 --format json",
	})
	addDeviceFlags(c.Command, &c.options)
	var so suite.SearchOptions
	var recorded string
	flags := c.Flags()
	flags.IntVar(&so.Budget, "budget", 0, fmt.Sprintf(
		"the most evaluations of a compiler on a kernel (default: %d, or no limit with --time)", spec.DefaultBudget))
	flags.DurationVar(&so.Time, "time", 0, "about how long the whole search may take")
	flags.StringVar(&so.Strategy, "strategy", "model", "model, random or exhaustive")
	flags.StringSliceVar(&c.options.Targets, "target", nil, "search with no device, for this `target`")
	flags.StringVar((*string)(&so.Objective), "objective", "",
		"with --target, the `figure` to improve: "+objective.StaticNames()+" (default: registers)")
	flags.StringSliceVar(&so.Compilers, "compiler", nil,
		"the `names` of the compilers to tune (default: all but the baseline)")
	flags.StringArrayVar(&so.Catalogues, "catalogue", nil, "a `file` that extends the catalogue; may be repeated")
	flags.BoolVar(&so.RelaxedMath, "relaxed-math", false,
		"allow options that loosen numerics, and give the baseline the same floating-point mode")
	flags.BoolVar(&so.Specialize, "specialize", false,
		"also try what may be assumed of the launches, such as buffers that do not overlap, and other work-group sizes")
	flags.BoolVar(&so.Shared, "shared", false, "find one set of flags for all the kernels")
	so.MaxLoss, so.HoldOut = 0.05, 0.25
	flags.Var((*percentFlag)(&so.MaxLoss), "max-loss", "with --shared, how much worse than stock any kernel may get")
	flags.Var((*percentFlag)(&so.HoldOut), "hold-out",
		"with --shared, the part of the kernels that is not searched, and shows whether the gain carries over")
	flags.StringVar(&recorded, "replay", "", "search the recorded space in this CSV `file`, with no device")
	flags.Lookup("dry-run").Usage = "list the variants that the search starts from, and stop"
	c.do = func(ctx context.Context, s *configs.Suite, o suite.Options) (*result.Run, error) {
		return suite.Search(ctx, s, o, so)
	}
	c.RunE = func(cmd *cobra.Command, args []string) error {
		switch {
		case flags.Changed("budget") && so.Budget < 1:
			return errors.New("--budget must be at least 1")
		case flags.Changed("time") && so.Time <= 0:
			return errors.New("--time must be above 0, as in 90s or 10m")
		case !so.Shared && (flags.Changed("max-loss") || flags.Changed("hold-out")):
			return errors.New("--max-loss and --hold-out are for --shared; add that, or leave them out")
		case recorded == "":
			return c.execute(cmd, args)
		case len(args) > 0 || flags.Changed("time"):
			return errors.New("--replay takes no suite and no --time; give it --budget")
		}
		format := string(*c.output.format)
		if err := checkTextOrJSON("a replay", format); err != nil {
			return err
		}
		budget := cmp.Or(so.Budget, spec.DefaultBudget)
		found, err := replay.Run(cmd.Context(), recorded, so.Strategy, budget, c.options.Method.Seed)
		if err != nil {
			return err
		}
		return writeAnswer(cmd.OutOrStdout(), found, format)
	}
	return c.Command
}
