package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/lts"
)

// A StageSet can draw what the reference engine builds for a model and a rule.
type StageSet struct {
	*question
	goal *goal // nil without a rule
}

// Stages prepares the stages of the method. The rule may be nil; the automaton
// of the process then shows all its messages and calls.
func Stages(ctx context.Context, model system.Model, rule *Rule, cfg Config) (*StageSet, error) {
	cfg.Reference = true
	if rule == nil {
		return &StageSet{question: ask(ctx, model, cfg)}, nil
	}
	t, err := newRuleCheck(ctx, model, rule, cfg)
	if err != nil {
		return nil, err
	}
	if t.clock != nil {
		return nil, errors.New("a rule with Within has no automaton to draw, since it needs a clock")
	}
	g := t.against(t.parts[rule.Expr])
	g.opts.Watch = g.against.watched()
	return &StageSet{t.question, &g}, nil
}

// WriteDOT draws the stage "lts", "tdfa", "rule" or "product".
func (s *StageSet) WriteDOT(w io.Writer, stage string) error {
	defer s.budget.Close()
	opts := s.opts
	switch {
	case !slices.Contains([]string{"lts", "tdfa", "rule", "product"}, stage):
		return fmt.Errorf("there is no stage %q", stage)
	case s.goal != nil:
		opts = s.goal.opts
	case stage == "tdfa":
		d, words, err := s.language()
		if err != nil {
			return err
		}
		return d.WriteDOT(w, s.info.Name, func(l fsa.Letter) string { return strings.Replace(words[l], "=> ", "end:", 1) })
	case stage != "lts":
		return fmt.Errorf("the stage %q needs a rule", stage)
	}
	x, err := s.explore(opts)
	if err != nil {
		return err
	}
	if stage == "lts" {
		visible := x.lts.Relabel(func(l fsa.Letter) fsa.Letter {
			if s.word(s.symbolOf(l)) == "" {
				return lts.Silent
			}
			return l
		})
		return visible.WriteDOT(w, s.info.Name, func(l fsa.Letter) string { return s.word(s.symbolOf(l)) })
	}
	a, err := s.determinise(x, *s.goal)
	if err != nil {
		return err
	}
	d, title := a.process.Minimize(), s.info.Name+", as the rule sees it"
	switch stage {
	case "rule":
		d, title = a.rule.Minimize(), "The rule"
	case "product":
		d, title = a.broken, s.info.Name+" × complement of the rule: a double circle ends a violating run"
	}
	return d.WriteDOT(w, title, func(l fsa.Letter) string { return s.words(a.members[l]) })
}

func (q *question) word(s symbol) string {
	if s < 0 {
		return "end:" + system.Outcome(-1-s).String()
	}
	return q.info.Steps[s].Event()
}

// words names a class by its first few members.
func (q *question) words(members []symbol) string {
	const shown = 3
	var list []string
	for _, s := range members {
		if word := q.word(s); !slices.Contains(list, word) {
			if len(list) == shown {
				return strings.Join(list, " | ") + " | …"
			}
			list = append(list, word)
		}
	}
	return strings.Join(list, " | ")
}
