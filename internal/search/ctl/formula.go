// Package ctl parses formulas of computation tree logic and decides them on a
// model.
//
// [Parse] gives a [Formula], [Bind] resolves its names in one model, and
// [Check] judges the result in the initial state.
package ctl

import (
	"strconv"
	"strings"
)

// An Op is the operator at the top of a formula.
type Op uint8

// The operators. Those up to Compare have no Args.
const (
	True     Op = iota
	False       // false
	Event       // Names[0] is a selector
	Enabled     // one of the transitions in Names can fire
	Matches     // a token on the place Names[0] contains the pattern Names[1]
	Possible    // the condition Names[0] can still be true
	Compare     // Left Relation Right
	Not         // !f
	And         // of two or more
	Or          // of two or more
	Imply       // f -> g
	AX
	EX
	AF
	EF
	AG
	EG
	AU // A[f U g]
	EU // E[f U g]
)

var spelling = [...]string{
	True: "true", False: "false", Enabled: "enabled", Matches: "matches", Possible: "possible",
	Not: "!", And: " & ", Or: " | ", Imply: " -> ",
	AX: "AX ", EX: "EX ", AF: "AF ", EF: "EF ", AG: "AG ", EG: "EG ", AU: "A[", EU: "E[",
}

// A Formula is a node of a parsed formula.
type Formula struct {
	Op          Op
	Args        []*Formula
	Names       []Name
	Left, Right Term
	Relation    string // < <= = != >= or >
}

// A Name is a selector, a transition or a place in a formula.
type Name struct {
	// Text is the name as written, with its quotes.
	Text string
	// Column counts characters from the start of the formula, from 1.
	Column int
}

// Unquoted returns the name without its quotes.
func (n Name) Unquoted() string {
	var b strings.Builder
	quoted := false
	for i := 0; i < len(n.Text); i++ {
		switch {
		case n.Text[i] == '"':
			quoted = !quoted
			continue
		case quoted && isEscape(n.Text[i:]):
			i++
		}
		b.WriteByte(n.Text[i])
	}
	return b.String()
}

// isEscape reports whether s starts with an escaped quote or backslash.
func isEscape(s string) bool { return strings.HasPrefix(s, `\"`) || strings.HasPrefix(s, `\\`) }

// A Term is one side of a comparison: the tokens on Places, or else Number.
type Term struct {
	Places []Name
	Number int
}

func (t Term) String() string {
	if t.Places == nil {
		return strconv.Itoa(t.Number)
	}
	return call("tokens", t.Places)
}

func call(function string, names []Name) string {
	texts := make([]string, len(names))
	for i, n := range names {
		texts[i] = n.Text
	}
	return function + "(" + strings.Join(texts, ", ") + ")"
}

// Walk calls visit on the formula and on all its parts, parents first.
func (f *Formula) Walk(visit func(*Formula)) {
	visit(f)
	for _, arg := range f.Args {
		arg.Walk(visit)
	}
}

// Selectors lists the formula's selectors from left to right.
func (f *Formula) Selectors() []Name {
	var names []Name
	f.Walk(func(part *Formula) {
		if part.Op == Event {
			names = append(names, part.Names[0])
		}
	})
	return names
}

// String writes the formula so that Parse reads it back.
func (f *Formula) String() string {
	switch f.Op {
	case True, False:
		return spelling[f.Op]
	case Event:
		return f.Names[0].Text
	case Enabled, Matches, Possible:
		return call(spelling[f.Op], f.Names)
	case Compare:
		return f.Left.String() + " " + f.Relation + " " + f.Right.String()
	case And, Or, Imply:
		parts := make([]string, len(f.Args))
		for i, arg := range f.Args {
			parts[i] = arg.operand()
		}
		return strings.Join(parts, spelling[f.Op])
	case AU, EU:
		return spelling[f.Op] + f.Args[0].operand() + " U " + f.Args[1].operand() + "]"
	default:
		return spelling[f.Op] + f.Args[0].operand()
	}
}

func (f *Formula) operand() string {
	switch f.Op {
	case And, Or, Imply, Compare:
		return "(" + f.String() + ")"
	default:
		return f.String()
	}
}
