package source

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"strings"

	"github.com/antchfx/xmlquery"
	"golang.org/x/net/html/charset"
)

// Limits on an XML document. They keep recursion within the stack, and the tree
// with the model that is made of it within about 1 GB, even if every element is
// an activity. They are checked before the tree is built. Comments, CDATA sections
// and processing instructions count as elements; what is skipped does not count.
const (
	MaxDepth      = 50_000
	MaxElements   = 300_000
	MaxAttributes = 1_500_000
)

// XMLOptions say what a document may use.
type XMLOptions struct {
	// Entities allows those that the DOCTYPE declares as plain text. Nothing
	// outside the document is ever read.
	Entities bool
	// Skip lists the elements below the root that the caller has no use for: by a local name,
	// or by a path of them from the root such as "/Types/schema". They are left out, unparsed.
	Skip []string
}

// ReadXML reads a file of at most [MaxSize] bytes and returns its root element.
func ReadXML(path string, opts XMLOptions) (*Element, error) {
	data, err := ReadFile(path, MaxSize)
	if err != nil {
		return nil, err
	}
	return ParseXML(path, data, opts)
}

// ParseXML returns the root element of a well-formed document, which path names
// in positions. Its error is a *[Diagnostic].
func ParseXML(path string, data []byte, opts XMLOptions) (*Element, error) {
	if len(data) > MaxSize {
		return nil, tooLarge(path, MaxSize)
	}
	f, start, err := decodeXML(path, data)
	if err != nil {
		return nil, err
	}
	marks, err := scan(f, start, opts.Skip)
	if err != nil {
		return nil, err
	}
	decoder := xmlquery.DecoderOptions{Strict: true}
	if opts.Entities {
		decoder.Entity, err = entities(f, marks.doctype)
		if err != nil {
			return nil, err
		}
	}
	doc, err := xmlquery.ParseWithOptions(strings.NewReader(marks.wanted.String()), xmlquery.ParserOptions{Decoder: &decoder})
	if err != nil { // only the whole text gives the right line
		return nil, malformed(f, start, cmp.Or(firstMistake(f.Text[start:], decoder.Entity), err))
	}
	return build(f, doc, marks)
}

func firstMistake(text string, entities map[string]string) error {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.Entity = entities
	for {
		if _, err := decoder.Token(); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
	}
}

// The declaration is read here because encoding/xml overlooks an encoding with
// spaces around its "=", which is how JDeveloper writes it, and refuses XML 1.1.
var declaredEncoding = regexp.MustCompile(`\sencoding\s*=\s*["']([^"']*)["']`)

// declaration returns the XML declaration that text starts with, or "".
func declaration(text string) string {
	rest, ok := strings.CutPrefix(strings.TrimLeft(text, space), "<?xml")
	end := strings.Index(rest, "?>")
	if !ok || end <= 0 || !isSpace(rest[0]) {
		return ""
	}
	return text[:len(text)-len(rest)+end+len("?>")]
}

// decodeXML returns the text of a document and the offset after its declaration.
func decodeXML(path string, data []byte) (*File, int, error) {
	data, marked, err := dropMark(path, data)
	if err != nil {
		return nil, 0, err
	}
	f := newFile(path, data)
	if m := declaredEncoding.FindStringSubmatch(declaration(f.Text)); m != nil && !marked {
		enc, name := charset.Lookup(m[1])
		if enc == nil {
			return nil, 0, f.Errorf(1, 0, 0, CodeEncoding, "the encoding %q is not supported; save the file as UTF-8", m[1])
		}
		// A declaration that could be read as ASCII is not in UTF-16, whatever it says.
		if !strings.HasPrefix(name, "utf-") {
			f.Text, err = enc.NewDecoder().String(f.Text)
			if err != nil {
				return nil, 0, Errorf(path, 1, CodeEncoding, "the file is not in the encoding %q that it declares", m[1])
			}
		}
	}
	if at := firstInvalid(f.Text); at >= 0 {
		return nil, 0, f.errorAtOffset(at, CodeEncoding, "the text is not UTF-8; save the file as UTF-8, or name its encoding in the XML declaration")
	}
	return f, len(declaration(f.Text)), nil
}

// malformed gives a position to an error that the parser met after offset start.
func malformed(f *File, start int, err error) *Diagnostic {
	line, message := 1, strings.TrimPrefix(err.Error(), "xmlquery: invalid XML document, ")
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		line, message = syntax.Line+strings.Count(f.Text[:start], "\n"), syntax.Msg
	} else if rest, ok := strings.CutPrefix(message, "namespace "); ok {
		prefix := strings.TrimSuffix(rest, " is missing")
		at := max(0, strings.Index(f.Text, "<"+prefix+":"))
		return f.errorAtOffset(at, CodeMalformed, "not well-formed XML: the prefix %q is not declared", prefix)
	}
	return f.Errorf(line, 0, 0, CodeMalformed, "not well-formed XML: %s", message)
}
