package values

import (
	"errors"
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
)

// A Program has the conditions and writes of a model whose variables live in one
// scope and are written as wholes. Paths below them need no declaration. A name that
// is not declared may change at any time.
type Program struct {
	Table
	// Dialect is that of the expressions which are compiled next. XPath does not mix with the others.
	Dialect  Dialect
	compiler Compiler
	names    flatNames
	writes   []*write
	chosen   []*Stage
	given    *Formula
	// first has the first values of the terms of given, and received a flag for each of their variables.
	first, received map[*Term]*Term
}

// A write is completed when all terms are known, since it outdates those that read its variables.
type write struct {
	stage     Stage
	variables []*Term
	// assignment, unless nil, is the action on the one variable.
	assignment *Action
	input      bool
	// all, unless nil, has the variables once the program is complete.
	all *[]*Term
}

// NewProgram returns a program without variables. pure lists the functions, by
// their XPath names, whose results depend on their arguments alone.
func NewProgram(pure ...string) *Program {
	p := &Program{first: map[*Term]*Term{}, received: map[*Term]*Term{}}
	p.names = flatNames{
		table: &p.Table, pure: append([]string{"not", "true", "false", "null", "list", "if"}, pure...),
		variables: map[string]*Term{}, reads: map[*Term][]*Term{},
	}
	p.compiler = Compiler{Table: &p.Table, Names: &p.names, OrdersText: true}
	return p
}

// Declare adds a variable, before any expression that has it. Its value is unknown at the start.
func (p *Program) Declare(name string, kind Kind) *Term {
	v := p.Intern("variable "+name, func() Term { return Term{Name: name, Assignable: true, Kind: kind, Single: true} })
	p.names.variables[name], p.names.reads[v] = v, []*Term{v}
	return v
}

// Condition compiles a test.
func (p *Program) Condition(e *expr.Expr) *Formula {
	if p.Dialect == XPath {
		return p.compiler.Condition(e)
	}
	return p.dynamic().condition(e)
}

func (p *Program) dynamic() dynamic { return dynamic{&p.compiler, p.Dialect} }

// Assign compiles an assignment of e, which is written as text. This and the other
// stages are filled in by [Program.Finish].
func (p *Program) Assign(variable *Term, e *expr.Expr, text string) *Stage {
	assign := p.dynamic().assign
	if p.Dialect == XPath {
		assign = p.compiler.Assign
	}
	a := assign(variable, e, text)
	return p.add(&write{variables: []*Term{variable}, assignment: &a})
}

// Choose returns a stage that gives a dynamic variable, or a path below one, any of
// some constants. It changes nothing else, and so follows a write of the whole variable.
// Even if it is never run, the constants count as foreseen; the null that orNull adds does not.
func (p *Program) Choose(target *expr.Expr, constants []*expr.Expr, orNull bool) *Stage {
	a := Action{Target: p.dynamic().term(target)}
	if a.Target == nil {
		return new(Stage)
	}
	for _, e := range constants {
		text, ok := dynamicLiteral(e)
		if !ok {
			return new(Stage)
		}
		a.Literals = append(a.Literals, text)
	}
	p.Add(a)
	if orNull {
		a.Literals = append(slices.Clip(a.Literals), null)
	}
	stage := &Stage{a}
	p.chosen = append(p.chosen, stage)
	return stage
}

// HavocAll is [Program.Havoc], or with input [Program.Input], for a list that may yet grow.
func (p *Program) HavocAll(variables *[]*Term, input bool) *Stage {
	return p.add(&write{all: variables, input: input})
}

// Havoc returns a stage that gives some variables any values.
func (p *Program) Havoc(variables ...*Term) *Stage { return p.add(&write{variables: variables}) }

// Input is Havoc for values that come from outside, and that [Program.Given] can restrict.
func (p *Program) Input(variables ...*Term) *Stage {
	return p.add(&write{variables: variables, input: true})
}

func (p *Program) add(w *write) *Stage {
	p.writes = append(p.writes, w)
	return &w.stage
}

// Given keeps the runs in which e is true of each variable as it is first input.
// Call it at most once.
func (p *Program) Given(e *expr.Expr) error {
	if _, ok := p.names.readBy(e); !ok {
		return errors.New("the condition has a variable or a function that is not known")
	}
	p.given = p.AsReceived(p.Condition(e), func(t, first *Term) {
		if reads := p.names.reads[t]; len(reads) == 1 {
			p.first[t] = first
			p.received[reads[0]] = p.Intern(fmt.Sprint("received ", reads[0].ID), func() Term { return Term{Single: true, Auxiliary: true} })
		}
	})
	return nil
}

// Finish fills in the stages and finishes the table. It fails if the given condition can never be true.
func (p *Program) Finish() error {
	for _, w := range p.writes {
		if w.all != nil {
			w.variables = *w.all
		}
		w.stage = p.actionsOf(w)
		for _, a := range w.stage {
			p.Add(a)
		}
	}
	p.Table.Finish()
	for _, w := range p.writes {
		w.stage = w.stage.WithRelations()
	}
	for _, s := range p.chosen {
		*s = s.WithRelations()
	}
	if p.given != nil && !p.given.CanBe(true) {
		return errors.New("the condition can never be true")
	}
	return nil
}

func (p *Program) actionsOf(w *write) (s Stage) {
	written := IDs(w.variables)
	for _, t := range p.Terms() {
		reads := p.names.reads[t]
		switch {
		case !slices.ContainsFunc(reads, func(v *Term) bool { return written.Has(v.ID) }):
		case w.assignment != nil && w.assignment.Target == t:
			s = append(s, *w.assignment)
		case w.input && p.first[t] != nil:
			s = append(s, Action{Target: t, Source: p.first[t], Received: p.received[reads[0]], Given: p.given})
		default:
			s = append(s, Action{Target: t})
		}
	}
	for _, v := range w.variables {
		if w.input && p.received[v] != nil {
			s = append(s, Action{Target: p.received[v], Literals: []string{"true"}})
		}
	}
	return s
}
