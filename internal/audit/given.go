package audit

import (
	"cmp"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/expr/xpath"
	"github.com/bpelcheck/bpelcheck/internal/eventlog"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/rules/names"
)

// Attributes lists the keys of those that the conditions of the rules may speak of.
func Attributes(list []*rules.Rule) (keys []string) {
	var visit func(e *expr.Expr)
	visit = func(e *expr.Expr) {
		keys = append(keys, keysOf(e)...)
		for _, arg := range e.Args {
			visit(arg)
		}
	}
	for _, r := range list {
		if e, err := xpath.Parse(r.Given.Value); err == nil {
			visit(e)
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// keysOf lists what a variable or path may be called in a log: all of it, or else its last name.
func keysOf(e *expr.Expr) []string {
	if e.Kind != expr.Variable && e.Kind != expr.Path {
		return nil
	}
	text := strings.TrimSuffix(e.String(), "/text()")
	return []string{eventlog.Key(text), eventlog.Key(text[strings.LastIndexAny(text, "$./:")+1:])}
}

// A value is text from the log or the condition. The empty one is missing.
type value string

const yes, no value = "true", "false"

func truth(b bool) value {
	if b {
		return yes
	}
	return no
}

func (v value) isTrue() bool {
	return !slices.Contains([]string{"", "false", "0", "0.0", "no"}, strings.ToLower(string(v)))
}

// decimalComma is a comma that cannot be one between thousands.
var decimalComma = regexp.MustCompile(`^[-+]?(?:\d+,(?:\d{1,2}|\d{4,})|0,\d+)$`)

func (v value) number() (float64, bool) {
	text := string(v)
	if strings.Contains(text, ",") && decimalComma.MatchString(text) {
		text = strings.Replace(text, ",", ".", 1)
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil
}

func numeral(n float64) value { return value(strconv.FormatFloat(n, 'f', -1, 64)) }

// A term is a compiled part of a condition. It is given [eventlog.Case.Values].
type term func(values []string) (value, error)

// A compiler makes terms for one log.
type compiler struct {
	log  *eventlog.Log
	keys []string
}

func (c compiler) condition(text string) (term, error) {
	e, err := xpath.Parse(text)
	if err != nil {
		return nil, err
	}
	return c.compile(e)
}

func (c compiler) compile(e *expr.Expr) (term, error) {
	switch e.Kind {
	case expr.Number, expr.String:
		return func([]string) (value, error) { return value(e.Text), nil }, nil
	case expr.Variable, expr.Path:
		return c.attribute(e)
	}
	apply := operation(e)
	if apply == nil {
		return nil, fmt.Errorf("%s with %d arguments cannot be evaluated on a log", e.Text, len(e.Args))
	}
	terms, args := make([]term, len(e.Args)), make([]value, len(e.Args))
	for i, arg := range e.Args {
		var err error
		terms[i], err = c.compile(arg)
		if err != nil {
			return nil, err
		}
	}
	return func(values []string) (result value, err error) {
		for i, t := range terms {
			args[i], err = t(values)
			if err != nil {
				return "", err
			}
			if e.Text == "and" && !args[i].isTrue() || e.Text == "or" && args[i].isTrue() {
				return truth(args[i].isTrue()), nil
			}
		}
		return apply(args)
	}, nil
}

func (c compiler) attribute(e *expr.Expr) (term, error) {
	if slices.ContainsFunc(e.Steps, func(s expr.Step) bool { return len(s.Predicates) > 0 }) {
		return nil, fmt.Errorf("the attributes of a log are single values, so %s can have no predicate", e)
	}
	guess := names.NewGuess(strings.TrimPrefix(e.String(), "$"))
	for _, key := range keysOf(e) {
		for _, name := range c.log.Attributes {
			if place := slices.Index(c.keys, key); place >= 0 && slices.Contains(eventlog.Keys(name), key) {
				return func(values []string) (value, error) { return value(values[place]), nil }, nil
			}
			guess.Consider(name, "$"+strings.ReplaceAll(name, " ", "_"))
		}
	}
	if guess.Best != "" {
		return nil, fmt.Errorf("the log has no attribute %s; did you mean %s?", e, guess.Best)
	}
	return nil, fmt.Errorf("the log has no attribute %s", e)
}

// operation returns the meaning of an operator or function, or nil.
func operation(e *expr.Expr) func([]value) (value, error) {
	simple := func(f func(v []value) value) func([]value) (value, error) {
		return func(v []value) (value, error) { return f(v), nil }
	}
	onText := func(f func(a, b string) bool) func([]value) (value, error) {
		return simple(func(v []value) value { return truth(f(string(v[0]), string(v[1]))) })
	}
	switch name := names.LocalName(e.Text); {
	case name == "and", name == "true":
		return simple(func([]value) value { return yes })
	case name == "or", name == "false":
		return simple(func([]value) value { return no })
	case e.Kind == expr.Operator && relations[name] != nil:
		return func(v []value) (value, error) { return compare(e, v[0], v[1]) }
	case e.Kind == expr.Operator && arithmetic[name] != nil:
		return func(v []value) (value, error) { return calculate(name, v) }
	default:
		return map[string]func([]value) (value, error){
			"not/1":           simple(func(v []value) value { return truth(!v[0].isTrue()) }),
			"boolean/1":       simple(func(v []value) value { return truth(v[0].isTrue()) }),
			"exists/1":        simple(func(v []value) value { return truth(v[0] != "") }),
			"string/1":        simple(func(v []value) value { return v[0] }),
			"number/1":        func(v []value) (value, error) { return calculate("+", v) },
			"string-length/1": simple(func(v []value) value { return numeral(float64(utf8.RuneCountInString(string(v[0])))) }),
			"lower-case/1":    simple(func(v []value) value { return value(strings.ToLower(string(v[0]))) }),
			"upper-case/1":    simple(func(v []value) value { return value(strings.ToUpper(string(v[0]))) }),
			"contains/2":      onText(strings.Contains),
			"starts-with/2":   onText(strings.HasPrefix),
			"ends-with/2":     onText(strings.HasSuffix),
		}[name+"/"+strconv.Itoa(len(e.Args))]
	}
}

var relations = map[string][]int{"=": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}

var arithmetic = map[string]func(a, b float64) float64{
	"+": func(a, b float64) float64 { return a + b }, "-": func(a, b float64) float64 { return a - b },
	"*": func(a, b float64) float64 { return a * b }, "div": func(a, b float64) float64 { return a / b }, "mod": math.Mod,
}

// errNoNumber stops the audit of a rule. XPath would make the comparison false,
// and so leave the case out without a word.
func errNoNumber(v value) error {
	return fmt.Errorf("%q is no number; write it as in 1234.5", string(v))
}

func calculate(operator string, args []value) (value, error) {
	var n [2]float64
	for i, v := range args {
		x, ok := v.number()
		if v == "" {
			return "", nil
		} else if !ok {
			return "", errNoNumber(v)
		}
		n[2-len(args)+i] = x
	}
	return numeral(arithmetic[operator](n[0], n[1])), nil
}

// compare is false if a value is missing, as in XPath, unless it is held against the empty string.
func compare(e *expr.Expr, a, b value) (value, error) {
	has := func(kind expr.Kind) bool { return e.Args[0].Kind == kind || e.Args[1].Kind == kind }
	x, xOK := a.number()
	y, yOK := b.number()
	ordered, order := e.Text != "=" && e.Text != "!=", strings.Compare(string(a), string(b))
	switch {
	case (a == "" || b == "") && !slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return arg.Kind == expr.String && arg.Text == "" }):
		return no, nil
	case xOK && yOK && (ordered || !has(expr.String)):
		if math.IsNaN(x) || math.IsNaN(y) {
			return no, nil
		}
		order = cmp.Compare(x, y)
	case isBoolean(a) || isBoolean(b):
		if (has(expr.Call) || isBoolean(a) && isBoolean(b)) && a.isTrue() == b.isTrue() {
			order = 0
		}
	case ordered || has(expr.Number):
		s, sOK := eventlog.ParseTime(string(a))
		t, tOK := eventlog.ParseTime(string(b))
		switch {
		case sOK && tOK:
			order = s.Compare(t)
		case xOK:
			return "", errNoNumber(b)
		case yOK:
			return "", errNoNumber(a)
		default:
			return "", fmt.Errorf("%q and %q are not both numbers, nor both dates that start with the year", string(a), string(b))
		}
	}
	return truth(slices.Contains(relations[e.Text], order)), nil
}

func isBoolean(v value) bool {
	return strings.EqualFold(string(v), string(yes)) || strings.EqualFold(string(v), string(no))
}
