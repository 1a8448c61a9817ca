package propols

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols/internal/yamltree"
)

var (
	verbs      = []string{"Precedes", "LeadsTo", "PLeadsTo", "RespondsTo", "Exists", "IsAbsent", "IsUniversal"}
	scopeWords = []string{"Globally", "Before", "After", "Between"}
	operators  = []string{"And", "Or", "Xor", "Imply"}
	keywords   = slices.Concat(verbs, scopeWords, operators, []string{"Not", "Then", "Until"})
	kinds      = []string{
		string(Receive), string(Reply), string(ReplyOK), string(ReplyFault), string(Invoke), string(Response), string(Call),
		string(Activity), string(Started), string(Done), string(Failed), string(Fault),
		string(Alarm), string(Link), string(When), string(End), string(Catch), string(Recovery), string(OfKind), string(Lane),
	}
	// infixes are keywords only after an event, so they need no quotes as names.
	infixes = []string{string(AllOf), string(Except), "Within", "SeparateFrom"}
	// allVerbs are in the order of patternKeys.
	allVerbs = append(slices.Clone(verbs), "SeparateFrom")
)

// spelling returns the choice that equals word but for letter case, or "".
func spelling(word string, choices []string) string {
	for _, choice := range choices {
		if len(choice) == len(word) && strings.EqualFold(choice, word) {
			return choice
		}
	}
	return ""
}

// A token is a keyword, a bracket, a bar or a name. The last one is empty.
type token struct {
	text string // as written
	// symbol is the keyword in its usual spelling, or the sign. A name has none.
	symbol string
	pos    Pos
	// holdsVerb marks a "(" that groups patterns rather than events.
	holdsVerb bool
}

func (t token) isName() bool { return t.symbol == "" && t.text != "" }

func (t token) String() string {
	if t.text == "" {
		return "the end"
	}
	return cite(t.text)
}

// maxTokens is far more than MaxPatterns ordinary patterns need.
const maxTokens = 8 * MaxPatterns

// lex cuts a text into tokens. It returns nil after a mistake.
func (r *reader) lex(n *yamltree.Node) []token {
	var tokens []token
	var open []int
	text, locate := n.Text, n.Locator()
	for end := 0; ; {
		start := len(text) - len(strings.TrimLeftFunc(text[end:], unicode.IsSpace))
		if start == len(text) {
			return append(tokens, token{pos: Pos(locate(end, end))})
		}
		length, closed := tokenLength(text[start:])
		end = start + length
		t := token{text: text[start:end], symbol: spelling(text[start:end], keywords), pos: Pos(locate(start, end))}
		if n := len(tokens); t.symbol == "" && n > 0 && (tokens[n-1].isName() || tokens[n-1].symbol == ")" || t.text != string(AllOf) && tokens[n-1].symbol == "Globally") {
			t.symbol = spelling(t.text, infixes)
		}
		switch {
		case !closed:
			r.fail(t.pos, codeSyntax, `a quote is not closed; within quotes, write \" for a quote`)
			return nil
		case len(open) > 2*MaxDepth:
			r.tooDeep(t.pos)
			return nil
		case len(tokens) > maxTokens:
			r.tooMany(t.pos)
			return nil
		case t.text == "(":
			t.symbol, open = t.text, append(open, len(tokens))
		case t.text == ")":
			t.symbol, open = t.text, open[:max(0, len(open)-1)]
		case t.text == "|":
			t.symbol = t.text
		case slices.Contains(allVerbs, t.symbol):
			for i := len(open) - 1; i >= 0 && !tokens[open[i]].holdsVerb; i-- {
				tokens[open[i]].holdsVerb = true
			}
		}
		tokens = append(tokens, t)
	}
}

func endsName(c rune) bool { return unicode.IsSpace(c) || c == '(' || c == ')' || c == '|' }

// tokenLength measures the token at the start of text, and reports whether its
// quotes are closed.
func tokenLength(text string) (length int, closed bool) {
	for length < len(text) {
		c, size := utf8.DecodeRuneInString(text[length:])
		if endsName(c) || c == '&' && hasKind(text[length+1:]) { // "R&D" is a name
			return max(length, 1), true
		}
		if isQuote(c) {
			_, size = unquote(text[length:])
			if size == 0 {
				return len(text), false
			}
		}
		length += size
	}
	return length, true
}

// selector splits a name into its parts. Colons and slashes within quotes are
// ordinary characters.
func (r *reader) selector(text string, pos Pos) Selector {
	var plain []byte
	colon, slash := -1, -1
	for i := 0; i < len(text); i++ {
		if part, size := unquote(text[i:]); size > 0 {
			plain, i = append(plain, part...), i+size-1
			continue
		}
		if colon < 0 && text[i] == ':' {
			colon = len(plain)
		} else if colon < 0 && text[i] == '/' {
			slash = len(plain)
		}
		plain = append(plain, text[i])
	}
	s := Selector{Name: string(plain[colon+1:]), Pos: pos}
	if colon >= 0 {
		written := string(plain[slash+1 : colon])
		s.Process, s.Kind = string(plain[:max(slash, 0)]), Kind(spelling(written, kinds))
		if s.Kind == Bare {
			r.fail(pos, codeSyntax, "%s is no kind of step (a name with a colon goes in double quotes); %s", cite(written), advise(written, kinds))
		}
	}
	return r.checked(s)
}

// checked reports a selector that can match nothing in any process.
func (r *reader) checked(s Selector) Selector {
	ends := system.OutcomeNames[:system.Endless]
	if s.Kind == End || s.Kind == OfKind {
		s.Name = strings.ToLower(s.Name)
	}
	sorts := texts(system.ActivityKinds, func(k system.ActivityKind) string { return string(k) })
	switch {
	case strings.TrimSpace(s.Name) == "" && s.Kind == Bare:
		r.fail(s.Pos, codeSyntax, "a name cannot be empty")
	case strings.TrimSpace(s.Name) == "":
		r.fail(s.Pos, codeSyntax, `a name has to follow "%s:", with no space between`, s.Kind)
	case s.Kind == OfKind && !slices.Contains(sorts, s.Name):
		r.fail(s.Pos, codeSyntax, "%s is no kind of activity; %s", cite(s.Name), advise(s.Name, sorts))
	case s.Kind != End || strings.Contains(s.Name, "*") || slices.Contains(ends, s.Name):
	case s.Name == system.Endless.String():
		r.fail(s.Pos, codeSyntax, `an endless run has no end: step; to forbid such runs, write "end:* Exists"`)
	default:
		r.fail(s.Pos, codeSyntax, "no run ends %s; %s", cite(s.Name), advise(s.Name, ends))
	}
	return s
}
