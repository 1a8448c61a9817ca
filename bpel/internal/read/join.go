package read

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// join reads the join condition of an activity, and returns nil for the default.
func (r *reader) join(e *source.Element, targets []*tree.Link) *tree.Join {
	holder := e.Child("targets")
	if holder.Child("joinCondition") == nil {
		holder = e
	}
	builtin := holder.Child("joinCondition")
	if child(builtin, wpc, "any") != nil {
		return nil
	}
	p := joinParser{links: map[string]*tree.Link{}}
	all := &tree.Join{Op: tree.JoinAnd}
	for _, l := range targets {
		p.links[l.Name] = l
		all.Args = append(all.Args, &tree.Join{Op: tree.JoinLink, Link: l})
	}
	if child(builtin, wpc, "all") != nil {
		return all
	}
	x := r.expression(holder, "joinCondition")
	if x == nil {
		return nil
	}
	j, at := p.parse(x.Text), cmp.Or(builtin, e)
	switch {
	case p.stranger != "":
		r.fail(at, codeUndeclared, "the join condition names %q, which is not a link into this activity", p.stranger)
	case j.Op == tree.JoinUnknown && !isOpaque(builtin):
		r.gap(at, "join "+x.Text, "the join condition %q is not understood, and goes either way", x.Text)
	}
	return j
}

// joinToken matches a link's status, a word, or an operator, in XPath or Java.
var joinToken = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?:[\pL\pN_.-]+:)?getLinkStatus\s*\(\s*['"]([^'"]*)['"]\s*\)|\$([\pL\pN\pM_.-]+)|(?:true|false)\s*\(\s*\)|\w+|&&|\|\||[!=]=|\S`)
})

// maxJoinDepth keeps the recursion over a join condition shallow.
const maxJoinDepth = 200

// A joinParser reads a Boolean expression over the statuses of links.
type joinParser struct {
	links    map[string]*tree.Link
	tokens   []string // a link's status is "$" and its name
	depth    int
	failed   bool
	stranger string // a link that is named and does not lead here
}

func (p *joinParser) parse(text string) *tree.Join {
	text = strings.TrimSuffix(strings.TrimPrefix(text, "return "), ";")
	for _, m := range joinToken().FindAllStringSubmatch(text, -1) {
		if name := m[1] + m[2]; name != "" {
			p.tokens = append(p.tokens, "$"+name)
		} else {
			p.tokens = append(p.tokens, strings.Join(strings.Fields(m[0]), ""))
		}
	}
	j := p.or()
	if p.failed || len(p.tokens) > 0 {
		return &tree.Join{Op: tree.JoinUnknown}
	}
	return j
}

func (p *joinParser) accept(spellings ...string) bool {
	if p.failed || len(p.tokens) == 0 || !slices.Contains(spellings, p.tokens[0]) {
		return false
	}
	p.tokens = p.tokens[1:]
	return true
}

func (p *joinParser) or() *tree.Join  { return p.series(tree.JoinOr, p.and, "or", "||") }
func (p *joinParser) and() *tree.Join { return p.series(tree.JoinAnd, p.comparison, "and", "&&") }

func (p *joinParser) series(op tree.JoinOp, operand func() *tree.Join, spellings ...string) *tree.Join {
	args := []*tree.Join{operand()}
	for p.accept(spellings...) {
		args = append(args, operand())
	}
	if len(args) == 1 {
		return args[0]
	}
	return joinOf(op, args...)
}

func joinOf(op tree.JoinOp, args ...*tree.Join) *tree.Join { return &tree.Join{Op: op, Args: args} }

// comparison reads "a = b" between plain operands. Each is used twice, so
// nested ones would multiply.
func (p *joinParser) comparison() *tree.Join {
	a := p.operand()
	differ := p.accept("!=")
	if !differ && !p.accept("=", "==") {
		return a
	}
	b := p.operand()
	p.failed = p.failed || len(a.Args)+len(b.Args) > 0
	same := joinOf(tree.JoinOr, joinOf(tree.JoinAnd, a, b), joinOf(tree.JoinNot, joinOf(tree.JoinOr, a, b)))
	if differ {
		return joinOf(tree.JoinNot, same)
	}
	return same
}

func (p *joinParser) operand() *tree.Join {
	p.depth++
	defer func() { p.depth-- }()
	switch {
	case p.depth > maxJoinDepth:
	case p.accept("not", "!"):
		return joinOf(tree.JoinNot, p.operand())
	case p.accept("boolean"):
		return p.operand()
	case p.accept("true()"):
		return joinOf(tree.JoinAnd)
	case p.accept("false()"):
		return joinOf(tree.JoinOr)
	case p.accept("("):
		j := p.or()
		if p.accept(")") {
			return j
		}
	case len(p.tokens) > 0 && len(p.tokens[0]) > 1 && p.tokens[0][0] == '$':
		name := p.tokens[0][1:]
		p.tokens = p.tokens[1:]
		if l := p.links[name]; l != nil {
			return &tree.Join{Op: tree.JoinLink, Link: l}
		}
		p.stranger = name
	}
	p.failed = true
	return &tree.Join{Op: tree.JoinUnknown}
}
