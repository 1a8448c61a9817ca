package diff

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A condition is a test in XPath, JUEL or FEEL, as far as they agree: and, or, not,
// and comparisons of a term with a literal. Any other test is a term of its own.
type condition struct {
	op   string // "and", "or", "not", or a relation
	args []*condition
	term string
	with value
}

// A value is a literal, or what a term may be.
type value struct {
	text   string
	number float64 // NaN unless it is one
	quoted bool
	// missing marks a path that selects nothing, of which every comparison is false.
	missing bool
}

func word(text string) value { return value{text: text, number: math.NaN()} }

func numeral(n float64) value { return value{text: strconv.FormatFloat(n, 'f', -1, 64), number: n} }

func (v value) String() string {
	if v.quoted {
		return "'" + v.text + "'"
	}
	return v.text
}

// A valuation gives values to some terms.
type valuation map[string]value

// eval returns the condition's value, or else a term that it needs to know.
func (c *condition) eval(values valuation) (result bool, needs string) {
	switch c.op {
	case "not":
		result, needs = c.args[0].eval(values)
		return !result, needs
	case "and", "or":
		for _, a := range c.args {
			result, needs = a.eval(values)
			if needs != "" || result == (c.op == "or") {
				return result, needs
			}
		}
		return c.op == "and", ""
	}
	v, known := values[c.term]
	if !known {
		return false, c.term
	}
	equal := v.number == c.with.number
	if c.with.quoted || math.IsNaN(c.with.number) {
		equal = v.text == c.with.text
	}
	switch c.op {
	case "=", "!=":
		return !v.missing && equal == (c.op == "="), ""
	case "<", "<=":
		return v.number < c.with.number || c.op == "<=" && v.number == c.with.number, ""
	default:
		return v.number > c.with.number || c.op == ">=" && v.number == c.with.number, ""
	}
}

// comparisons calls visit for each comparison within c.
func (c *condition) comparisons(visit func(*condition)) {
	if c.term != "" {
		visit(c)
	}
	for _, a := range c.args {
		a.comparisons(visit)
	}
}

func negation(c *condition) *condition { return &condition{op: "not", args: []*condition{c}} }

// flag is a test that is not taken apart.
func flag(term string) *condition { return &condition{op: "=", term: term, with: word("true")} }

var (
	token     = regexp.MustCompile(`'[^']*'|"[^"]*"|[$\pL\pN_][\pL\pN_.:\-]*|[<>=!]=|&&|\|\||\S`)
	number    = regexp.MustCompile(`^-?\d+(\.\d+)?$`)
	wrapper   = regexp.MustCompile(`^(?:[$#]\{([^{}]*)\}|=(.*))$`)
	relations = map[string]string{
		"=": "=", "==": "=", "eq": "=", "!=": "!=", "ne": "!=", "<": "<", "lt": "<",
		"<=": "<=", "le": "<=", ">": ">", "gt": ">", ">=": ">=", "ge": ">=",
	}
	mirrored = map[string]string{"=": "=", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
	// binders bind less tightly than "or", so that a test with one is not split.
	binders = []string{"?", ",", ";", "if", "some", "every", "for", "between", "return"}
)

// maxTokens keeps splitting, which is quadratic, quick.
const maxTokens = 1000

func parseCondition(text string) *condition {
	if m := wrapper.FindStringSubmatch(text); m != nil {
		text = m[1] + m[2]
	}
	tokens := token.FindAllString(text, -1)
	if len(tokens) == 0 || len(tokens) > maxTokens {
		return flag("(" + text + ")")
	}
	return parseTokens(tokens)
}

// outside lists where the wanted operators stand outside all brackets.
func outside(tokens []string, wanted func(string) bool) (at []int) {
	depth := 0
	for i, t := range tokens {
		switch {
		case t == "(" || t == "[" || t == "{":
			depth++
		case t == ")" || t == "]" || t == "}":
			depth--
		case depth == 0 && wanted(t) && (i == 0 || tokens[i-1] != "/" && tokens[i-1] != "@"):
			at = append(at, i)
		}
	}
	return at
}

// bracketed reports whether one pair of brackets holds all the tokens.
func bracketed(tokens []string) bool {
	depth := 0
	for i, t := range tokens {
		depth += map[string]int{"(": 1, ")": -1}[t]
		if depth == 0 {
			return i > 0 && i == len(tokens)-1
		}
	}
	return false
}

func parseTokens(tokens []string) *condition {
	if len(tokens) == 0 || outside(tokens, func(t string) bool { return slices.Contains(binders, t) }) != nil {
		return flag("(" + spell(tokens) + ")")
	}
	for _, op := range [][]string{{"or", "||"}, {"and", "&&"}} {
		if at := outside(tokens, func(t string) bool { return slices.Contains(op, t) }); at != nil {
			c, from := &condition{op: op[0]}, 0
			for _, i := range append(at, len(tokens)) {
				c.args, from = append(c.args, parseTokens(tokens[from:i])), i+1
			}
			return c
		}
	}
	switch at := outside(tokens, func(t string) bool { return relations[t] != "" }); {
	case len(at) == 1:
		return parseComparison(tokens[:at[0]], relations[tokens[at[0]]], tokens[at[0]+1:])
	case len(at) == 0 && bracketed(tokens):
		return parseTokens(tokens[1 : len(tokens)-1])
	case len(at) == 0 && (tokens[0] == "!" || tokens[0] == "not" || tokens[0] == "fn:not") && (len(tokens) == 2 || bracketed(tokens[1:])):
		return negation(parseTokens(tokens[1:]))
	case len(tokens) == 1 && tokens[0][0] != '$':
		return flag(tokens[0])
	default:
		return flag("(" + spell(tokens) + ")")
	}
}

func parseComparison(left []string, relation string, right []string) *condition {
	_, leads := literal(left)
	with, follows := literal(right)
	if !follows && (leads || spell(left) > spell(right)) {
		left, relation, right = right, mirrored[relation], left
		with, follows = literal(right)
	}
	if !follows || len(left) == 0 || math.IsNaN(with.number) && relation != mirrored[relation] {
		return flag("(" + spell(left) + " " + relation + " " + spell(right) + ")")
	}
	return &condition{op: relation, term: spell(left), with: with}
}

func literal(tokens []string) (value, bool) {
	text := strings.Join(tokens, "")
	v := word(text)
	if len(tokens) == 1 && len(text) > 1 && (text[0] == '\'' || text[0] == '"') {
		v.text, v.quoted = text[1:len(text)-1], true
	}
	if number.MatchString(v.text) {
		v.number, _ = strconv.ParseFloat(v.text, 64) // too large a one is infinite
		return v, true
	}
	return v, v.quoted || text == "true" || text == "false" || text == "null"
}

// spell joins tokens, with spaces only where they are needed or usual.
func spell(tokens []string) string {
	var b strings.Builder
	for i, t := range tokens {
		if i > 0 && !strings.Contains("/()[],@", t) && !strings.Contains("/([@!", tokens[i-1]) {
			b.WriteByte(' ')
		}
		if t[0] == '"' && !strings.Contains(t, "'") {
			t = strings.ReplaceAll(t, `"`, "'")
		}
		b.WriteString(t)
	}
	return b.String()
}

// representatives returns a value for each case that comparisons with the
// literals can tell apart. whole leaves out fractions and what is no number.
func representatives(literals []value, whole bool) (values []value) {
	var numbers []float64
	onlyFlags := true
	for _, l := range literals {
		onlyFlags = onlyFlags && !l.quoted && (l.text == "true" || l.text == "false")
		if !math.IsNaN(l.number) {
			numbers = append(numbers, l.number)
		}
		if !slices.ContainsFunc(values, func(v value) bool { return v.text == l.text }) {
			values = append(values, l)
		}
	}
	if onlyFlags {
		return []value{word("true"), word("false")}
	}
	if len(numbers) == 0 {
		return append(values, word("(another value)"))
	}
	slices.Sort(numbers)
	numbers = slices.Compact(numbers)
	var between []value
	for i, n := range numbers {
		if above := math.Floor(n) + 1; i+1 == len(numbers) || above < numbers[i+1] {
			between = append(between, numeral(above))
		} else if !whole {
			between = append(between, numeral((n+numbers[i+1])/2))
		}
	}
	return slices.Concat(between, []value{numeral(math.Ceil(numbers[0]) - 1)}, values)
}
