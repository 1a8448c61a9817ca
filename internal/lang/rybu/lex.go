package rybu

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	numberToken
	signToken
)

type token struct {
	kind         tokenKind
	text         string
	line, column int
	spaced       bool // white space or a comment comes before it
}

func (t token) width() int { return max(1, utf8.RuneCountInString(t.text)) }

func (t token) String() string {
	if t.kind == endToken {
		return "the end of the file"
	}
	return `"` + t.text + `"`
}

// lexeme has a group for what is skipped, and then one for each kind of token.
var lexeme = regexp.MustCompile(`^(?:([\s\pZ\p{Cf}]+|(?:--|//).*|/\*(?s:.*?)(?:\*/|$))|([\pL_][\pL\pM\pN_]*)|([0-9]+)|(->|\.\.|[-+%=!<>]=|&&|\|\||.))`)

// lex returns the tokens of the file, and after them an endToken.
func lex(log *mistakes) []token {
	var tokens []token
	next := token{line: 1, column: 1}
	for rest := log.file.Text; rest != ""; rest = rest[len(next.text):] {
		groups := lexeme.FindStringSubmatch(rest)
		next.text = groups[0]
		for kind := wordToken; kind <= signToken; kind++ {
			if groups[kind+1] != "" {
				next.kind = kind
				tokens = append(tokens, next)
			}
		}
		if comment, ok := strings.CutPrefix(next.text, "/*"); ok && !strings.HasSuffix(comment, "*/") {
			log.add(token{text: "/*", line: next.line, column: next.column}, codeSyntax, "this comment is never closed")
		}
		next.spaced = groups[1] != ""
		lastBreak := strings.LastIndexByte(next.text, '\n')
		if lastBreak >= 0 {
			next.line, next.column = next.line+strings.Count(next.text, "\n"), 1
		}
		next.column += utf8.RuneCountInString(next.text[lastBreak+1:])
	}
	end := token{line: 1, column: 1}
	if len(tokens) > 0 {
		last := tokens[len(tokens)-1]
		end.line, end.column = last.line, last.column+last.width()
	}
	return append(tokens, end)
}

// spell writes tokens on one line.
func spell(tokens []token) string {
	var text strings.Builder
	for i, t := range tokens {
		if i > 0 && t.spaced {
			text.WriteByte(' ')
		}
		text.WriteString(t.text)
	}
	return text.String()
}
