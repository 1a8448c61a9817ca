package propols

import (
	"encoding/xml"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols/internal/rdf"
)

// The namespaces that [File.OWL] writes: that of the terms of PROPOLS, and that
// of what this package adds to them.
const (
	propolsNamespace = "urn:bpelcheck:propols#"
	rulesNamespace   = "urn:bpelcheck:rules#"
)

// OWL returns the rules in RDF/XML, which [Parse] reads as f again, positions
// aside. It fails if a text has a control character that XML cannot hold.
func (f *File) OWL() ([]byte, error) {
	w := &owlWriter{}
	w.WriteString(xml.Header)
	w.element(fmt.Sprintf("rdf:RDF xmlns=%q\n    xmlns:bc=%q\n    xmlns:rdf=%q", propolsNamespace, rulesNamespace, rdf.Namespace), func() {
		w.element("ConstraintList", func() {
			w.header(f)
			for _, rule := range f.Rules {
				w.element("operand", func() { w.rule(rule) })
			}
		})
	})
	return []byte(w.String()), w.err
}

var escaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#13;")

type owlWriter struct {
	strings.Builder
	depth int
	err   error
}

func (w *owlWriter) line(text string) {
	const deepest = 40 // keeps the size linear
	w.WriteString(strings.Repeat("  ", min(w.depth, deepest)) + text + "\n")
}

// element writes a start tag, which may have attributes, the content and the end tag.
func (w *owlWriter) element(tag string, content func()) {
	w.line("<" + tag + ">")
	w.depth++
	content()
	w.depth--
	name, _, _ := strings.Cut(tag, " ")
	w.line("</" + name + ">")
}

// literals writes a property for each value that is not empty.
func (w *owlWriter) literals(name string, values ...string) {
	for _, value := range values {
		if strings.ContainsFunc(value, func(c rune) bool { return c < ' ' && c != '\t' && c != '\n' && c != '\r' || c == 0xFFFE || c == 0xFFFF }) {
			w.err = fmt.Errorf("XML cannot hold the control character in %s", cite(value))
		}
		if value != "" {
			w.line("<" + name + ">" + escaper.Replace(value) + "</" + name + ">")
		}
	}
}

// record writes a property whose value has a literal for each key.
func (w *owlWriter) record(name string, keys []string, values ...string) {
	w.element("bc:"+name+` rdf:parseType="Resource"`, func() {
		for i, key := range keys {
			w.literals("bc:"+key, values[i])
		}
	})
}

func (w *owlWriter) header(f *File) {
	w.literals("bc:version", strconv.Itoa(Version))
	w.literals("bc:name", f.Name)
	w.literals("bc:description", f.Description)
	w.literals("bc:extends", values(f.Extends)...)
	w.literals("bc:without", values(f.Without)...)
	w.literals("bc:platform", f.Platform)
	w.settings(&f.Settings)
	w.literals("bc:ontology", f.Ontology.Value)
	w.literals("bc:exclude", values(f.Exclude)...)
	w.literals("bc:baseline", f.Baseline.Value)
	w.literals("bc:failOn", string(f.FailOn))
	for _, m := range f.Map {
		w.record("map", []string{"name", "folder"}, m.Prefix, m.Folder.Value)
	}
	w.literals("bc:mayBeAbsent", Event(f.MayBeAbsent).values()...)
	for i, bound := range f.Bounds.values() {
		w.literals("bc:"+boundKeys[i], intNode(bound).Text)
	}
	for _, a := range f.Events {
		w.record("alias", []string{"name", "selector"}, a.Name, a.Event.value())
	}
	for _, name := range slices.Sorted(maps.Keys(f.Builtins)) {
		w.record("builtin", []string{"name", "severity"}, name, string(f.Builtins[name]))
	}
	for _, wire := range f.Wiring {
		w.record("wire", wireKeys, wire.From.Value, wire.target())
	}
	for _, waiver := range f.Waivers {
		w.record("waiver", waiverKeys, waiver.values()...)
	}
}

func (w *owlWriter) settings(s *Settings) {
	for _, glob := range s.AppliesTo {
		w.literals("bc:appliesTo", glob.Value)
	}
	w.literals("bc:appliesIf", s.AppliesIf.value())
	w.literals("bc:faults", s.Faults)
	w.literals("bc:outcomes", s.Outcomes...)
	w.literals("bc:unless", s.Unless.value())
	w.literals("bc:neverFails", s.NeverFails.values()...)
	w.literals("bc:assume", values(s.Assume)...)
	for _, d := range s.Durations {
		w.record("durations", []string{"name", "longest"}, d.Calls.value(), d.Longest.Text)
	}
}

func (w *owlWriter) rule(rule *Rule) {
	describe := func() {
		w.literals("bc:name", rule.Name)
		w.literals("bc:description", rule.Description)
		if rule.Severity != Error {
			w.literals("bc:severity", string(rule.Severity))
		}
		w.settings(&rule.Settings)
		w.literals("bc:given", rule.Given.Value)
		for _, v := range rule.ForEach {
			w.record("forEach", []string{"name", "selector"}, v.Name, v.Event.value())
		}
		w.literals("bc:formula", rule.CTL.Value)
		for _, e := range rule.Examples {
			w.collection("bc:"+e.key(), slices.Collect(slices.Chunk(Event(e.Steps), 1)))
		}
	}
	if rule.Expr == nil {
		w.element("bc:CTL", describe)
	} else {
		w.constraint(rule.Expr, describe)
	}
}

func (w *owlWriter) constraint(e *Expr, describe func()) {
	if e.Op == Leaf {
		w.pattern(e.Pattern, describe)
		return
	}
	w.element(e.Op.String(), func() {
		describe()
		w.operands(len(e.Args), func(i int) { w.constraint(e.Args[i], func() {}) })
	})
}

// operands writes n of them: two as the first and second, else all alike.
func (w *owlWriter) operands(n int, write func(i int)) {
	for i := range n {
		name := "operand"
		if n == 2 {
			name = operandProperties[i]
		}
		w.element(name, func() { write(i) })
	}
}

func (w *owlWriter) pattern(p *Pattern, describe func()) {
	class, _, counted := strings.Cut(p.verb(), " ")
	if p.Kind == patterns.SeparateFrom {
		class = "bc:" + class
	}
	w.element(class, func() {
		describe()
		w.chains(p.P, p.Q)
		if p.Within != nil {
			w.literals("bc:within", p.Within.Text)
		}
		if counted {
			w.literals("bc:"+camel(countKeys[p.Kind-patterns.AtLeast]), strconv.Itoa(p.Count))
		}
		if p.Scope == patterns.Globally {
			w.line("<scope><Global/></scope>")
			return
		}
		w.element("scope", func() {
			w.element(scopeClasses[p.Scope], func() { w.chains([]Event{p.Open}, []Event{p.Close}) })
		})
	})
}

// chains writes as operands those that are not empty.
func (w *owlWriter) chains(chains ...[]Event) {
	chains = slices.DeleteFunc(chains, func(chain []Event) bool { return len(chain) == 0 || len(chain[0]) == 0 })
	w.operands(len(chains), func(i int) {
		if len(chains[i]) == 1 {
			w.operation(chains[i][0])
		} else {
			w.element("bc:Chain", func() { w.collection("operand", chains[i]) })
		}
	})
}

// collection writes events as an RDF list, whose order other tools keep.
func (w *owlWriter) collection(name string, events []Event) {
	w.element(name+` rdf:parseType="Collection"`, func() {
		for _, event := range events {
			w.operation(event)
		}
	})
}

// operation keeps to the terms of PROPOLS where they can say the event.
func (w *owlWriter) operation(event Event) {
	odd := func(c rune) bool {
		return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("._-*", c)
	}
	w.element("Operation", func() {
		text := event.value()
		if dot := strings.LastIndexByte(text, '.'); dot > 0 && dot < len(text)-1 && !strings.ContainsFunc(text, odd) {
			w.literals("provider", text[:dot])
			w.literals("conceptReference", "#"+text[dot+1:])
		} else {
			w.literals("bc:selector", text)
		}
	})
}
