package infix

import (
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

type tokenKind uint8

const (
	end tokenKind = iota
	symbol
	word
	digits
	quoted
)

type token struct {
	kind tokenKind
	text string
}

// lexeme has a group for each kind of token, in their order. A backslash may
// escape only a quote or itself: the languages differ on all else.
var lexeme = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:([=!<>]=|&&|\|\||\.\.|[-+*/%=!<>?:.,()\[\]])|([\pL_][\pL\pN_]*)|([0-9]+(?:\.[0-9]+)?)|` +
		`("(?:[^"\\]|\\["\\])*"|'(?:[^'\\]|\\['\\])*'))`)
})

var suffix = sync.OnceValue(func() map[tokenKind]*regexp.Regexp {
	return map[tokenKind]*regexp.Regexp{word: regexp.MustCompile(`^'`), digits: regexp.MustCompile(`^[eE][-+]?[0-9]+`)}
})

var unescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`, `\'`, `'`)

func (g *grammar) split(text string) (tokens []token, err error) {
	for {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
		if text == "" {
			return tokens, nil
		}
		if len(tokens) == maxTokens {
			return nil, fmt.Errorf("it has more than %d tokens", maxTokens)
		}
		groups := lexeme().FindStringSubmatch(text)
		if groups == nil || g.isForeign(groups[0]) {
			first, _ := utf8.DecodeRuneInString(text)
			return nil, fmt.Errorf("%q is not expected", first)
		}
		t := token{symbol, groups[0]}
		for groups[t.kind] == "" {
			t.kind++
		}
		if t.kind == quoted {
			t.text = unescaper.Replace(t.text[1 : len(t.text)-1])
		}
		text = text[len(groups[0]):]
		if g.suffixes && suffix()[t.kind] != nil {
			more := suffix()[t.kind].FindString(text)
			t.text, text = t.text+more, text[len(more):]
		}
		tokens = append(tokens, t)
	}
}

// isForeign reports whether a lexeme is no plain literal in this language, though it looks like one.
func (g *grammar) isForeign(lexeme string) bool {
	isOctal := len(lexeme) > 1 && lexeme[0] == '0' && lexeme[1] != '.'
	return g.feel && lexeme[0] == '\'' || g.interpolates && (isOctal || lexeme[0] == '"' && strings.Contains(lexeme, "$"))
}
