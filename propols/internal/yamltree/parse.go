package yamltree

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// CodeMalformed is the code of a mistake in the YAML itself.
const CodeMalformed = "malformed-yaml"

// A Mistake is something wrong with a document.
type Mistake struct {
	Pos           Pos
	Code, Message string
}

// maxReread bounds the bytes that are read again to get past missing quotes.
const maxReread = 1 << 20

// Parse returns the one document in text, and its mistakes. The node is Null if
// there is no document, and Invalid if it cannot be read at all.
func Parse(text string) (*Node, []Mistake) {
	if marks(text) > MaxMarks {
		message := fmt.Sprintf("the file has more lines and values than the limit of %d", MaxMarks)
		return &Node{Kind: Invalid}, []Mistake{{Pos{Line: 1}, source.CodeLimit, message}}
	}
	var repaired []Mistake
	for reread := 0; ; reread += len(text) + 1<<12 {
		c := converter{text: text, anchors: map[string]*anchor{}}
		root := c.document()
		mistake, better := missingQuotes(text, c.mistakes)
		if better == "" {
			return root, append(repaired, c.mistakes...)
		}
		repaired, text = append(repaired, mistake), better
		if reread > maxReread {
			return &Node{Kind: Invalid}, repaired
		}
	}
}

// needsQuotes matches a line whose value YAML does not take for one text: it
// starts with a star, or with a quoted name that more words follow, or it has a
// colon and a space within a quoted name.
var needsQuotes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\s*(?:- +)*(?:[\w.-]+: +)?)` +
		`(\*[^\s]*\s+[^\s#].*|\*[^\s\w-].*|\*[\w-]*[./*].*|\*|"[^"]*"(?:\s+[^\s:#]|[^\s:,\]}]).*|[\w(](?:[^":]|:\S)*:?"[^"]*: .*)$`)
})

// missingQuotes looks for a mistake that quotes would cure. It returns a better
// message for it and the text with those quotes, which is empty if there is none.
func missingQuotes(text string, mistakes []Mistake) (Mistake, string) {
	if len(mistakes) == 0 {
		return Mistake{}, ""
	}
	lines := strings.Split(text, "\n")
	for _, m := range mistakes[:min(len(mistakes), 8)] {
		if m.Code != CodeMalformed || m.Pos.Line < 1 || m.Pos.Line > len(lines) {
			continue
		}
		parts := needsQuotes().FindStringSubmatch(strings.TrimRight(lines[m.Pos.Line-1], blanks))
		if parts == nil {
			continue
		}
		value := parts[2]
		if comment := strings.LastIndex(value, " #"); comment > strings.LastIndex(value, `"`) {
			value = strings.TrimRight(value[:comment], blanks)
		}
		quoted := "'" + strings.ReplaceAll(value, "'", "''") + "'"
		lines[m.Pos.Line-1] = parts[1] + quoted
		pos := Pos{m.Pos.Line, utf8.RuneCountInString(parts[1]) + 1, utf8.RuneCountInString(value)}
		message := fmt.Sprintf("YAML does not read this as one text; put single quotes around all of it: %.300s", quoted)
		return Mistake{pos, CodeMalformed, message}, strings.Join(lines, "\n")
	}
	return Mistake{}, ""
}

// document parses the text and converts its only document.
func (c *converter) document() *Node {
	file := c.syntax()
	if file == nil {
		return &Node{Kind: Invalid}
	}
	root := &Node{Pos: Pos{Line: 1}}
	for _, doc := range file.Docs {
		switch {
		case doc.Body == nil || doc.Body.Type() == ast.DirectiveType:
		case root.Kind == Null:
			root = c.convert(doc.Body)
		default:
			c.fail(c.pos(doc.Start, doc.Body.GetToken()), "a second document starts here; remove the --- and join the two, or make two files")
		}
	}
	c.reportUnusedAnchors()
	return root
}

// syntax runs the YAML parser. It returns nil after a mistake.
func (c *converter) syntax() (file *ast.File) {
	defer func() {
		// The parser follows nil pointers in some documents that end too early.
		if recover() != nil {
			file = nil
			c.fail(Pos{Line: strings.Count(strings.TrimRight(c.text, blanks), "\n") + 1}, "not valid YAML: a list or map is not complete")
		}
	}()
	var tokens token.Tokens
	tokens, c.places = tokenize(c.text)
	if t, limit := exceeded(tokens); t != nil {
		c.mistakes = append(c.mistakes, Mistake{c.pos(t), source.CodeLimit, limit})
		return nil
	}
	file, err := parser.Parse(tokens, 0, parser.AllowDuplicateMapKey())
	if err == nil {
		return file
	}
	pos, message := Pos{Line: 1}, err.Error()
	if e, ok := errors.AsType[yaml.Error](err); ok {
		pos, message = c.pos(e.GetToken()), e.GetMessage()
	}
	if strings.Contains(message, "'\t'") || strings.Contains(message, "tab character") {
		message = "a tab cannot indent; use spaces"
	}
	c.fail(pos, "not valid YAML: %s", message)
	return nil
}
