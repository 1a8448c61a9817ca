package source

import (
	"slices"
	"strings"
)

const space = " \t\n"

func isSpace(c byte) bool { return c == ' ' || c == '\n' || c == '\t' }

// marks are the places in a document that the parser does not report.
type marks struct {
	elements []span // in document order
	doctype  string
	// nodes and attributes count what the parser is going to see.
	nodes, attributes int
	// wanted is what the parser is to see: the text without what is skipped, and without comments
	// and the indentation around child elements, which cost it as much as those do.
	wanted strings.Builder
}

// A span runs from the "<" of a start tag to the ">" that ends the element.
type span struct{ line, column, endLine int32 }

// A scanner finds where elements start and end, which it can do many times
// faster than they are parsed. It enforces the limits and that there is one
// root, and leaves all else that is wrong to the parser.
type scanner struct {
	marks
	file   *File
	cursor cursor
	open   []openElement
	skip   []string
	// skipping, unless it is 0, is the depth of the element that is being left out.
	skipping int
	// wantedFrom is the offset from which the text is wanted, and has not been copied.
	wantedFrom int
}

type openElement struct {
	index int // into elements
	name  string
}

func scan(f *File, start int, skip []string) (*marks, error) {
	s := scanner{file: f, skip: skip, cursor: cursor{text: f.Text}, wantedFrom: start}
	for at := start; at >= 0 && at < len(f.Text); {
		next := at + strings.IndexByte(f.Text[at:], '<')
		if next < at {
			next = len(f.Text)
		}
		if err := s.text(at, next); err != nil {
			return nil, err
		}
		if s.skipping == 0 && s.skips(next) {
			s.skipping = len(s.open)
			s.leaveOut(next, len(f.Text))
		}
		counts := s.skipping == 0
		var err error
		at, err = s.markup(next)
		if err == nil && counts {
			err = s.count(next, at)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(s.elements) == 0 {
		return nil, Errorf(f.Path, 1, CodeMalformed, "the file holds no XML element")
	}
	s.leaveOut(len(f.Text), len(f.Text))
	return &s.marks, nil
}

// text passes the text between two pieces of markup.
func (s *scanner) text(from, to int) error {
	if s.skipping > 0 {
		return nil
	}
	text, first := s.file.Text, from
	for first < to && isSpace(text[first]) {
		first++
	}
	switch {
	case len(s.open) == 0 && first < to:
		return s.file.errorAtOffset(first, CodeMalformed, "not well-formed XML: text outside the root element")
	case len(s.open) == 0, first < to, from == to, to+1 >= len(text):
	case s.open[len(s.open)-1].index < len(s.elements)-1, !strings.ContainsRune("/!?", rune(text[to+1])):
		s.leaveOut(from, to) // a child has come, or comes now
	}
	return nil
}

func (s *scanner) leaveOut(from, to int) {
	s.wanted.WriteString(s.file.Text[s.wantedFrom:from])
	s.wantedFrom = to
}

// skips reports whether an element that the caller has no use for starts at an offset.
func (s *scanner) skips(at int) bool {
	if len(s.open) == 0 || len(s.skip) == 0 || at+1 >= len(s.file.Text) || strings.ContainsRune("/!?", rune(s.file.Text[at+1])) {
		return false
	}
	name := localName(s.file.Text[at+1:])
	return slices.ContainsFunc(s.skip, func(path string) bool {
		above, ok := strings.CutSuffix(path, name)
		if !ok || above == "" {
			return ok
		}
		actual := "/"
		for _, e := range s.open[1:min(len(s.open), len(above)+1)] {
			actual += e.name + "/"
		}
		return actual == above
	})
}

// count holds the markup between two offsets against the limits.
func (s *scanner) count(from, to int) error {
	if to < 0 {
		to = len(s.file.Text)
	}
	markup := s.file.Text[from:to]
	if len(markup) < 2 || markup[1] == '/' {
		return nil
	}
	s.nodes++
	if markup[1] != '!' {
		s.attributes += countAttributes(markup)
	}
	switch {
	case s.nodes > MaxElements:
		return s.file.errorAtOffset(from, CodeLimit, "the file has more elements than the limit of %d", MaxElements)
	case s.attributes > MaxAttributes:
		return s.file.errorAtOffset(from, CodeLimit, "the file has more attributes than the limit of %d", MaxAttributes)
	}
	return nil
}

// countAttributes counts the "=" of a tag that are outside quotes.
func countAttributes(tag string) (n int) {
	for at := 0; at >= 0 && at < len(tag); {
		at++
		switch tag[at-1] {
		case '=':
			n++
		case '"', '\'':
			at = after(tag, at, tag[at-1:at])
		}
	}
	return n
}

// markup passes the markup at an offset. It returns the offset after it, or -1
// if it does not end.
func (s *scanner) markup(at int) (int, error) {
	text := s.file.Text
	switch rest := text[at:]; {
	case len(rest) < 2:
		return -1, nil
	case rest[1] == '/':
		end := after(text, at, ">")
		s.close(end)
		return end, nil
	case rest[1] == '?':
		return after(text, at+2, "?>"), nil
	case rest[1] != '!':
		return s.startTag(at)
	case strings.HasPrefix(rest, "<!--"):
		end := after(text, at+4, "-->")
		if s.skipping == 0 && end > 0 && after(text, at+4, "--") == end-1 { // else the parser says what is wrong
			s.leaveOut(at, end)
		}
		return end, nil
	case strings.HasPrefix(rest, "<![CDATA["):
		return after(text, at, "]]>"), nil
	case !strings.HasPrefix(rest, "<!DOCTYPE") || len(s.elements) > 0:
		return -1, s.file.errorAtOffset(at, CodeMalformed, `not well-formed XML: "<!" starts no comment or CDATA section here`)
	}
	end := doctypeEnd(text, at)
	s.doctype = text[at:max(at, end)]
	return end, nil
}

func (s *scanner) startTag(at int) (int, error) {
	switch {
	case len(s.open) == 0 && len(s.elements) > 0:
		return -1, s.file.errorAtOffset(at, CodeMalformed, "not well-formed XML: a second root element")
	case len(s.open) == MaxDepth:
		return -1, s.file.errorAtOffset(at, CodeLimit, "elements are nested deeper than the limit of %d", MaxDepth)
	}
	e := openElement{index: len(s.elements)}
	if s.skipping == 0 {
		e.name = localName(s.file.Text[at+1:])
		line, column := s.cursor.advance(at)
		s.elements = append(s.elements, span{line: int32(line), column: int32(column)})
	}
	s.open = append(s.open, e)
	end := tagEnd(s.file.Text, at)
	if end > 0 && s.file.Text[end-2] == '/' {
		s.close(end)
	}
	return end, nil
}

func (s *scanner) close(end int) {
	last := len(s.open) - 1
	if last < 0 || end <= 0 {
		return
	}
	switch s.skipping {
	case 0:
		line, _ := s.cursor.advance(end)
		s.elements[s.open[last].index].endLine = int32(line)
	case last:
		s.skipping, s.wantedFrom = 0, end
	}
	s.open = s.open[:last]
}

// localName returns that of the tag which a text starts with.
func localName(text string) string {
	start := 0
	for i := range len(text) {
		if c := text[i]; c == ':' {
			start = i + 1
		} else if c == '/' || c == '>' || isSpace(c) {
			return text[start:i]
		}
	}
	return ""
}

// after returns the offset after the next mark, or -1.
func after(text string, at int, mark string) int {
	if i := strings.Index(text[at:], mark); i >= 0 {
		return at + i + len(mark)
	}
	return -1
}

// tagEnd returns the offset after the tag that starts at an offset, or -1.
func tagEnd(text string, at int) int {
	for at >= 0 && at < len(text) {
		at++
		switch text[at-1] {
		case '>':
			return at
		case '"', '\'':
			at = after(text, at, text[at-1:at])
		}
	}
	return -1
}

// doctypeEnd is tagEnd for a DOCTYPE, which holds declarations and comments.
func doctypeEnd(text string, at int) int {
	for depth := 0; at >= 0 && at < len(text); {
		at++
		switch text[at-1] {
		case '"', '\'':
			at = after(text, at, text[at-1:at])
		case '<':
			if strings.HasPrefix(text[at:], "!--") {
				at = after(text, at+3, "-->")
			} else {
				depth++
			}
		case '>':
			depth--
			if depth == 0 {
				return at
			}
		}
	}
	return -1
}
