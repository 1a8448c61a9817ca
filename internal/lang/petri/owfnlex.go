package petri

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

const owfnSymbols = ",;:()=<>#"

var owfnKeywords = map[string]bool{
	"INTERFACE": true, "PLACE": true, "INTERNAL": true, "INPUT": true, "OUTPUT": true, "SYNCHRONOUS": true,
	"PORT": true, "PORTS": true, "ROLES": true, "SAFE": true, "INITIALMARKING": true, "FINALMARKING": true,
	"NOFINALMARKING": true, "FINALCONDITION": true, "TRANSITION": true, "COST": true, "CONSUME": true,
	"PRODUCE": true, "SYNCHRONIZE": true, "CONSTRAIN": true,
}

// A scanner reads the words and symbols of an open net. It keeps its first
// error, and from then on sees only the end of the file, which is "".
type scanner struct {
	file  *source.File
	rest  string
	token string
	// line is that of the token.
	line int
	err  error
}

func (s *scanner) fail(format string, args ...any) {
	if s.err == nil {
		s.err = s.file.Errorf(s.line, 0, 0, codeSyntax, format, args...)
	}
	s.token, s.rest = "", ""
}

func (s *scanner) expected(what string) {
	found := "the end of the file"
	if s.token != "" {
		found = fmt.Sprintf("%.40q", s.token)
	}
	s.fail("expected %s, found %s", what, found)
}

// skip passes white space and comments, which stand in braces.
func (s *scanner) skip() {
	for s.rest != "" {
		r, size := utf8.DecodeRuneInString(s.rest)
		if r == '{' {
			size = strings.IndexByte(s.rest, '}') + 1
			if size == 0 {
				s.fail("this comment is never closed")
				return
			}
		} else if !unicode.IsSpace(r) {
			return
		}
		s.line += strings.Count(s.rest[:size], "\n")
		s.rest = s.rest[size:]
	}
}

// next returns the token and moves on.
func (s *scanner) next() string {
	passed := s.token
	s.skip()
	size := strings.IndexFunc(s.rest, func(r rune) bool { return unicode.IsSpace(r) || r == '{' || strings.ContainsRune(owfnSymbols, r) })
	switch start := s.rest[:min(2, len(s.rest))]; {
	case start == "<=" || start == ">=" || start == "<>" || start == "!=":
		size = 2
	case size < 0:
		size = len(s.rest)
	case size == 0:
		size = 1
	case strings.HasPrefix(s.rest[size-1:], "!="):
		size--
	}
	s.token, s.rest = s.rest[:size], s.rest[size:]
	return passed
}

func (s *scanner) accept(token string) bool {
	if s.token != token {
		return false
	}
	s.next()
	return true
}

func (s *scanner) require(token string) {
	if !s.accept(token) {
		s.expected(fmt.Sprintf("%q", token))
	}
}

func (s *scanner) atName() bool {
	return s.token != "" && !owfnKeywords[s.token] && !strings.ContainsAny(s.token, owfnSymbols)
}

func (s *scanner) word() string {
	if !s.atName() {
		s.expected("a name")
	}
	return s.next()
}

func (s *scanner) number() int64 {
	n, ok := parseCount(s.token)
	if !ok {
		s.expected(fmt.Sprintf("a whole number from 0 to %d", maxCount))
	}
	s.next()
	return n
}

// list reads items between commas, up to a semicolon.
func (s *scanner) list(item func()) {
	for more := s.token != ";"; more; more = s.accept(",") {
		item()
	}
	s.require(";")
}
