package propols

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// closers has, for each mark that opens a quotation, those that close it. Word
// processors put in the typographic ones, which differ from language to language.
var closers = map[rune]string{'"': `"`, '“': `”“"`, '”': `”“"`, '„': `“”"`, '«': "»", '‘': "’'", '‚': "‘’"}

func isQuote(c rune) bool { return closers[c] != "" }

// unquote reads the quoted part at the start of text, and returns it and how
// long it is as written, or 0 if there is none or it is not closed. A backslash
// is special only in front of a straight quote or another backslash.
func unquote(text string) (string, int) {
	open, i := utf8.DecodeRuneInString(text)
	var b strings.Builder
	for isQuote(open) && i < len(text) {
		c, size := utf8.DecodeRuneInString(text[i:])
		next, _ := utf8.DecodeRuneInString(text[i+size:])
		apostrophe := (c == '’' || c == '\'') && unicode.IsLetter(next)
		if strings.ContainsRune(closers[open], c) && !apostrophe {
			return b.String(), i + size
		}
		if c == '\\' && (next == '"' || next == '\\') {
			i++
		}
		b.WriteString(text[i : i+size])
		i += size
	}
	return "", 0
}

// Straighten puts straight double quotes in place of the typographic ones that
// enclose a part of a formula or condition. It leaves alone what stands within
// straight quotes, single or double, and keeps every character in its column.
func Straighten(text string) string {
	var b strings.Builder
	for text != "" {
		c, size := utf8.DecodeRuneInString(text)
		_, quoted := unquote(text)
		switch {
		case c == '\'':
			size += strings.IndexByte(text[1:], '\'') + 1
		case c == '"' && quoted > 0:
			size = quoted
		case quoted > 0:
			_, last := utf8.DecodeLastRuneInString(text[:quoted])
			b.WriteString(`"` + text[size:quoted-last] + `"`)
			text = text[quoted:]
			continue
		case isQuote(c):
			size = len(text) // it is not closed, which the parser reports
		}
		b.WriteString(text[:size])
		text = text[size:]
	}
	return b.String()
}
