// Package dot writes text in the language of Graphviz.
package dot

import (
	"strings"
	"unicode"
)

// Quote returns text as a string that is shown as it is. It also escapes the
// ampersand, since Graphviz expands entities in labels.
func Quote(text string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			b.WriteString(`\` + string(r))
		case r == '&':
			b.WriteString("&amp;")
		case r == '\n':
			b.WriteString(`\n`)
		case unicode.IsControl(r):
			b.WriteByte(' ')
		default:
			b.WriteRune(r)
		}
	}
	b.WriteByte('"')
	return b.String()
}
