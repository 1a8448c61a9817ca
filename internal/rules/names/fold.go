package names

import (
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold returns what labels have in common that differ only in letter case, the
// amount of space between words, Unicode form or the style of their quotes.
func Fold(name string) string {
	return tidy(cases.Fold().String(norm.NFKC.String(strings.Map(plain, name))))
}

// plain straightens a quote, and drops what is invisible, such as a soft hyphen.
func plain(c rune) rune {
	switch {
	case strings.ContainsRune("‘’‚", c):
		return '\''
	case strings.ContainsRune("“”„", c):
		return '"'
	case unicode.Is(unicode.Cf, c):
		return -1
	}
	return c
}

// tidy turns each run of white space into one space, so that a label with line
// breaks can be written on one line.
func tidy(name string) string { return strings.Join(strings.Fields(name), " ") }

// squeeze drops all white space, and straightens quotes.
func squeeze(text string) string {
	return strings.Join(strings.Fields(norm.NFC.String(strings.Map(plain, text))), "")
}
