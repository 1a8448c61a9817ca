package propols

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols/internal/yamltree"
)

// The keys of a rule that is written as a map.
var (
	operatorKeys = []string{"and", "or", "xor", "imply", "not"}
	patternKeys  = []string{"precedes", "leads-to", "p-leads-to", "responds-to", "exists", "absent", "universal", "separate-from"} // in the order of allVerbs
	countKeys    = []string{"at-least", "at-most", "exactly"}
	headKeys     = slices.Concat(operatorKeys, patternKeys, []string{"ctl"})
	exprKeys     = slices.Concat(headKeys, countKeys, []string{"scope", "within"})
	scopeKeys    = []string{"globally", "before", "after", "between", "after-until"} // in the order of patterns.Scope
)

// expr reads a sentence or a map. It returns nil, or a tree with gaps, after a mistake.
func (r *reader) expr(n *node) *Expr {
	if n.Kind == yamltree.Scalar {
		return r.sentence(n)
	}
	if n.Kind != yamltree.Map {
		r.expected(n, `a sentence such as "A Precedes B", or a map such as {and: [...]}`)
		return nil
	}
	fields := r.fields(n, "a pattern or operator", exprKeys)
	head := r.head(n, fields)
	for _, key := range exprKeys[len(headKeys):] {
		fits := head == "" || head == "exists" || !slices.Contains(countKeys, key) && slices.Contains(patternKeys, head)
		if e, ok := fields[key]; ok && !fits && key == "within" {
			r.fail(posOf(e.Key), codeUnknownKey, "%q has no deadline; give one to each pattern", head)
		} else if ok && !fits && key == "scope" {
			r.fail(posOf(e.Key), codeUnknownKey, "%q has no scope; give one to each pattern", head)
		} else if ok && !fits {
			r.fail(posOf(e.Key), codeUnknownKey, `%q goes with "exists", not with %q`, key, head)
		}
	}
	switch {
	case head == "":
		return nil
	case head == "ctl":
		r.fail(posOf(fields[head].Key), codeSyntax, "a CTL formula has to be the whole rule; combine formulas with & and | inside it")
		return nil
	case slices.Contains(operatorKeys, head):
		return r.operatorMap(head, fields[head])
	}
	return r.patternMap(head, fields)
}

// head returns the one key that says what a map is, or "".
func (r *reader) head(n *node, fields map[string]yamltree.Entry) string {
	head := ""
	for _, e := range n.Entries {
		if key := spelling(e.Key.Text, headKeys); key != "" && head == "" {
			head = key
		} else if key != "" && key != head {
			r.fail(posOf(e.Key), codeSyntax, `%q and %q cannot share a map; list them under "and"`, head, key)
		}
	}
	if head == "" && len(fields) == len(n.Entries) {
		r.fail(posOf(n), codeMissingKey, "expected one of the keys %s", enumerate(headKeys, "or"))
	}
	return head
}

func (r *reader) operatorMap(key string, entry yamltree.Entry) *Expr {
	e := &Expr{Op: Op(slices.Index(opNames[:], spelling(key, opNames[:]))), Pos: posOf(entry.Key)}
	for _, item := range r.oneOrMore(entry.Value, "rule") {
		e.Args = append(e.Args, r.expr(item))
	}
	return r.operator(e)
}

// operator checks the number of operands. An And, Or or Xor of one is that one.
func (r *reader) operator(e *Expr) *Expr {
	switch n := len(e.Args); {
	case n == 0:
	case e.Op == Not && n != 1:
		r.fail(e.Pos, codeValue, "Not takes one rule, and has %d; join them with And or Or", n)
	case e.Op == Imply && n != 2:
		r.fail(e.Pos, codeValue, "Imply takes two rules, a condition and its consequence, and has %d", n)
	case e.Op != Not && n == 1:
		return e.Args[0]
	}
	return e
}

func (r *reader) patternMap(key string, fields map[string]yamltree.Entry) *Expr {
	value, pos := fields[key].Value, posOf(fields[key].Key)
	shape := Pattern{Kind: verbKinds[allVerbs[slices.Index(patternKeys, key)]]}
	if scope, ok := fields["scope"]; ok {
		r.scopeValue(scope.Value, &shape)
	}
	if within, ok := fields["within"]; ok {
		shape.Within = new(r.duration(r.text(within.Value, "a duration")))
	}
	if !shape.Kind.Binary() {
		return r.counted(shape, r.chain(value), fields, pos)
	}
	first, second := r.pair(value, key)
	if first == nil {
		return nil
	}
	if key == "responds-to" {
		first, second = second, first
	}
	return r.instantiate(shape, r.chain(first), r.chain(second), pos)
}

// counted makes a pattern of one operand, or an And of those for its counts.
func (r *reader) counted(shape Pattern, p operand, fields map[string]yamltree.Entry, pos Pos) *Expr {
	if shape.Kind != patterns.AtLeast {
		return r.instantiate(shape, p, operand{}, pos)
	}
	all := &Expr{Op: And, Pos: pos}
	counts := map[string]int{}
	for i, key := range countKeys {
		if e, ok := fields[key]; ok {
			counts[key] = r.integer(e.Value, 0, patterns.MaxCount)
			shape.Kind, shape.Count = patterns.AtLeast+patterns.Kind(i), counts[key]
			all.Args = append(all.Args, r.instantiate(shape, p, operand{}, pos))
		}
	}
	if len(counts) == 0 {
		shape.Count = 1
		return r.instantiate(shape, p, operand{}, pos)
	}
	if e, ok := fields["exactly"]; ok && len(counts) > 1 {
		r.fail(posOf(e.Key), codeValue, `"exactly" leaves no room for "at-least" or "at-most"`)
	} else if most, ok := counts["at-most"]; ok && most < counts["at-least"] {
		r.fail(posOf(fields["at-most"].Value), codeValue, `"at-most" is less than "at-least"`)
	}
	return r.operator(all)
}

// pair returns the items of a list of two, or nil twice.
func (r *reader) pair(n *node, key string) (first, second *node) {
	if len(n.Items) == 2 {
		return n.Items[0], n.Items[1]
	}
	if n.Kind != yamltree.List {
		r.expected(n, "a list of two events, as in "+key+": [A, B]")
	} else if slices.Contains(patternKeys, key) {
		r.fail(posOf(n), codeValue, "%q takes two events, and has %d; a chain is a list of its own, as in [[A, B], C]", key, len(n.Items))
	} else {
		r.fail(posOf(n), codeValue, "%q takes two events, and has %d", key, len(n.Items))
	}
	return nil, nil
}

// chain reads an operand, or a list of them that happen in order.
func (r *reader) chain(n *node) operand {
	var parts []operand
	for _, item := range r.oneOrMore(n, "event") {
		parts = append(parts, r.operandValue(item))
	}
	switch len(parts) {
	case 0:
		return operand{}
	case 1:
		return parts[0]
	}
	return r.join("Then", parts)
}

func (r *reader) scopeValue(n *node, shape *Pattern) {
	const forms = "globally, {before: R}, {after: Q}, {between: [Q, R]} or {after-until: [Q, R]}"
	if n.Kind == yamltree.Scalar {
		p := r.parser(n)
		if !slices.Contains(scopeWords, p.peek().symbol) && !p.stopped {
			r.expected(n, forms)
			return
		}
		p.scope(shape)
		if p.peek().text != "" {
			p.reject("expected the end of the scope, found %v", p.peek())
		}
		return
	}
	if len(n.Entries) != 1 {
		r.expected(n, "one scope: "+forms)
		return
	}
	delimiter := func(n *node) Event { return r.single(r.chain(n), "a scope") }
	for key, e := range r.fields(n, "a scope", scopeKeys) {
		shape.Scope = patterns.Scope(slices.Index(scopeKeys, key))
		switch shape.Scope {
		case patterns.Globally:
			if e.Value.Kind != yamltree.Null && spelling(e.Value.Text, []string{"true"}) == "" {
				r.expected(n, forms)
			}
		case patterns.Before:
			shape.Close = delimiter(e.Value)
		case patterns.After:
			shape.Open = delimiter(e.Value)
		default:
			if open, shut := r.pair(e.Value, key); open != nil {
				shape.Open, shape.Close = delimiter(open), delimiter(shut)
			}
		}
	}
}
