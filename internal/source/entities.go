package source

import (
	"html"
	"regexp"
	"strings"
	"sync"
)

// maxExpansion bounds the bytes that entities expand to, in their own
// definitions and again in the document.
const maxExpansion = 16 << 20

var (
	entityDeclaration = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)<!--.*?-->|<!ENTITY\s+([^\s%]+)\s+(?:"([^"]*)"|'([^']*)')`)
	})
	entityReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`&[^\s&;]+;`) })
)

// entities returns the values of the internal entities that doctype declares.
func entities(f *File, doctype string) (map[string]string, error) {
	x := expander{written: map[string]string{}, values: map[string]string{}}
	for _, m := range entityDeclaration().FindAllStringSubmatch(doctype, -1) {
		if _, declared := x.written[m[1]]; m[1] != "" && !declared {
			x.written[m[1]] = m[2] + m[3]
		}
	}
	if len(x.written) == 0 {
		return nil, nil
	}
	for name := range x.written {
		x.expand(name, 0)
	}
	for part := range strings.SplitSeq(f.Text, "&") {
		name, _, _ := strings.Cut(part, ";")
		x.spent += len(x.values[name])
	}
	if x.spent > maxExpansion {
		return nil, f.errorAtOffset(strings.Index(f.Text, doctype), CodeLimit,
			"entities refer to themselves, or expand to more than the limit of %d MB", maxExpansion>>20)
	}
	return x.values, nil
}

type expander struct {
	written, values map[string]string
	spent           int
}

// maxEntityDepth ends the expansion of an entity that refers to itself.
const maxEntityDepth = 64

func (x *expander) expand(name string, depth int) string {
	if depth > maxEntityDepth {
		x.spent += maxExpansion + 1
	}
	value, done := x.values[name]
	if done || x.spent > maxExpansion {
		return value
	}
	value = entityReference().ReplaceAllStringFunc(x.written[name], func(ref string) string {
		inner := ref[1 : len(ref)-1]
		if _, declared := x.written[inner]; !declared {
			return html.UnescapeString(ref)
		}
		text := x.expand(inner, depth+1)
		x.spent += len(text)
		if x.spent > maxExpansion {
			return ""
		}
		return text
	})
	x.values[name] = value
	return value
}
