package assume

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/expr/infix"
	"github.com/bpelcheck/bpelcheck/internal/data/expr/xpath"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Failures lists the steps by which the activities of some steps, and those within
// them, fail from outside. A throw is none, nor a fault of the control flow.
func Failures(info *system.Info, steps []system.StepID) (failures []system.StepID) {
	named := make([]bool, len(info.Activities))
	for _, id := range steps {
		named[info.Steps[id].At.ID] = true
	}
	for _, a := range info.Activities {
		named[a.ID] = named[a.ID] || a.Parent != nil && named[a.Parent.ID]
	}
	for id, s := range info.Steps {
		calls := s.At != nil && (s.At.Tag == "invoke" || len(s.At.Calls) > 0)
		if s.At != nil && named[s.At.ID] && (s.Injected || calls && s.Kind == system.Fault && !s.Instead) {
			failures = append(failures, system.StepID(id))
		}
	}
	return failures
}

// Contradictions lists the steps that cannot happen if a condition is true whenever
// it is evaluated. mentioned says whether it settles any condition of the model.
func Contradictions(info *system.Info, condition string) (steps []system.StepID, mentioned bool) {
	known := learn(condition)
	for id := range info.Steps {
		s := &info.Steps[id]
		var met, unmet []string
		if text, ok := strings.CutSuffix(s.Assumed, " is false"); ok {
			unmet = []string{text}
		} else if s.When != "" && s.Assumed != "" {
			met = []string{s.When}
		}
		if info.Unmet != nil {
			unmet = append(unmet, info.Unmet(s)...)
		}
		is := func(want truth) func(string) bool { return func(text string) bool { return known.of(text) == want } }
		if slices.ContainsFunc(met, is(no)) || slices.ContainsFunc(unmet, is(yes)) {
			steps = append(steps, system.StepID(id))
		}
		mentioned = mentioned || s.When != "" && known.of(s.When) != open
	}
	return steps, mentioned
}

type truth int8

const (
	no truth = iota - 1
	open
	yes
)

// facts are what follows from an assumption.
type facts struct {
	text   string
	truths map[string]truth // by printed expression
	// equals has the text that an expression with one value is equal to.
	equals map[string]string
}

// learn reads a condition in each syntax that can, as it may be written without ${...}.
func learn(condition string) facts {
	f := facts{strings.Join(strings.Fields(condition), " "), map[string]truth{}, map[string]string{}}
	spellings := []string{f.text}
	if !isInfix(f.text) {
		spellings = append(spellings, "${"+f.text+"}", "="+f.text)
	}
	for _, text := range spellings {
		if e := parse(text); e != nil {
			f.add(e, yes)
		}
	}
	return f
}

func isInfix(text string) bool {
	return strings.HasPrefix(text, "=") || strings.HasPrefix(text, "${") || strings.HasPrefix(text, "#{")
}

// parse returns nil for what is not understood.
func parse(text string) *expr.Expr {
	parser := xpath.Parse
	if strings.HasPrefix(text, "=") {
		parser = infix.FEEL
	} else if isInfix(text) {
		parser = infix.JUEL
	}
	e, err := parser(text)
	if err != nil {
		return nil
	}
	return e
}

func is(e *expr.Expr, kind expr.Kind, text string, args int) bool {
	return e.Kind == kind && e.Text == text && len(e.Args) == args
}

// isSingle reports whether no operand is a path. That may select several nodes,
// or none, and then = and != are both true or both false.
func isSingle(e *expr.Expr) bool {
	return !slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return arg.Kind == expr.Path })
}

// isWord reports whether e is a text that cannot be compared as a number.
func isWord(e *expr.Expr) bool {
	_, err := strconv.ParseFloat(strings.TrimSpace(e.Text), 64)
	return e.Kind == expr.String && err != nil && e.Text != ""
}

func equality(e *expr.Expr) *expr.Expr {
	return &expr.Expr{Kind: expr.Operator, Text: "=", Args: e.Args}
}

func (f facts) add(e *expr.Expr, value truth) {
	f.truths[e.String()] = value
	switch {
	case is(e, expr.Call, "not", 1):
		f.add(e.Args[0], -value)
	case is(e, expr.Operator, "and", 2) && value == yes, is(e, expr.Operator, "or", 2) && value == no:
		f.add(e.Args[0], value)
		f.add(e.Args[1], value)
	case is(e, expr.Operator, "!=", 2) && isSingle(e):
		f.add(equality(e), -value)
	case is(e, expr.Operator, "=", 2) && isSingle(e) && value == yes && isWord(e.Args[1]):
		f.equals[e.Args[0].String()] = e.Args[1].Text
	}
}

func (f facts) of(text string) truth {
	if text == f.text {
		return yes
	}
	if e := parse(text); e != nil {
		return f.evaluate(e)
	}
	return open
}

func (f facts) evaluate(e *expr.Expr) truth {
	if value := f.truths[e.String()]; value != open {
		return value
	}
	switch {
	case is(e, expr.Call, "not", 1):
		return -f.evaluate(e.Args[0])
	case is(e, expr.Operator, "and", 2):
		return min(f.evaluate(e.Args[0]), f.evaluate(e.Args[1]))
	case is(e, expr.Operator, "or", 2):
		return max(f.evaluate(e.Args[0]), f.evaluate(e.Args[1]))
	case is(e, expr.Operator, "!=", 2) && isSingle(e):
		return -f.evaluate(equality(e))
	case is(e, expr.Operator, "=", 2) && isWord(e.Args[1]):
		if word, ok := f.equals[e.Args[0].String()]; ok && word != e.Args[1].Text {
			return no
		}
	}
	return open
}
