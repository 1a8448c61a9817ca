package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
)

func init() { register(newGraphCommand) }

type graphCommand struct {
	opts          session.Options
	stage, format string
	file          *string
}

func newGraphCommand() *cobra.Command {
	g := &graphCommand{stage: "lts", format: "dot"}
	cmd := &cobra.Command{
		Use:   "graph [FILE] --stage STAGE",
		Short: "Draw one stage of the method, or a violating run",
		Long: "Draw one stage:\n" +
			"  lts      the states and steps of the process\n" +
			"  tdfa     the process as a total deterministic automaton\n" +
			"  rule     the automaton of a rule; FILE may be left out\n" +
			"  product  the process combined with the opposite of the rule\n" +
			"  trace    a run that breaks a rule or built-in check, drawn on the process",
		Example: "  bpelcheck graph order.bpel --stage trace -r rules.yaml --rule paid-before-work --format svg -o run.svg",
		RunE:    g.run,
	}
	cmd.Flags().Var(oneOf(&g.stage, "lts", "tdfa", "rule", "product", "trace"), "stage", "what to draw")
	cmd.Flags().Var(oneOf(&g.format, "dot", "svg"), "format", "svg needs Graphviz to be installed")
	g.file = outputFlag(cmd)
	rulesFlags(cmd, &g.opts)
	folderFlags(cmd, &g.opts)
	modelFlags(cmd, &g.opts)
	return cmd
}

func (g *graphCommand) run(cmd *cobra.Command, paths []string) error {
	draw := g.automata
	switch {
	case len(paths) == 0 && g.stage == "rule":
		draw = g.ruleAlone
	case len(paths) == 0:
		return fmt.Errorf("the stage %s needs a process file", g.stage)
	case g.stage == "trace":
		draw = g.trace
	}
	var dot bytes.Buffer
	if err := draw(cmd, paths, &dot); err != nil {
		return err
	}
	if g.format == "dot" {
		return emitBytes(cmd, *g.file, dot.Bytes())
	}
	svg, err := renderSVG(cmd.Context(), &dot)
	if err != nil {
		return err
	}
	return emitBytes(cmd, *g.file, svg)
}

func (g *graphCommand) automata(cmd *cobra.Command, paths []string, w io.Writer) error {
	needsRule := g.stage == "rule" || g.stage == "product"
	g.opts.NoDefaultRules = !needsRule && len(g.opts.Only) == 0
	s, err := loadOne(cmd, paths, g.opts)
	if err != nil {
		return err
	}
	var rule *engine.Rule
	model, config := s.Model, s.Config
	if needsRule || len(s.Rules) == 1 && s.Rules[0].Pattern != nil {
		var rules []*rules.Rule
		for _, b := range s.Rules {
			rules = append(rules, b.Rule)
		}
		if err := onePatternRule(rules); err != nil {
			return err
		}
		switch all := s.Rules[0].Instances(); {
		case len(all) == 1 && !all[0].Rule.HasDeadline():
			model, rule, config = all[0].Model, all[0].Pattern, all[0].Config
		case !needsRule:
		case len(all) == 1:
			return errors.New("these automata have no clock, so they cannot show Within; --stage trace draws its run")
		default:
			return fmt.Errorf("for-each has %d bindings in this process, each with an automaton of its own; write the rule for one of them", len(all))
		}
	}
	ctx, cancel := searchContext(cmd, g.opts)
	defer cancel()
	stages, err := engine.Stages(ctx, model, rule, config)
	if err != nil {
		return err
	}
	return stages.WriteDOT(w, g.stage)
}

func (g *graphCommand) ruleAlone(cmd *cobra.Command, _ []string, w io.Writer) error {
	rules, r := session.LoadRules(g.opts)
	if err := complain(cmd, r); err != nil {
		return err
	}
	if err := onePatternRule(rules); err != nil {
		return err
	}
	a, err := rules[0].Sample().Automaton()
	if err != nil {
		return err
	}
	return a.WriteDOT(w, rules[0].Name)
}

func onePatternRule(rules []*rules.Rule) error {
	switch {
	case len(rules) == 0:
		return errors.New("this stage needs a rule that applies; name a rules file with -r")
	case len(rules) > 1:
		var names []string
		for _, r := range rules[:min(len(rules), 10)] {
			names = append(names, fmt.Sprintf("%q", r.Name))
		}
		return fmt.Errorf("there are %d rules; choose one with --rule, such as %s", len(rules), strings.Join(names, ", "))
	case rules[0].Formula != nil:
		return errors.New("a CTL formula has no automaton; --stage trace draws its run")
	}
	return nil
}

// trace draws the first violation or, if there is none, a run that keeps the first rule.
func (g *graphCommand) trace(cmd *cobra.Command, paths []string, w io.Writer) error {
	wanted := slices.Clone(g.opts.Only)
	g.opts.Only = slices.DeleteFunc(g.opts.Only, func(name string) bool { return strings.HasPrefix(name, "builtin/") })
	g.opts.NoBuiltins = len(wanted) == len(g.opts.Only) && len(wanted)+len(g.opts.Rules) > 0
	g.opts.Witness, g.opts.FailOn = true, result.Never
	r := session.Check(cmd.Context(), paths, g.opts)
	if err := complain(cmd, r); err != nil {
		return err
	}
	for _, verdict := range []result.Verdict{result.Violated, result.Undecided, result.Holds} {
		for _, p := range r.Processes {
			for _, res := range p.Results {
				if res.Verdict != verdict || len(wanted) > 0 && !slices.Contains(wanted, res.Rule) {
					continue
				}
				if verdict == result.Undecided {
					return &graph.LimitError{Reason: res.Rule + " is undecided, because " + res.Limit}
				}
				if verdict == result.Holds {
					fmt.Fprintln(cmd.ErrOrStderr(), "warning: nothing is violated, so the picture shows no violating run")
				}
				return report.DOT(w, p, res)
			}
		}
	}
	return errors.New("no such rule or built-in check applies to this process")
}

func renderSVG(ctx context.Context, dot io.Reader) ([]byte, error) {
	program, err := exec.LookPath("dot")
	if err != nil {
		return nil, errors.New("SVG needs Graphviz, whose program dot was not found; install it, or use --format dot")
	}
	var complaints bytes.Buffer
	render := exec.CommandContext(ctx, program, "-Tsvg")
	render.Stdin, render.Stderr = dot, &complaints
	svg, err := render.Output()
	if err != nil {
		return nil, fmt.Errorf("running Graphviz: %w: %s", err, strings.TrimSpace(complaints.String()))
	}
	return svg, nil
}
