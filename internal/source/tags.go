package source

import "unicode/utf8"

// Tags finds the opening tags of a document as they are written.
type Tags struct {
	// byKey holds "" where several tags fit a key.
	byKey map[tagKey]string
}

// A tagKey leaves empty what it does not ask for. label is a name or an id.
type tagKey struct {
	line           int
	element, label string
}

// OpeningTags indexes a document. In what is not XML it finds nothing.
func OpeningTags(path string, data []byte) *Tags {
	t := &Tags{map[tagKey]string{}}
	root, err := ParseXML(path, data, XMLOptions{})
	if err != nil {
		return t
	}
	text, at, line, column := root.File.Text, 0, 1, 1
	var visit func(*Element)
	visit = func(e *Element) {
		for at < len(text) && (line < e.Line || column < e.Column) {
			r, size := utf8.DecodeRuneInString(text[at:])
			at, column = at+size, column+1
			if r == '\n' {
				line, column = line+1, 1
			}
		}
		t.add(e, text[at:max(at, tagEnd(text, at))])
		for _, child := range e.Children {
			visit(child)
		}
	}
	visit(root)
	return t
}

func (t *Tags) add(e *Element, tag string) {
	for _, element := range []string{e.Name, ""} {
		for _, label := range []string{e.Attr("name"), e.Attr("id"), ""} {
			key := tagKey{e.Line, element, label}
			if known, ok := t.byKey[key]; !ok {
				t.byKey[key] = tag
			} else if known != tag {
				t.byKey[key] = ""
			}
		}
	}
}

// Find returns the tag that starts on a line. Where several do, the local name
// and the labels, which are names or ids, have to single one out, or it returns "".
func (t *Tags) Find(line int, element string, labels []string) string {
	for _, element := range []string{element, ""} {
		for _, label := range labels {
			if tag := t.byKey[tagKey{line, element, label}]; tag != "" {
				return tag
			}
		}
		if tag := t.byKey[tagKey{line, element, ""}]; tag != "" {
			return tag
		}
	}
	return ""
}
