package turtle

import (
	"fmt"
	"math/big"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An Error is a mistake at one place in a text.
type Error struct {
	// Line counts from 0.
	Line    int
	Message string
}

func (e *Error) Error() string { return e.Message }

// A Scanner reads terms and punctuation. It keeps its first error, and from then on
// sees only the end of the text, so that every rule of a grammar returns at once.
type Scanner struct {
	text, rest string
	prefixes   Prefixes
	depth      int
	err        *Error
}

// NewScanner starts at the beginning of a text.
func NewScanner(text string, prefixes Prefixes) *Scanner {
	return &Scanner{text: text, rest: text, prefixes: prefixes}
}

// maxDepth limits the nesting of brackets, and with it every recursion over what is read.
const maxDepth = 200

const (
	name    = `[\pL_][\pL\pN_]*`
	local   = `(?:[\pL\pN_:%-]|\\[^\s]|\.+[\pL\pN_:%-])*`
	numeral = `[+-]?(?:\d*\.\d+|\d+)(?:[eE][+-]?\d{1,3})?`
)

var (
	space = regexp.MustCompile(`^(?:[\s\x{a0}]|#.*)*`)
	// An IRI starts with no $ or ?, so that "<" can also compare two terms.
	iri       = regexp.MustCompile(`^<((?:[^\s<>"$?=][^\s<>"]*)?)>`)
	prefixed  = regexp.MustCompile(`^((?:[\pL_](?:[\pL\pN_.-]*[\pL\pN_-])?)?):(` + local + `)`)
	unknown   = regexp.MustCompile(`^([?$])(` + name + `)`)
	number    = regexp.MustCompile(`^` + numeral)
	onlyDigit = regexp.MustCompile(`^` + numeral + `$`)
	quoted    = regexp.MustCompile(`^(?s:"""((?:"{0,2}(?:[^"\\]|\\.))*)"""|'''((?:'{0,2}(?:[^'\\]|\\.))*)'''|"((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)')`)
	language  = regexp.MustCompile(`^@[a-zA-Z]+(?:-[a-zA-Z0-9]+)*`)
	word      = regexp.MustCompile(`^@?[\pL\pN_:-]+`)
	escape    = regexp.MustCompile(`\\(?:u[[:xdigit:]]{4}|U[[:xdigit:]]{8}|.)`)

	numeric = strings.Fields(`integer decimal double float int long short byte nonNegativeInteger positiveInteger`)
)

// Fail records a mistake at the present place.
func (s *Scanner) Fail(format string, args ...any) {
	if s.err == nil {
		s.err = &Error{strings.Count(s.text[:len(s.text)-len(s.rest)], "\n"), fmt.Sprintf(format, args...)}
	}
	s.rest = ""
}

// Expected records that something else should stand here.
func (s *Scanner) Expected(what string) {
	if s.AtEnd() {
		s.Fail("expected %s, but the text ends", what)
	} else {
		s.Fail("expected %s, found %.20q", what, strings.Fields(s.rest + " ?")[0])
	}
}

// Err returns the first mistake as an [*Error], or nil.
func (s *Scanner) Err() error {
	if s.err == nil {
		return nil
	}
	return s.err
}

// AtEnd reports whether only space and comments are left.
func (s *Scanner) AtEnd() bool {
	s.rest = s.rest[len(space.FindString(s.rest)):]
	return s.rest == ""
}

func (s *Scanner) take(pattern *regexp.Regexp) []string {
	if s.AtEnd() {
		return nil
	}
	found := pattern.FindStringSubmatch(s.rest)
	if found != nil {
		s.rest = s.rest[len(found[0]):]
	}
	return found
}

// Accept takes the first of some symbols or keywords that comes next, and returns it or "".
func (s *Scanner) Accept(choices ...string) string {
	for _, choice := range choices {
		if s.AtEnd() {
			break
		}
		next := s.rest[:min(len(choice), len(s.rest))]
		if choice != "-" && word.MatchString(choice) {
			next = word.FindString(s.rest)
		}
		if strings.EqualFold(next, choice) {
			s.rest = s.rest[len(next):]
			return choice
		}
	}
	return ""
}

// Require takes a symbol that has to come next.
func (s *Scanner) Require(symbol string) {
	if s.Accept(symbol) == "" {
		s.Expected(strconv.Quote(symbol))
	}
}

// Nested reads something within brackets.
func (s *Scanner) Nested(read func()) {
	s.depth++
	if s.depth > maxDepth {
		s.Fail("brackets are nested more than %d deep", maxDepth)
	} else {
		read()
	}
	s.depth--
}

// Term reads a term that has no brackets.
func (s *Scanner) Term() Term {
	if found := s.take(unknown); found != nil {
		return Term{Kind: map[string]Kind{"?": Variable, "$": Parameter}[found[1]], Value: found[2]}
	}
	if found := s.take(number); found != nil {
		return numberOf(found[0])
	}
	if found := s.take(quoted); found != nil {
		return s.literal(unescape(strings.Join(found[1:], "")))
	}
	if truth := s.Accept("true", "false"); truth != "" {
		return Term{Kind: Literal, Value: truth, Type: xsd + "boolean"}
	}
	return s.resource()
}

// base is the key under which Prefixes has the base of relative IRIs. No prefix can spell it.
const base = "@base"

func (s *Scanner) resource() Term {
	if found := s.take(iri); found != nil {
		return Term{Value: resolve(s.prefixes[base], unescape(found[1]))}
	}
	found := s.take(prefixed)
	if found == nil {
		s.Expected(`a name such as ex:a, a "text", a number, a ?variable or a $parameter`)
		return Term{}
	}
	if found[1] == "_" {
		return Term{Kind: Blank, Value: found[2]}
	}
	namespace, declared := s.prefixes[found[1]]
	if !declared {
		s.Fail("the prefix %q is not declared; add @prefix %s: <...> . to the net's <prefixes>", found[1]+":", found[1])
	}
	return Term{Value: namespace + strings.ReplaceAll(found[2], `\`, "")}
}

func resolve(base, reference string) string {
	from, err := url.Parse(base)
	if base == "" || err != nil || strings.Contains(reference, ":") {
		return reference
	}
	if to, err := from.Parse(reference); err == nil {
		return to.String() + strings.Repeat("#", strings.Count(reference, "#")-strings.Count(to.String(), "#"))
	}
	return reference
}

func (s *Scanner) literal(text string) Term {
	if found := s.take(language); found != nil {
		return Term{Kind: Literal, Value: text, Type: strings.ToLower(found[0])}
	}
	if s.Accept("^^") == "" {
		return Term{Kind: Literal, Value: text}
	}
	datatype := s.resource().Value
	switch kind, standard := strings.CutPrefix(datatype, xsd); {
	case standard && kind == "string":
		datatype = ""
	case standard && slices.Contains(numeric, kind) && onlyDigit.MatchString(text):
		return numberOf(text)
	}
	return Term{Kind: Literal, Value: text, Type: datatype}
}

func numberOf(numeral string) Term {
	n, _ := new(big.Rat).SetString(numeral) // it has matched
	return NumberOf(n)
}

func unescape(text string) string {
	return escape.ReplaceAllStringFunc(text, func(sequence string) string {
		if c, _, _, err := strconv.UnquoteChar(sequence, 0); err == nil {
			return string(c)
		}
		return sequence[1:]
	})
}
