package sample

import (
	"errors"
	"io"
	"slices"

	"github.com/bpelcheck/bpelcheck/compose"
	"github.com/bpelcheck/bpelcheck/fsa"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// ErrTooLarge says that a rule has too many parts to be made one automaton.
var ErrTooLarge = errors.New("the rule has too many parts to be one automaton")

// These keep the answer within about a second: rules are explained as they are typed.
const (
	maxLetters = 200
	maxCells   = 1 << 22
)

// An Automaton is a whole rule over the names that it mentions.
type Automaton struct {
	*fsa.DFA
	// Names spells the letters: the rule's names, any other request, and the ends.
	Names []string
	words *words
}

// Automaton returns the rule's automaton.
func (r Rule) Automaton() (*Automaton, error) {
	for p := range r.Expr.Patterns() {
		if p.Kind == patterns.SeparateFrom {
			return nil, errors.New("SeparateFrom is about performers, so it has an automaton only for a given process")
		}
	}
	letters := slices.DeleteFunc(r.selectors(), func(s propols.Selector) bool { return r.meaning(s).Kind == propols.End })
	if len(letters) > maxLetters {
		return nil, ErrTooLarge
	}
	a := &Automaton{}
	for _, s := range letters {
		a.Names = append(a.Names, s.String())
	}
	letters, a.Names = append(letters, propols.Selector{Name: "(other)"}), append(a.Names, "(another request)")
	for _, outcome := range system.OutcomeNames[:system.Endless] {
		letters, a.Names = append(letters, propols.Selector{Kind: propols.End, Name: outcome}), append(a.Names, "end:"+outcome)
	}
	a.words = r.newWords(letters)
	var err error
	a.DFA, err = compose.Tree(a.budget(), r.Expr, func(p *propols.Pattern) (*fsa.DFA, error) {
		return p.Shape().Compile(a.alphabet(p))
	})
	if errors.Is(err, fsa.ErrBudget) {
		err = ErrTooLarge
	}
	return a, err
}

func (a *Automaton) budget() int { return maxCells / max(len(a.Names), 16) }

func (a *Automaton) alphabet(p *propols.Pattern) []patterns.Roles {
	roles := make([]patterns.Roles, len(a.Names))
	for i, s := range a.words.steps {
		roles[i] = p.Roles(func(e propols.Event) bool { return slices.Contains(a.words.matching(e), i) }, isRequest(s))
	}
	return roles
}

// Keeping returns a shortest judged run that keeps the rule and puts as much of
// it to the test as can be: all patterns, or else one, or else none.
func (a *Automaton) Keeping() ([]string, bool) {
	var triggers []*fsa.DFA
	for p := range a.words.rule.Expr.Patterns() {
		if trigger, err := p.Shape().Trigger(a.alphabet(p)); err == nil {
			triggers = append(triggers, trigger)
		}
	}
	for _, combine := range []func(int, ...*fsa.DFA) (*fsa.DFA, error){compose.And, compose.Or} {
		if tested, err := combine(a.budget()/16, triggers...); err == nil {
			if run, ok := a.shortest(a.DFA, tested); ok {
				return run, true
			}
		}
	}
	return a.shortest(a.DFA)
}

// Breaking returns a shortest judged run that breaks the rule.
func (a *Automaton) Breaking() ([]string, bool) { return a.shortest(a.Complement()) }

// shortest finds a judged run that all of the automata accept.
func (a *Automaton) shortest(parts ...*fsa.DFA) ([]string, bool) {
	all, err := compose.And(0, append(parts, a.judged())...)
	if err != nil {
		return nil, false
	}
	word, ok := all.Shortest()
	run := make([]string, len(word))
	for i, l := range word {
		run[i] = a.Names[l]
	}
	return run, ok
}

// judged accepts the words that are runs, with one end at the end, and are judged.
func (a *Automaton) judged() *fsa.DFA {
	const running, ended, void = 0, 1, 2
	rule := a.words.rule
	unless := a.words.matching(rule.Unless)
	d, _, _ := fsa.Build(len(a.Names), running, func(s int, l fsa.Letter) int { // only a budget makes it fail
		switch step := a.words.steps[l]; {
		case s != running || slices.Contains(unless, int(l)):
			return void
		case step.Kind != propols.End:
			return running
		case rule.Counts(step.Name):
			return ended
		}
		return void
	}, func(s int) bool { return s == ended }, 0)
	return d
}

// WriteDOT draws the automaton. It leaves out the ends of runs that the rule does not name.
func (a *Automaton) WriteDOT(w io.Writer, title string) error {
	other := fsa.Letter(len(a.Names) - int(system.Endless) - 1)
	var shown []fsa.Letter
	for l := range fsa.Letter(len(a.Names)) {
		differs := l <= other
		for s := fsa.Start; !differs && int(s) < a.States(); s++ {
			differs = a.Step(s, l) != a.Step(s, other) && a.Step(s, l) != s
		}
		if differs {
			shown = append(shown, l)
		}
	}
	d, _, _ := fsa.Build(len(shown), fsa.Start, func(s fsa.State, l fsa.Letter) fsa.State { return a.Step(s, shown[l]) }, a.Final, 0)
	return d.WriteDOT(w, title, func(l fsa.Letter) string { return a.Names[shown[l]] })
}
