package ctl

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An Error is a mistake at one place in a formula.
type Error struct {
	Column  int // in characters from the start of the formula, from 1
	Message string
}

func (e *Error) Error() string { return fmt.Sprintf("column %d: %s", e.Column, e.Message) }

// A token is a symbol, a word or, with no text, the end of the formula.
type token struct {
	text   string
	column int
	word   bool
}

func (t token) String() string {
	if t.text == "" {
		return "the end of the formula"
	}
	return fmt.Sprintf("%q", t.text)
}

// symbols has the longer of two spellings first.
var symbols = []string{"->", "<=", ">=", "!=", "==", "&&", "||", "(", ")", "[", "]", ",", "!", "&", "|", "<", ">", "="}

var synonyms = map[string]string{"==": "=", "&&": "&", "||": "|"}

func symbolAt(s string) string {
	for _, symbol := range symbols {
		if strings.HasPrefix(s, symbol) {
			return symbol
		}
	}
	return ""
}

func lex(text string) ([]token, error) {
	var tokens []token
	column := 1
	for text != "" {
		r, size := utf8.DecodeRuneInString(text)
		switch symbol := symbolAt(text); {
		case unicode.IsSpace(r):
		case symbol != "":
			size = len(symbol)
			if usual, ok := synonyms[symbol]; ok {
				symbol = usual
			}
			tokens = append(tokens, token{text: symbol, column: column})
		default:
			var closed bool
			size, closed = wordLength(text)
			if !closed {
				return nil, &Error{column, "a quote in this name is never closed"}
			}
			tokens = append(tokens, token{text: text[:size], column: column, word: true})
		}
		column += utf8.RuneCountInString(text[:size])
		text = text[size:]
	}
	return append(tokens, token{column: column}), nil
}

// wordLength measures the word at the start of s. Any part of a word can be
// quoted, as in when:"a > b".
func wordLength(s string) (length int, closed bool) {
	quoted := false
	for length < len(s) {
		r, size := utf8.DecodeRuneInString(s[length:])
		switch {
		case r == '"':
			quoted = !quoted
		case quoted && isEscape(s[length:]):
			size++
		case !quoted && (unicode.IsSpace(r) || symbolAt(s[length:]) != ""):
			return length, true
		}
		length += size
	}
	return length, !quoted
}
