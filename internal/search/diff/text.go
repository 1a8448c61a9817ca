package diff

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A text is what the files of a model say, in a form that does not depend on
// how they are laid out. It has what the model leaves out, too.
type text struct {
	// parts is indexed by Activity.ID.
	parts []part
	// whole spells all the files, without the names of BPEL's activities.
	whole string
	// integers are the variables that are declared to be whole numbers.
	integers map[string]bool

	// prefixes has the namespaces that the conditions use.
	prefixes map[string]string
	// copied has the pairs of variables between which an assignment copies, the target first.
	copied map[[2]string]bool

	owned map[*source.Element]*system.Activity
	byID  map[string]*source.Element
	// tested has the conditions that the model's steps test.
	tested map[string]bool
}

// A part is the element of one activity.
type part struct {
	element *source.Element // nil if it has none of its own
	// content spells all that it says beyond its name, its conditions, and what
	// the model knows as other activities or as links.
	content string
	// condition has the conditions that content leaves out, and line is that of the first.
	condition string
	line      int
}

var (
	// remarks are elements and attributes that no engine reads.
	remarks = []string{"documentation", "annotation", "BPMNDiagram", "incoming", "outgoing", "textAnnotation", "exporter", "exporterVersion"}
	// modelled are those whose whole meaning shows in the runs.
	modelled = []string{"import", "association", "id", "linkName", "sourceRef", "targetRef", "attachedToRef", "default", "processRef", "isExecutable"}
	// holders mean nothing when all that is in them has been accounted for.
	holders = []string{
		"faultHandlers", "eventHandlers", "else", "otherwise", "sequence", "extensionActivity", "extensionElements",
		"links", "link", "sources", "source", "targets", "target",
	}
	conditions     = []string{"condition", "transitionCondition", "conditionExpression"}
	prefix         = regexp.MustCompile(`[\pL_][\pL\pN_.\-]*:`)
	transformation = regexp.MustCompile(`[\pL\pN_./\-]+\.(xslt?|xqy?)\b`)
	digest         = regexp.MustCompile(`\{[0-9a-f]{64}\}`)
	integer        = regexp.MustCompile(`:(int|integer|long|short)$`)
)

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

func readText(info *system.Info) *text {
	t := &text{
		parts: make([]part, len(info.Activities)), integers: map[string]bool{}, prefixes: map[string]string{}, copied: map[[2]string]bool{},
		owned: map[*source.Element]*system.Activity{}, byID: map[string]*source.Element{}, tested: map[string]bool{},
	}
	for i := range info.Steps {
		if s := &info.Steps[i]; s.When != "" {
			t.tested[s.When] = true
		}
	}
	byFile := map[string][]*system.Activity{}
	var files []string
	for _, a := range info.Activities {
		if byFile[a.File] == nil && a.File != "" {
			files = append(files, a.File)
		}
		byFile[a.File] = append(byFile[a.File], a)
	}
	var whole strings.Builder
	for _, file := range files {
		// The reader has accepted the file, so one that is no XML is an open net.
		data, _ := source.ReadFile(file, source.MaxSize)
		root, err := source.ParseXML(file, data, source.XMLOptions{Skip: []string{"BPMNDiagram"}})
		if err != nil || info.Language == system.Net {
			whole.Write(data)
			t.parts[0].content += dataOfNet(root)
			continue
		}
		t.locate(root, byFile[file])
		t.spellWhole(&whole, root, root.Name != "definitions")
	}
	t.whole = whole.String()
	for i := range t.parts {
		if p := &t.parts[i]; p.element != nil {
			p.content = t.inside(p.element, p)
		}
	}
	return t
}

// dataOfNet spells the guards, writes and times of a net, which its runs do not show.
func dataOfNet(root *source.Element) string {
	var b strings.Builder
	for e := range root.Descendants() {
		if guard := e.Attr("guard") + e.Attr("inscription"); guard != "" {
			fmt.Fprintln(&b, e.Attr("id"), oneLine(guard))
		}
		if e.Name == "writeVariable" || e.Name == "guard" {
			fmt.Fprintln(&b, e.Parent.Attr("id"), oneLine(e.Text))
		}
	}
	return b.String()
}

// locate finds the element of each activity. One that it misses stays in the
// content of the activity around it.
func (t *text) locate(root *source.Element, activities []*system.Activity) {
	type place struct {
		line int
		tag  string
	}
	free := map[place][]*source.Element{{root.Line, root.Name}: {root}}
	for e := range root.Descendants() {
		free[place{e.Line, e.Name}] = append(free[place{e.Line, e.Name}], e)
		if id := e.Attr("id"); id != "" {
			t.byID[id] = e
		}
		if e.Name == "copy" {
			t.copied[[2]string{variableOf(e.Child("to")), variableOf(e.Child("from"))}] = true
		}
		if e.Name == "variable" && integer.MatchString(e.Attr("type")) {
			t.integers["$"+e.Attr("name")] = true
		}
	}
	copies := map[string]*source.Element{}
	for _, a := range activities {
		at := place{a.Line, a.Tag[strings.LastIndexByte(a.Tag, ':')+1:]}
		if copies[a.Key] == nil && len(free[at]) > 0 && !strings.Contains(a.Key, "(implied)") {
			i := max(0, slices.IndexFunc(free[at], func(e *source.Element) bool {
				return e.Attr("id") == a.Key || oneLine(e.Attr("name")) == a.Name && (a.Port == nil || e.Attr("operation") == a.Port.Operation)
			}))
			copies[a.Key], t.owned[free[at][i]] = free[at][i], a
			free[at] = slices.Delete(free[at], i, i+1)
		}
		t.parts[a.ID].element = copies[a.Key]
	}
}

var variable = regexp.MustCompile(`(?:\$|getVariableData\(\s*['"])([\pL\pN_\-]+)`)

// variableIn returns the first variable that an expression names, or "".
func variableIn(expression string) string {
	if m := variable.FindStringSubmatch(expression); m != nil {
		return m[1]
	}
	return ""
}

func variableOf(e *source.Element) string {
	return cmp.Or(e.Attr("variable"), variableIn(e.Attr("expression")+e.Value()))
}

// expanded spells a value with namespaces in place of their prefixes, and with a
// hash of each transformation that it names.
func expanded(e *source.Element, value string) string {
	if strings.Contains(value, ".x") {
		value = transformation.ReplaceAllStringFunc(value, func(name string) string {
			data, _ := source.ReadFile(filepath.Join(filepath.Dir(e.File.Path), name), source.MaxSize) // one that is absent is empty
			return fmt.Sprintf("%s{%x}", name, sha256.Sum256([]byte(oneLine(string(data)))))
		})
	}
	return prefix.ReplaceAllStringFunc(strings.TrimSpace(value), func(p string) string {
		if space := e.Namespaces.Lookup(p[:len(p)-1]); space != "" {
			return "{" + space + "}"
		}
		return p
	})
}

func attributes(e *source.Element, spell func(source.Attr) string) string {
	var list []string
	for _, a := range e.Attrs {
		if value := spell(a); value != "" && !slices.Contains(remarks, a.Name) {
			list = append(list, " "+a.Space+a.Name+"="+strconv.Quote(value))
		}
	}
	slices.Sort(list)
	return strings.Join(list, "")
}

// isRemark reports whether e is one. Within a literal, any element is data.
func isRemark(e *source.Element) bool {
	return slices.Contains(remarks, e.Name) && strings.Contains(strings.ToLower(e.Space), "bp") || e.Name == "documentation" && e.Space == e.Parent.Space
}

func (t *text) spellWhole(b *strings.Builder, e *source.Element, nameless bool) {
	b.WriteString("<" + e.Space + e.Name + attributes(e, func(a source.Attr) string {
		if nameless && a.Name == "name" && t.owned[e] != nil && t.owned[e].Shape != system.Scope && t.owned[e].Calls == nil {
			return ""
		}
		return expanded(e, a.Value)
	}) + strconv.Quote(expanded(e, e.Text)))
	for _, c := range e.Children {
		if !isRemark(c) {
			t.spellWhole(b, c, nameless)
		}
	}
	b.WriteString(">")
}

// inside spells the attributes, text and children of e, which is within p.
func (t *text) inside(e *source.Element, p *part) string {
	isTested := func(name, value string) bool {
		if !slices.Contains(conditions, name) || !t.tested[oneLine(value)] {
			return false
		}
		for _, name := range prefix.FindAllString(value, -1) {
			t.prefixes[name] = expanded(e, name)
		}
		p.condition, p.line = strings.TrimPrefix(p.condition+"; "+oneLine(value), "; "), cmp.Or(p.line, e.Line)
		return true
	}
	if isTested(e.Name, e.Text) {
		return ""
	}
	var b strings.Builder
	b.WriteString(attributes(e, func(a source.Attr) string {
		switch target := t.byID[a.Value]; {
		case a.Name == "name" && (e == p.element || e.Name == "link"), a.Space == "" && e.Space == p.element.Space && slices.Contains(modelled, a.Name), isTested(a.Name, a.Value):
			return ""
		case target != nil && strings.HasSuffix(a.Name, "Ref"):
			return cmp.Or(target.Attr("name"), a.Value)
		}
		return expanded(e, a.Value)
	}))
	if value := e.Value(); value != "" {
		b.WriteString(" " + strconv.Quote(expanded(e, value)))
	}
	for _, c := range e.Children {
		if t.owned[c] != nil || isRemark(c) || c.Space == e.Space && slices.Contains(modelled, c.Name) && e == p.element {
			continue
		}
		if c.Name == "from" { // a literal may hold elements of any name
			t.spellWhole(&b, c, false)
		} else if within := t.inside(c, p); within != "" || !slices.Contains(holders, c.Name) && (!slices.Contains(conditions, c.Name) || len(c.Children) > 0) {
			b.WriteString("<" + c.Name + within + ">")
		}
	}
	return b.String()
}

// trigger says what an event waits for or throws, or how long a wait or alarm takes.
func (t *text) trigger(a *system.Activity) string {
	e := t.parts[a.ID].element
	if e == nil {
		return ""
	}
	words := []string{e.Attr("for"), e.Attr("until")}
	for _, c := range e.Children {
		switch {
		case c.Name == "for" || c.Name == "until" || c.Name == "repeatEvery":
			words = append(words, c.Name, c.Text)
		case strings.HasSuffix(c.Name, "EventDefinition"):
			for _, ref := range []string{"messageRef", "signalRef", "errorRef", "escalationRef"} {
				words = append(words, t.byID[c.Attr(ref)].Attr("name"))
			}
			for detail := range c.Descendants() {
				words = append(words, detail.Text)
			}
		}
	}
	return oneLine(strings.Join(words, " "))
}
