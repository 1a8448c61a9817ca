package main

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/view/formats"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
)

func init() { register(newCheckCommand) }

// An output is a report to be written.
type output struct{ format, file string }

type checkCommand struct {
	opts    session.Options
	format  string
	file    *string
	dot     string
	verbose bool
}

func newCheckCommand() *cobra.Command {
	c := &checkCommand{format: "text"}
	cmd := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Check processes against rules and the built-in checks",
		Long: "Check files and folders (default .) against the built-in checks and the rules of -r. Without -r, a process\n" +
			"gets every bpelcheck.yaml or .yml in its folder, in those above it in the repository, and in the working folder.\n\n" +
			"Exit status: 0 passed; 1 a rule of severity error is violated; 2 wrong usage or unusable input;\n" +
			"3 a limit left such a rule undecided.",
		Example: "  bpelcheck check orders -r rules.yaml\n  bpelcheck check --baseline baseline.json --report sarif=out.sarif",
		RunE: func(cmd *cobra.Command, paths []string) error {
			if c.opts.Compose && c.opts.Shard.Count > 0 {
				return errors.New("--shard cannot split what --compose checks as one system; leave out one of them")
			}
			return c.report(cmd, func() *result.Report { return session.Check(cmd.Context(), paths, c.opts) })
		},
	}
	f := cmd.Flags()
	f.SortFlags = false
	rulesFlags(cmd, &c.opts)
	c.reportFlags(cmd)
	f.BoolVar(&c.opts.Witness, "witness", false, "also show a run that triggers and keeps each rule that holds")
	judgingFlags(cmd, &c.opts)
	shardFlag(cmd, &c.opts)
	return cmd
}

// reportFlags say what is written, and what fails the command.
func (c *checkCommand) reportFlags(cmd *cobra.Command) {
	f := cmd.Flags()
	f.Var(oneOf(&c.format, formats.Names()...), "format", "the format of the report")
	c.file = outputFlag(cmd)
	f.StringArray("report", nil, "also write a report, given as `FORMAT=FILE` (repeatable)")
	f.Var(oneOf(new(string(report.SourceOfRuns)), string(report.SourceOfRuns), string(report.AllSource), string(report.NoSource)),
		"source", "how much source the HTML report holds; runs is the opening tags of the activities on its runs")
	f.StringVar(&c.dot, "dot", "", "write a Graphviz picture of each violation into `DIR`")
	f.BoolVarP(&c.verbose, "verbose", "v", false, "show every finding and every step")
	f.Var(choice("", []string{"error", "warning", "note", string(result.Never)}, func(word string) { c.opts.FailOn = result.Severity(word) }),
		"fail-on", "the lowest severity that fails the check (default error, or what the rules file says)")
	f.BoolVar(&c.opts.FailOnVacuous, "fail-on-vacuous", false, "fail if a rule holds only because no run puts it to the test")
	f.StringVar(&c.opts.WriteBaseline, "write-baseline", "", "record today's findings in `FILE`, and accept them")
}

// judgingFlags are those that check and serve share, apart from the rules.
func judgingFlags(cmd *cobra.Command, opts *session.Options) {
	f := cmd.Flags()
	f.StringVar(&opts.Baseline, "baseline", "", "accept the findings recorded in `FILE`")
	f.BoolVar(&opts.NoBuiltins, "no-builtins", false, "leave out the built-in checks")
	folderFlags(cmd, opts)
	modelFlags(cmd, opts)
	f.Var(number(&opts.Jobs, 0, math.MaxInt), "jobs", "how many searches run at once (default one for each core)")
	engineFlag(cmd, opts)
}

// furtherReports returns those of --report.
func furtherReports(cmd *cobra.Command) (reports []output, err error) {
	texts, _ := cmd.Flags().GetStringArray("report") // most commands have no such flag
	for _, text := range texts {
		format, file, _ := strings.Cut(text, "=")
		if !slices.Contains(formats.Names(), format) || file == "" {
			return nil, fmt.Errorf("--report %s: write it as FORMAT=FILE, with one of %s", text, strings.Join(formats.Names(), ", "))
		}
		reports = append(reports, output{format, file})
	}
	return reports, nil
}

// report writes what judge finds out, in every format that is asked for.
func (c *checkCommand) report(cmd *cobra.Command, judge func() *result.Report) error {
	reports, err := furtherReports(cmd)
	if err != nil {
		return err
	}
	reports = append([]output{{c.format, *c.file}}, reports...)
	c.opts.NoPictures = c.dot == "" && !slices.ContainsFunc(reports, func(o output) bool { return formats.Draws(o.format) })
	bar := newProgress(cmd.ErrOrStderr())
	if isTerminal(cmd.ErrOrStderr()) {
		c.opts.Progress = bar.show
	}
	r := judge()
	bar.clear()
	failures := []error{report.Diagnostics(cmd.ErrOrStderr(), r, report.Options{Verbose: c.verbose})}
	for _, o := range reports {
		failures = append(failures, emit(cmd, o.file, func(w io.Writer, opts report.Options) error { return formats.Named(o.format)(w, r, opts) }))
	}
	if *c.file != "" && *c.file != "-" {
		if len(r.RulesFiles) == 0 {
			fmt.Fprintln(cmd.ErrOrStderr(), report.RulesUsed(r))
		}
		fmt.Fprintln(cmd.ErrOrStderr(), report.Summary(r))
	}
	if c.dot != "" {
		failures = append(failures, report.DOTFiles(c.dot, r))
	}
	if err := errors.Join(failures...); err != nil {
		return err
	}
	return exitStatus(r.ExitStatus())
}
