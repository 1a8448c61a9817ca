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
	// skipped has the offsets of what the parser is not to see, from and to.
	skipped [][2]int
}

// without returns the text from an offset on, less what is skipped.
func (m *marks) without(text string, start int) string {
	if len(m.skipped) == 0 {
		return text[start:]
	}
	var rest strings.Builder
	for _, cut := range m.skipped {
		rest.WriteString(text[start:cut[0]])
		start = cut[1]
	}
	rest.WriteString(text[start:])
	return rest.String()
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
	open   []int // indexes into elements
	skip   []string
	// skipping, unless it is 0, is the index of the element that is being left out, and from its offset.
	skipping, from int
	// nodes and attributes count what the parser is going to see.
	nodes, attributes int
}

func scan(f *File, start int, skip []string) (*marks, error) {
	s := scanner{file: f, skip: skip, cursor: cursor{text: f.Text}}
	for at := start; at >= 0 && at < len(f.Text); {
		next := at + strings.IndexByte(f.Text[at:], '<')
		if next < at {
			next = len(f.Text)
		}
		if len(s.open) == 0 {
			if stray := strings.TrimLeft(f.Text[at:next], space); stray != "" {
				return nil, f.errorAtOffset(next-len(stray), CodeMalformed, "not well-formed XML: text outside the root element")
			}
		}
		var err error
		at, err = s.markup(next)
		if err != nil {
			return nil, err
		}
		if err := s.count(next, at); err != nil {
			return nil, err
		}
	}
	if len(s.elements) == 0 {
		return nil, Errorf(f.Path, 1, CodeMalformed, "the file holds no XML element")
	}
	return &s.marks, nil
}

// count holds the markup between two offsets against the limits.
func (s *scanner) count(from, to int) error {
	if to < 0 {
		to = len(s.file.Text)
	}
	markup := s.file.Text[from:to]
	isSkipped := s.skipping > 0 || len(s.skipped) > 0 && s.skipped[len(s.skipped)-1][1] == to
	if isSkipped || len(markup) < 2 || markup[1] == '/' {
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
		return after(text, at+4, "-->"), nil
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
	if s.skip != nil && s.skipping == 0 && slices.Contains(s.skip, localName(s.file.Text[at+1:])) {
		s.skipping, s.from = len(s.elements), at
	}
	line, column := s.cursor.advance(at)
	s.open = append(s.open, len(s.elements))
	s.elements = append(s.elements, span{line: int32(line), column: int32(column)})
	end := tagEnd(s.file.Text, at)
	if end > 0 && s.file.Text[end-2] == '/' {
		s.close(end)
	}
	return end, nil
}

func (s *scanner) close(end int) {
	if last := len(s.open) - 1; last >= 0 && end > 0 {
		line, _ := s.cursor.advance(end)
		s.elements[s.open[last]].endLine = int32(line)
		if s.open[last] == s.skipping && s.skipping > 0 {
			s.elements, s.skipped, s.skipping = s.elements[:s.skipping], append(s.skipped, [2]int{s.from, end}), 0
		}
		s.open = s.open[:last]
	}
}

// localName returns that of the tag which a text starts with.
func localName(text string) string {
	name := text[:max(0, strings.IndexAny(text, space+"/>"))]
	return name[strings.IndexByte(name, ':')+1:]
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
