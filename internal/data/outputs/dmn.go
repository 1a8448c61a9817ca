package outputs

import (
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/data/expr"
	"github.com/bpelcheck/bpelcheck/internal/data/expr/infix"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// Decisions returns the decisions of a DMN file by their ids, each with its output
// columns. One that is no table, or that gives a list or a sum, has none.
func Decisions(root *source.Element) map[string][]Field {
	all := map[string][]Field{}
	for decision := range root.All("decision") {
		all[decision.Attr("id")] = nil
		table := decision.Child("decisionTable")
		if table != nil && slices.Contains([]string{"", "UNIQUE", "FIRST", "ANY", "PRIORITY"}, table.Attr("hitPolicy")) {
			all[decision.Attr("id")] = columns(table)
		}
	}
	return all
}

func columns(table *source.Element) []Field {
	heads := slices.Collect(table.All("output"))
	fields, complete := make([]Field, len(heads)), false
	for rule := range table.All("rule") {
		complete = complete || !slices.ContainsFunc(slices.Collect(rule.All("inputEntry")), restricts)
		entries := slices.Collect(rule.All("outputEntry"))
		if len(entries) != len(heads) {
			return nil
		}
		for i, entry := range entries {
			fields[i].add(entry, heads[i].Attr("typeRef"))
		}
	}
	for i, head := range heads {
		if entry := head.Child("defaultOutputEntry"); entry != nil {
			fields[i].add(entry, head.Attr("typeRef"))
		}
		fields[i].Name, fields[i].Nullable = head.Attr("name"), fields[i].Nullable || !complete
	}
	return fields
}

func restricts(entry *source.Element) bool {
	text := strings.TrimSpace(entry.Child("text").Value())
	return text != "" && text != "-"
}

// add enters what a cell gives. Engines convert it to the column's type, so one of another type is not known.
func (f *Field) add(entry *source.Element, columnType string) {
	text := strings.TrimSpace(entry.Child("text").Value())
	if text == "" {
		f.Nullable = true
		return
	}
	e, err := infix.FEEL(text)
	if err != nil || !slices.Contains(typesOf(e), strings.ToLower(columnType)) {
		f.Open = true
		return
	}
	f.Values = append(f.Values, e)
}

// typesOf lists the types of column that leave a constant as it is. It is empty for any other expression.
func typesOf(e *expr.Expr) []string {
	switch {
	case e.Kind == expr.String:
		return []string{"", "any", "string"}
	case e.Kind == expr.Number && !strings.Contains(e.Text, "."):
		return []string{"", "any", "number", "double", "integer", "long"}
	case e.Kind == expr.Number:
		return []string{"", "any", "number", "double"}
	case e.Kind == expr.Operator && e.Text == "-" && len(e.Args) == 1 && e.Args[0].Kind == expr.Number:
		return typesOf(e.Args[0])
	case e.Kind == expr.Call && (e.Text == "true" || e.Text == "false"):
		return []string{"", "any", "boolean"}
	default:
		return nil
	}
}
