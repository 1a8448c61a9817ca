package xpath

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	symbol tokenKind = iota
	word
	digits
	quoted
	end
)

type token struct {
	kind tokenKind
	text string
}

// symbols has the longer spellings first.
var symbols = strings.Fields(":: // .. != <= >= ( ) [ ] , / . @ $ * + - = < > |")

func split(text string) (tokens []token, err error) {
	for text = strings.TrimSpace(text); text != ""; text = strings.TrimSpace(text) {
		if len(tokens) == maxTokens {
			return nil, fmt.Errorf("it has more than %d words and signs", maxTokens)
		}
		var t token
		t, text, err = scan(text)
		if err != nil {
			return nil, err
		}
		tokens = append(tokens, t)
	}
	return tokens, nil
}

func scan(text string) (t token, rest string, err error) {
	first, _ := utf8.DecodeRuneInString(text)
	switch {
	case first == '"' || first == '\'':
		value, rest, closed := strings.Cut(text[1:], text[:1])
		if !closed {
			return t, "", errors.New("a quotation mark is not closed")
		}
		return token{quoted, value}, rest, nil
	case isDigit(first) || first == '.' && len(text) > 1 && isDigit(rune(text[1])):
		rest = strings.TrimLeftFunc(strings.TrimPrefix(strings.TrimLeftFunc(text, isDigit), "."), isDigit)
		return token{digits, text[:len(text)-len(rest)]}, rest, nil
	case startsName(first):
		rest = strings.TrimLeftFunc(text, inName)
		if local, ok := strings.CutPrefix(rest, ":"); ok {
			if next, _ := utf8.DecodeRuneInString(local); next == '*' {
				rest = local[1:]
			} else if startsName(next) {
				rest = strings.TrimLeftFunc(local, inName)
			}
		}
		return token{word, text[:len(text)-len(rest)]}, rest, nil
	}
	for _, s := range symbols {
		if rest, ok := strings.CutPrefix(text, s); ok {
			return token{symbol, s}, rest, nil
		}
	}
	return t, "", fmt.Errorf("%q is not expected", first)
}

func isDigit(c rune) bool    { return '0' <= c && c <= '9' }
func startsName(c rune) bool { return c == '_' || unicode.IsLetter(c) }
func inName(c rune) bool {
	return startsName(c) || c == '-' || c == '.' || unicode.IsDigit(c) || unicode.IsMark(c)
}
