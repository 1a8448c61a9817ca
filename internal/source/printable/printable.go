// Package printable makes text from users' files safe to show: it can neither
// steer a terminal nor break an XML document.
package printable

import (
	"math"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns s with every control character, line breaks included, spelt as
// an escape such as \x1b. A tab becomes a space.
func Line(s string) string { return escape(s, false) }

// Text is like Line, but keeps line feeds and tabs.
func Text(s string) string { return escape(s, true) }

// Short returns s as a Line of at most n characters, with its white space
// collapsed and an ellipsis where it was cut.
func Short(s string, n int) string {
	s = Line(strings.Join(strings.Fields(s), " "))
	if utf8.RuneCountInString(s) <= n {
		return s
	}
	return string([]rune(s)[:n-1]) + "…"
}

// Ends is like Short, but cuts in the middle, so that "... is false" survives.
func Ends(s string, n int) string {
	whole := []rune(Short(s, math.MaxInt))
	if len(whole) <= n {
		return string(whole)
	}
	return string(whole[:n/2]) + "…" + string(whole[len(whole)-(n-1)/2:])
}

// Count returns "1 step" or "3 steps".
func Count(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "y"):
		noun = strings.TrimSuffix(noun, "y") + "ies"
	case strings.HasSuffix(noun, "s"), strings.HasSuffix(noun, "ch"):
		noun += "es"
	default:
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

func escape(s string, keepLayout bool) string {
	if strings.IndexFunc(s, Unsafe) < 0 && utf8.ValidString(s) {
		return s
	}
	var b strings.Builder
	for _, r := range s {
		switch {
		case !Unsafe(r), keepLayout && (r == '\n' || r == '\t'):
			b.WriteRune(r)
		case r == '\t':
			b.WriteByte(' ')
		default:
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return b.String()
}

// Unsafe reports whether r is a control character, reorders or breaks a line,
// or is forbidden in XML.
func Unsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	return unicode.IsControl(r) || unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp) || r == 0xfffe || r == 0xffff
}
