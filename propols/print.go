package propols

import (
	"fmt"
	"strings"

	"github.com/bpelcheck/bpelcheck/patterns"
)

// quoteName returns a name as it is written in a sentence.
func quoteName(name string, always bool) string {
	special := func(c rune) bool { return endsName(c) || isQuote(c) || c == ':' }
	if !always && name != "" && !strings.ContainsFunc(name, special) {
		return name
	}
	return `"` + strings.ReplaceAll(strings.ReplaceAll(name, `\`, `\\`), `"`, `\"`) + `"`
}

// String returns the selector as it is written in a sentence.
func (s Selector) String() string {
	if s.Compound != nil {
		return s.compoundString()
	}
	if s.Kind == Bare {
		name := s.Name
		if s.Process != "" {
			name = s.Process + "/" + name
		}
		return quoteName(name, spelling(name, keywords) != "")
	}
	text := string(s.Kind) + ":" + quoteName(s.Name, s.Kind == When)
	if s.Process != "" {
		text = quoteName(s.Process, false) + "/" + text
	}
	return text
}

// String returns the event as it is written in a sentence.
func (e Event) String() string {
	return strings.Join(texts(e, func(s Selector) string {
		if s.Kind == Except && len(e) > 1 {
			return "(" + s.String() + ")"
		}
		return s.String()
	}), " | ")
}

func chainString(events []Event) string { return strings.Join(texts(events, Event.String), " Then ") }

func texts[T any](items []T, text func(T) string) []string {
	all := make([]string, len(items))
	for i, item := range items {
		all[i] = text(item)
	}
	return all
}

// String returns the pattern as a sentence. It leaves Globally unsaid.
func (p *Pattern) String() string {
	text := chainString(p.P) + " " + p.verb()
	if p.Kind.Binary() {
		text += " " + chainString(p.Q)
	}
	if p.Within != nil {
		text += " Within " + p.Within.Text
	}
	switch p.Scope {
	case patterns.Before:
		return text + " Before " + p.Close.String()
	case patterns.After:
		return text + " After " + p.Open.String()
	case patterns.Between:
		return text + " Between " + p.Open.String() + " And " + p.Close.String()
	case patterns.AfterUntil:
		return text + " After " + p.Open.String() + " Until " + p.Close.String()
	}
	return text
}

var countWords = map[patterns.Kind]string{patterns.AtLeast: "at least", patterns.AtMost: "at most", patterns.Exactly: "exactly"}

func (p *Pattern) verb() string {
	switch p.Kind {
	case patterns.Absent:
		return "IsAbsent"
	case patterns.Universal:
		return "IsUniversal"
	case patterns.Precedes:
		return "Precedes"
	case patterns.LeadsTo:
		return "LeadsTo"
	case patterns.PLeadsTo:
		return "PLeadsTo"
	case patterns.SeparateFrom:
		return "SeparateFrom"
	}
	if p.Kind == patterns.AtLeast && p.Count == 1 {
		return "Exists"
	}
	return fmt.Sprintf("Exists %s %d times", countWords[p.Kind], p.Count)
}

// String returns a sentence that [ParseSentence] reads as the same tree.
func (e *Expr) String() string {
	var b strings.Builder
	e.write(&b)
	return b.String()
}

func (e *Expr) write(b *strings.Builder) {
	if e == nil {
		return
	}
	if e.Op == Leaf {
		b.WriteString(e.Pattern.String())
	}
	for i, arg := range e.Args {
		if e.Op == Not {
			b.WriteString("Not ")
		} else if i > 0 {
			b.WriteString(" " + e.Op.String() + " ")
		}
		// Some of these parentheses only spare the reader the order of operators.
		if arg != nil && (arg.Op > Not || arg.Op == Leaf && (e.Op == Not || arg.Pattern.Scope == patterns.Between)) {
			b.WriteByte('(')
			arg.write(b)
			b.WriteByte(')')
		} else {
			arg.write(b)
		}
	}
}
