package propols

import (
	"bytes"
	"slices"
	"strings"

	"github.com/goccy/go-yaml/lexer"
	yamltoken "github.com/goccy/go-yaml/token"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/propols/internal/yamltree"
)

// YAML returns the rule as an item of the list in a rules file.
func (r *Rule) YAML() string { return listNode([]*Rule{r}, (*Rule).node).Block("") }

// ReplaceRule returns the YAML rules file in data with another rule in place of
// the one of that name. Only the keys that differ are written anew, and they keep
// their comments. As with [AppendRule], the result is read back before it is returned.
func ReplaceRule(path string, data []byte, name string, rule *Rule) ([]byte, error) {
	return editRule(path, data, name, []*Rule{rule})
}

// RemoveRule returns the YAML rules file in data without the rule of that name.
// The comments around it stay. If nothing at all is left, the result is empty.
func RemoveRule(path string, data []byte, name string) ([]byte, error) {
	return editRule(path, data, name, nil)
}

// editRule puts one rule, or none, in place of the named one.
func editRule(path string, data []byte, name string, with []*Rule) ([]byte, error) {
	refuse := func(format string, args ...any) ([]byte, error) {
		return nil, source.List{source.Errorf(path, 0, codeValue, format, args...)}
	}
	if isRDF(path, data) {
		return refuse("rules can be changed only in YAML; convert the file first")
	}
	want, err := parseYAML(path, data)
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(want.Rules, func(r *Rule) bool { return r.Name == name })
	if at < 0 {
		return refuse("there is no rule %q", name)
	}
	text, _ := source.Decode(path, data) // it has been parsed
	edited := editItem(text.Text, at, want.Rules[at], with)
	want.Rules = slices.Replace(want.Rules, at, at+1, with...)

	switch got, err := parseYAML(path, []byte(edited)); {
	case err == nil && bytes.Equal(got.YAML(), want.YAML()):
		return encodeLike(data, edited)
	case len(want.Rules) == 0 && strings.EqualFold(strings.TrimSpace(edited), "rules:"):
		return nil, nil
	case err != nil && source.Diagnostics(path, err)[0].Code == codeNoRules:
		return refuse("this is the last rule, and a rules file cannot be without any; add another first, or delete the file")
	case err != nil && source.Diagnostics(path, err)[0].Code != yamltree.CodeMalformed:
		return nil, err
	}
	return refuse(`this rule cannot be changed by itself in this layout; write "rules" as a list with a "- " on each rule, and without anchors`)
}

// editItem may get an unusual layout wrong, which reading back shows.
func editItem(text string, at int, old *Rule, with []*Rule) string {
	lines := strings.Split(text, "\n")
	root, _ := yamltree.Parse(text)
	key := entryIndex(root, "rules")
	if key < 0 || root.Flow {
		return text
	}
	list := root.Entries[key].Value
	from, to := entryLines(lines[:documentEnd(lines, root)], root, key, 0)
	if list.Flow {
		list.Items = slices.Replace(list.Items, at, at+1, listNode(with, (*Rule).node).Items...)
		return strings.Join(rewrite(lines, from, to, blockOf(root.Entries[key], root.Pos.Column)), "\n")
	}
	var starts []int
	for i := from + 1; i < to; i++ {
		if strings.HasPrefix(lines[i]+" ", margin(list.Pos.Column)+"- ") {
			starts = append(starts, i)
		}
	}
	if len(starts) != len(list.Items) {
		return text
	}
	from, to = starts[at], contentEnd(lines, append(starts, to)[at+1], list.Pos.Column+len("- "))
	switch item := list.Items[at]; {
	case len(with) == 0:
		lines = slices.Delete(lines, from, to)
	case item.Flow || entryIndex(item, "rule") < 0:
		lines = rewrite(lines, from, to, listNode(with, (*Rule).node).Block(margin(list.Pos.Column)))
	default:
		lines = slices.Replace(lines, from, to, editKeys(slices.Clone(lines[from:to]), from, item, old, with[0])...)
	}
	return strings.Join(lines, "\n")
}

// editKeys changes the lines of a rule that is written as a map, which follow skipped others.
func editKeys(lines []string, skipped int, item *node, old, rule *Rule) []string {
	before, after := keysOf(old), keysOf(rule)
	column, dash := item.Entries[0].Key.Pos.Column, strings.IndexByte(lines[0], '-')
	lines[0] = strings.Replace(lines[0], "-", " ", 1)
	var added []string
	for _, e := range after.Entries {
		if entryIndex(item, e.Key.Text) < 0 {
			added = append(added, strings.TrimSuffix(blockOf(e, column), "\n"))
		}
	}
	// From the last key to the first, so that the positions of the others stay right.
	written := slices.Clone(lines)
	for i, e := range slices.Backward(item.Entries) {
		from, to := entryLines(written, item, i, skipped)
		was, is := entryIndex(before, e.Key.Text), entryIndex(after, e.Key.Text)
		switch {
		case is < 0 && was >= 0:
			lines = rewrite(lines, from, to, "")
		case is >= 0 && (was < 0 || before.Entries[was].Value.Inline() != after.Entries[is].Value.Inline()):
			lines = rewrite(lines, from, to, blockOf(after.Entries[is], column))
		}
	}
	lines = append(lines, added...)
	first := slices.IndexFunc(lines, hasContent)
	lines[first] = margin(dash+1) + "-" + lines[first][dash+1:]
	return lines
}

func keysOf(r *Rule) *node {
	body := r.node()
	if entryIndex(body, "rule") >= 0 {
		return body
	}
	m := mapNode()
	put(m, "rule", body)
	return m
}

func entryIndex(m *node, key string) int {
	return slices.IndexFunc(m.Entries, func(e yamltree.Entry) bool { return strings.EqualFold(e.Key.Text, key) })
}

// entryLines returns the range of an entry in lines that end with its map, and follow skipped others.
func entryLines(lines []string, m *node, i, skipped int) (from, to int) {
	to = len(lines)
	if i+1 < len(m.Entries) {
		to = m.Entries[i+1].Key.Pos.Line - 1 - skipped
	}
	to = contentEnd(lines, min(max(to, 0), len(lines)), m.Entries[i].Key.Pos.Column)
	return min(max(m.Entries[i].Key.Pos.Line-1-skipped, 0), to), to
}

// contentEnd moves an end up past blank lines and comments, which belong to what follows.
// What starts beyond the column of the keys may be a line of a long text, and so stays.
func contentEnd(lines []string, end, column int) int {
	for end > 0 && !hasContent(lines[end-1]) && strings.IndexByte(lines[end-1], '#') < column {
		end--
	}
	return end
}

func hasContent(line string) bool { return !strings.HasPrefix(strings.TrimSpace(line)+"#", "#") }

func margin(column int) string { return strings.Repeat(" ", max(column-1, 0)) }

func blockOf(e yamltree.Entry, column int) string {
	return (&node{Kind: yamltree.Map, Entries: []yamltree.Entry{e}}).Block(margin(column))
}

// rewrite puts a block in place of some lines, and keeps their comments: the last
// at the end of its first line, and the others above it.
func rewrite(lines []string, from, to int, block string) []string {
	var comments []string
	for _, t := range lexer.Tokenize(strings.Join(lines[from:to], "\n") + "\n") {
		if t.Type == yamltoken.CommentType {
			comments = append(comments, "#"+strings.TrimRight(t.Value, "\n"))
		}
	}
	fresh := strings.FieldsFunc(block, func(c rune) bool { return c == '\n' })
	if last := len(comments) - 1; last >= 0 && len(fresh) > 0 {
		fresh[0], comments = fresh[0]+"  "+comments[last], comments[:last]
	}
	for i, comment := range comments {
		comments[i] = margin(len(lines[from])-len(strings.TrimLeft(lines[from], " "))+1) + comment
	}
	return slices.Replace(lines, from, to, append(comments, fresh...)...)
}
