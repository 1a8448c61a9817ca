package values

import (
	"math"
	"strings"
)

// A Dialect is the way in which a language converts and compares values.
type Dialect uint8

// The dialects. The variables of all but XPath are of the kind [Dynamic].
const (
	XPath  Dialect = iota
	JUEL           // converts one side of a comparison to the type of the other
	FEEL           // converts nothing; what makes no sense is null, which is neither true nor false
	Groovy         // converts nothing; null is less than all else
)

// A dynamic value has a text that shows its type: a string is in single quotes, a
// number or a boolean is bare, and null is empty. The class of all other text holds the
// strings and objects that nothing names. A number's classes that are no literal also
// hold the strings which JUEL converts to it, such as "05".
//
// A value from outside is taken to be null, or of a type that its variable is compared
// with or given somewhere. Where an engine would throw, any answer keeps all runs.
const (
	null = ""
	// oddTrue stands for the strings that Java takes for true and that nothing names.
	oddTrue = "'tRUE'"
)

// answers is a set of the results that a test may have.
type answers uint8

const (
	yes answers = 1 << iota
	no
	neither
)

func answer(b bool) answers {
	if b {
		return yes
	}
	return no
}

func (a answers) negated() answers { return a&neither | a&yes<<1 | a&no>>1 }

func classOf(text string) class {
	n := ToNumber(text)
	return class{text: text, number: n, literal: true, low: n, high: n}
}

func (c class) isNull() bool    { return c.text == null }
func (c class) isBoolean() bool { return c.text == "true" || c.text == "false" }
func (c class) isString() bool  { return strings.HasPrefix(c.text, "'") }
func (c class) isNumber() bool  { return !math.IsNaN(c.number) }

// isUnnamed reports whether no literal of its type is known to meet the class.
func (c class) isUnnamed() bool {
	return !c.literal && (!c.isNumber() || math.IsInf(c.low, -1) && math.IsInf(c.high, 1))
}

func (c class) unquoted() string { return c.text[1 : len(c.text)-1] }

// asBoolean and asNumber are the conversions of JUEL.
func (c class) asBoolean() bool { return c.text == "true" || strings.EqualFold(c.text, "'true'") }

func (c class) asNumber() float64 {
	switch {
	case c.text == "''":
		return 0
	case c.isString():
		return ToNumber(c.unquoted())
	default:
		return c.number
	}
}

// truth is what a value counts as where a boolean is needed.
func (d Dialect) truth(c class) answers {
	switch {
	case d == JUEL || c.isBoolean():
		return answer(c.asBoolean())
	case d == FEEL:
		return neither
	case c.isNull():
		return no
	default:
		return yes | no
	}
}

// compare relates any class to a literal.
func (d Dialect) compare(a class, relation string, b class) answers {
	switch {
	case relation == "=":
		return d.equal(a, b)
	case relation == "!=":
		return d.equal(a, b).negated()
	case a.isNumber() && b.isNumber():
		return answer(compareNumbers(a.number, relation, b.number))
	case d == FEEL && b.isNumber():
		return no | neither // by the engine's version
	case d == FEEL:
		return yes | no | neither
	case d == JUEL && a.isNull() != b.isNull():
		return no
	case d == JUEL && b.isNumber() && (!a.isString() || !isDisputed(a.unquoted())):
		return answer(compareNumbers(a.asNumber(), relation, b.number))
	default:
		return yes | no
	}
}

func (d Dialect) equal(a, b class) answers {
	switch {
	case a.isNull() || b.isNull(), a.isString() && b.isString(), a.isBoolean() && b.isBoolean():
		return answer(a.text == b.text)
	case a.isNumber() && b.isNumber() && d == Groovy && !a.literal && a.number == b.number:
		return yes | no
	case a.isNumber() && b.isNumber():
		return answer(a.number == b.number)
	case d == JUEL:
		return equalInJUEL(a, b)
	case a.isUnnamed():
		return no
	case d == FEEL:
		return no | neither
	case a.isNumber() && len(b.text) == len("'c'"), b.isNumber() && len(a.text) == len("'c'"):
		return yes | no // to Groovy a character is a number
	default:
		return no
	}
}

// equalInJUEL compares values of two types.
func equalInJUEL(a, b class) answers {
	switch {
	case a.isBoolean() || b.isBoolean():
		return answer(a.asBoolean() == b.asBoolean())
	case a.isUnnamed():
		return no
	case a.isString() && isDisputed(a.unquoted()), b.isString() && isDisputed(b.unquoted()):
		return yes | no
	case a.asNumber() == b.asNumber() && !a.literal:
		return yes | no // 5.0 equals "5", and "05" does not
	default:
		return answer(a.asNumber() == b.asNumber())
	}
}

// identical is Java's equals. An Integer is no Long, so equal numbers leave it open.
func identical(a, b class) answers {
	if a.isNumber() && a.number == b.number {
		return yes | no
	}
	return answer(a.text == b.text)
}

// emptiness is JUEL's operator empty. What nothing names may be an empty list.
func emptiness(c class) answers {
	if !c.literal && !c.isNumber() {
		return yes | no
	}
	return answer(c.isNull() || c.text == "''")
}
