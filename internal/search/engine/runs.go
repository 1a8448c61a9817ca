package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/lts"
)

// CountStates counts the states of the unreduced model.
func CountStates(ctx context.Context, model system.Model, cfg Config) (int, error) {
	cfg.Reference = true
	q := ask(ctx, model, cfg)
	defer q.budget.Close()
	sys, err := model.System(q.ctx, q.opts)
	if err != nil {
		return 0, err
	}
	space, err := graph.Explore(sys, q.budget)
	count := space.Len()
	for id := range int32(space.Len()) {
		marking, ok := space.At(id).(system.Marking)
		if !ok {
			break
		}
		if marking.Transient() {
			count--
		}
	}
	return count, err
}

// maxListing bounds the bytes of a listing of runs.
const maxListing = 256 << 20

// Runs lists, sorted, the runs that end within maxLength listed steps, or all
// if that is negative. bounded says that a modelling bound was met.
func Runs(ctx context.Context, model system.Model, cfg Config, maxLength int) (lines []string, bounded bool, err error) {
	q := ask(ctx, model, cfg)
	defer q.budget.Close()
	if q.opts.Bounds.Compensations == 0 && maxLength > 0 {
		q.opts.Bounds.Compensations = maxLength // then no listed run has a round that is forgotten
	}
	q.opts = exactly(q.opts, system.Slice)
	q.model = shortened{model, maxLength}
	d, words, err := q.language()
	if err != nil {
		return nil, false, err
	}
	l := lister{DFA: d, fates: d.Fates(), words: words, onPath: make([]bool, d.States()), budget: q.budget}
	if err := l.list(fsa.Start); err != nil {
		return nil, false, err
	}
	slices.Sort(l.lines)
	return l.lines, q.result.Bounded, nil
}

// A vocabulary numbers words. Steps with one word are one letter.
type vocabulary struct {
	words []string
	known map[string]fsa.Letter
}

func (v *vocabulary) letter(word string) fsa.Letter {
	if _, ok := v.known[word]; !ok {
		if v.known == nil {
			v.known = map[string]fsa.Letter{}
		}
		v.known[word], v.words = fsa.Letter(len(v.words)), append(v.words, word)
	}
	return v.known[word]
}

// listing explores the model, and returns it also with only the outcomes and
// the steps that have a word visible.
func (q *question) listing(v *vocabulary, word func(*system.Step) string) (*explicit, *lts.LTS, error) {
	letters, opts := make([]fsa.Letter, len(q.info.Steps)), q.opts
	for i := range q.info.Steps {
		letters[i] = lts.Silent
		if w := word(&q.info.Steps[i]); w != "" {
			letters[i], opts.Watch = v.letter(w), append(opts.Watch, system.StepID(i))
		}
	}
	for o := range system.Endless {
		letters = append(letters, v.letter("=> "+o.String()))
	}
	x, err := q.explore(opts)
	if err != nil {
		return nil, nil, err
	}
	return x, x.lts.Relabel(func(l fsa.Letter) fsa.Letter { return letters[l] }), nil
}

func listedEvent(s *system.Step) string {
	if !s.IsListed() {
		return ""
	}
	return s.Event()
}

// language returns the minimal automaton of the runs that end, as they are
// listed, and the word for each letter.
func (q *question) language() (*fsa.DFA, []string, error) {
	var v vocabulary
	_, visible, err := q.listing(&v, listedEvent)
	if err != nil {
		return nil, nil, err
	}
	d, err := q.tdfa(visible, len(v.words))
	if err != nil {
		return nil, nil, err
	}
	return d.Minimize(), v.words, nil
}

type lister struct {
	*fsa.DFA
	fates       []fsa.Fate
	words, line []string
	onPath      []bool
	lines       []string
	size        int
	budget      *graph.Budget
}

func (l *lister) list(s fsa.State) error {
	switch {
	case l.fates[s] == fsa.Rejected:
		return nil
	case l.onPath[s]:
		return errors.New("the process has a loop, and so infinitely many runs; give a maximum length")
	case l.Final(s):
		line := strings.Join(l.line, " ")
		if len(l.line) == 1 {
			line = " " + line
		}
		l.lines, l.size = append(l.lines, line), l.size+len(line)+16
		if l.size > maxListing {
			return &graph.LimitError{Reason: fmt.Sprintf("the runs fill more than the limit of %d MB; give a smaller maximum length", maxListing>>20)}
		}
		return l.budget.Work(len(line))
	}
	l.onPath[s] = true
	for letter, word := range l.words {
		l.line = append(l.line, word)
		if err := l.list(l.Step(s, fsa.Letter(letter))); err != nil {
			return err
		}
		l.line = l.line[:len(l.line)-1]
	}
	l.onPath[s] = false
	return nil
}
