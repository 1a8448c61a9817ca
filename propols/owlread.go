package propols

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/propols/internal/rdf"
	"github.com/bpelcheck/bpelcheck/propols/internal/yamltree"
)

// An owlReader reads rules from the individuals of an ontology.
type owlReader struct {
	*reader
	graph *rdf.Graph
	// open holds the individuals that are being read, and visited all so far.
	open, visited map[*rdf.Resource]bool
	isRule        map[*rdf.Resource]bool
	work          int
}

func parseOWL(path string, data []byte, checks ...string) (*File, error) {
	g, err := rdf.Parse(path, data)
	if err != nil {
		return nil, err
	}
	r := &owlReader{reader: newReader(g.File), graph: g, open: map[*rdf.Resource]bool{}, visited: map[*rdf.Resource]bool{}}
	r.checks = checks
	lists, members := r.outline()
	r.isRule = map[*rdf.Resource]bool{}
	for _, p := range members {
		r.isRule[p.Object] = true
	}
	root := mapNode()
	if len(lists) > 0 {
		root = r.header(lists)
	}
	rules := map[*node]*Rule{}
	items := listNode(members, func(p rdf.Property) *node {
		item := literal(p)
		rules[item] = r.owlRule(p)
		return item
	})
	r.rejectUnread()
	put(root, "rules", items)
	if len(rules) == 0 && !configures(root) {
		r.fail(elementPos(g.Root), codeNoRules, "the file has no rules; expected a ConstraintList whose operands are patterns or operators")
	}
	f, err := r.rulesFile(root, func(item *node) *Rule { return rules[item] })
	if f != nil && f.Name == "" && len(lists) == 1 {
		f.Name = title(lists[0])
	}
	return f, err
}

// outline returns the lists that are no part of a rule, and the rules: the
// members of those lists, and every constraint that nothing refers to.
func (r *owlReader) outline() (lists []*rdf.Resource, rules []rdf.Property) {
	used := map[*rdf.Resource]bool{}
	for _, res := range r.graph.Resources {
		for _, p := range res.Properties {
			if slices.Contains(operandProperties, p.Name) || slices.Contains(classOf(res, ruleClasses), "ConstraintList") {
				members, _ := p.Members()
				for _, m := range members {
					used[m.Object] = true
				}
			}
		}
	}
	for _, res := range r.graph.Resources {
		switch classes := classOf(res, ruleClasses); {
		case used[res]:
		case slices.Equal(classes, []string{"ConstraintList"}):
			r.visited[res] = true
			lists, rules = append(lists, res), append(rules, r.constraints(res, listProperties)...)
		case len(classes) > 0 || len(r.operands(res)) > 0 && len(classOf(res, slices.Concat(scopeClasses, eventClasses))) == 0:
			rules = append(rules, rdf.Property{Object: res, At: res.At})
		}
	}
	return lists, rules
}

// constraints returns the members of a ConstraintList. Whichever property
// refers to a constraint, that is one.
func (r *owlReader) constraints(list *rdf.Resource, others []string) []rdf.Property {
	var members []rdf.Property
	rest := rdf.Resource{}
	for _, p := range list.Properties {
		values := r.members(p)
		isRule := func(m rdf.Property) bool { return m.Object != nil && len(classOf(m.Object, ruleClasses)) > 0 }
		if slices.Contains(operandProperties, p.Name) || slices.ContainsFunc(values, isRule) {
			members = append(members, values...)
		} else {
			rest.Properties = append(rest.Properties, p)
		}
	}
	r.allow(&rest, "ConstraintList", append([]string{"operand"}, others...)...)
	return members
}

// rejectUnread reports constraints that no rule has reached: they form a cycle,
// or belong to something that is no rule.
func (r *owlReader) rejectUnread() {
	for _, res := range r.graph.Resources {
		if len(r.mistakes) == 0 && !r.visited[res] && len(classOf(res, ruleClasses)) > 0 {
			r.fail(elementPos(res.At), codeCycle, "this constraint is in no rule; it is a part of itself, or of something that is no constraint")
		}
	}
}

// header returns the properties of the file's list as the keys of a YAML file.
func (r *owlReader) header(lists []*rdf.Resource) *node {
	if len(lists) > 1 {
		for _, list := range lists {
			for _, p := range list.Properties {
				if slices.Contains(listProperties, p.Name) && p.Name != "name" && p.Name != "description" {
					r.fail(elementPos(p.At), codeValue, "%q is about the whole file, which then has to have a single ConstraintList", p.Name)
				}
			}
		}
		return mapNode()
	}
	list := lists[0]
	root := r.withSettings(list, "version", "name", "description", "ontology", "may-be-absent", "exclude", "baseline", "fail-on", "extends", "without", "platform")
	put(root, "bounds", record(list, boundKeys...))
	put(root, "waivers", r.records(list, "waiver", waiverKeys...))
	put(root, "wiring", r.records(list, "wire", wireKeys...))
	put(root, "events", r.table(r.records(list, "alias", "name", "selector"), "an alias", "selector"))
	put(root, "map", r.table(r.records(list, "map", "name", "folder"), "a prefix", "folder"))
	put(root, "builtins", r.table(r.records(list, "builtin", "name", "severity"), "a built-in check", "severity"))
	return root
}

// withSettings returns some properties and the settings as a map.
func (r *owlReader) withSettings(res *rdf.Resource, keys ...string) *node {
	m := record(res, slices.DeleteFunc(append(keys, settingKeys...), func(key string) bool { return key == "durations" })...)
	put(m, "durations", r.table(r.records(res, "durations", "name", "longest"), "a duration", "longest"))
	return m
}

// records returns the values of a property as a list of maps.
func (r *owlReader) records(res *rdf.Resource, name string, keys ...string) *node {
	return listNode(r.members(res.All(name)...), func(p rdf.Property) *node {
		if p.Object == nil || p.Object.At == nil {
			return literal(p)
		}
		r.allow(p.Object, name, keys...)
		return record(p.Object, keys...)
	})
}

// table turns a list of maps into one map, from their names to another key's values.
func (r *owlReader) table(records *node, owner, key string) *node {
	m := mapNode()
	for _, item := range records.Items {
		fields := r.fields(item, owner, []string{"name", key})
		r.require(item, owner, fields, "name", key)
		if len(fields) == 2 {
			m.Entries = append(m.Entries, yamltree.Entry{Key: fields["name"].Value, Value: fields[key].Value})
		}
	}
	return m
}

func (r *owlReader) owlRule(p rdf.Property) *Rule {
	rule := &Rule{Severity: Error, Pos: elementPos(p.At)}
	res, class := r.object(p, ruleClasses)
	if class == "" {
		return rule
	}
	keys, before := r.withSettings(res, "name", "description", "severity", "given"), len(r.mistakes)
	put(keys, "for-each", r.table(r.records(res, "forEach", "name", "selector"), "a variable", "selector"))
	if class == "CTL" {
		r.visited[res] = true
		r.allow(res, class, append([]string{"formula"}, ruleProperties...)...)
		formula := record(res, "formula")
		fields := r.fields(formula, class, []string{"formula"})
		r.require(formula, class, fields, "formula")
		rule.CTL = r.text(fields["formula"].Value, "a CTL formula")
		rule.Name = cmp.Or(title(res), squeeze(rule.CTL.Value))
	} else {
		rule.Expr = r.shallow(r.constraint(p, ruleProperties))
		if len(r.mistakes) == before && r.work <= maxWork && !r.full() {
			rule.Name = cmp.Or(title(res), squeeze(rule.Expr.String()))
		}
	}
	r.describe(rule, r.fields(keys, "a rule", ruleKeys))
	for _, p := range res.Properties {
		if slices.Contains(exampleKeys, p.Name) {
			rule.Examples = append(rule.Examples, r.owlExample(p, rule))
		}
	}
	return rule
}

func (r *owlReader) owlExample(p rdf.Property, rule *Rule) Example {
	if rule.CTL.Value != "" {
		r.fail(elementPos(p.At), codeUnknownKey, "a CTL formula has no examples")
	}
	run := listNode(r.members(p), func(step rdf.Property) *node {
		n := &node{Kind: yamltree.Invalid, Pos: literal(step).Pos}
		if events := r.events(step).events; len(events) > 0 {
			n.Kind, n.Text = yamltree.Scalar, strings.Join(texts(events, Event.value), " Then ")
		}
		return n
	})
	run.Pos = literal(p).Pos
	return r.example(run, p.Name == "holds")
}
