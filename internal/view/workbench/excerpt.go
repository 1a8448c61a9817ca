package workbench

import (
	"cmp"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
	"github.com/bpelcheck/bpelcheck/internal/view/scene"
)

// This file decides how much of the source a page holds. Models contain
// passwords and keys, and a report is passed around.

// A text is one file of a process: all of it, or some tags by their first lines.
type text struct {
	File string         `json:"file"`
	Text string         `json:"text,omitempty"`
	Tags map[int]string `json:"tags,omitempty"`
}

// addSource reads the files again, from within root unless that is empty.
func (d *detail) addSource(info *system.Info, amount report.Source, root string) {
	switch amount {
	case report.AllSource:
		for i := range d.Sources {
			d.Sources[i].Text = wholeText(d.Sources[i].File, root)
		}
		d.addTags(info, root, func(int) bool { return true })
	case report.NoSource:
		d.hideData()
		d.hideConditions()
	default:
		if info.Language == system.Rybu {
			d.addLines(info, root)
			return
		}
		onRuns := d.onRuns()
		d.addTags(info, root, func(id int) bool { return onRuns[id] })
		d.hideConditions()
	}
}

// readAgain returns nothing if the file is gone, or was a pipe.
func readAgain(file, root string) []byte {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || !source.Within(root, file) {
		return nil
	}
	data, _ := source.ReadFile(file, source.MaxSize) // the page does without
	return data
}

func wholeText(file, root string) string {
	data := readAgain(file, root)
	if decoded, err := source.Decode(file, data); err == nil {
		return decoded.Text
	}
	if element, err := source.ParseXML(file, data, source.XMLOptions{}); err == nil { // it declares its encoding
		return element.File.Text
	}
	return ""
}

// runs lists the scenes that have one.
func (d *detail) runs() []*scene.Scene {
	var all []*scene.Scene
	for _, r := range d.Results {
		all = append(all, r.Witness)
		for _, f := range r.Findings {
			all = append(all, f.Scene)
		}
	}
	return slices.DeleteFunc(all, func(s *scene.Scene) bool { return s == nil || s.Run == nil })
}

// addLines adds the lines of the activities on a run. It is for a language of one
// file that has no tags, and no strings that could be secret.
func (d *detail) addLines(info *system.Info, root string) {
	lines, kept, onRuns := strings.Split(wholeText(info.File, root), "\n"), map[int]string{}, d.onRuns()
	for _, a := range info.Activities {
		last := a.Line
		if a.Shape == system.Basic {
			last = a.EndLine
		}
		for line := a.Line; onRuns[a.ID] && line <= min(last, len(lines)); line++ {
			kept[line] = lines[line-1]
		}
	}
	d.Sources[0].Tags = kept
}

// addTags finds the opening tags of some activities. Unless the page has their file
// whole, it gets these tags, and nothing else of their lines.
func (d *detail) addTags(info *system.Info, root string, wanted func(id int) bool) {
	onLine := map[result.Location]int{}
	for _, a := range info.Activities {
		if !d.Activities[a.ID].Implied {
			onLine[result.Location{File: a.File, Line: a.Line}]++
		}
	}
	indexes := map[string]*source.Tags{}
	for _, a := range info.Activities {
		view := &d.Activities[a.ID]
		file, crowded := &d.Sources[view.Source], onLine[result.Location{File: a.File, Line: a.Line}] > 1
		if !wanted(a.ID) || view.Implied || file.Text != "" && !crowded {
			continue
		}
		if indexes[a.File] == nil {
			indexes[a.File], file.Tags = source.OpeningTags(a.File, readAgain(a.File, root)), map[int]string{}
		}
		tag := indexes[a.File].Find(a.Line, a.Tag, append([]string{a.Name}, a.Aliases...))
		if file.Text == "" {
			tag = censor(tag)
			if !strings.Contains(file.Tags[a.Line], tag) {
				file.Tags[a.Line] += tag
			}
		}
		if crowded {
			view.Opening, _, _ = strings.Cut(tag, "\n")
		}
	}
}

// onRuns marks the activities of the runs, with their culprits and who waits.
func (d *detail) onRuns() map[int]bool {
	ids := map[int]bool{}
	for _, r := range d.runs() {
		for _, s := range r.Frames {
			ids[s.At], ids[s.Focus] = true, true
			for id := range s.Waits {
				ids[id] = true
			}
		}
	}
	return ids
}

const hidden = "…"

var (
	attribute = regexp.MustCompile(`[^\s=]+\s*=\s*(?:"[^"]*"|'[^']*')`)
	// TIBCO keeps a whole mapping, with its literals, in one attribute.
	sensitive = regexp.MustCompile(`(?i)^[^=]*(?:passw|secret|token|api.?key|=\s*["']\s*&lt;)`)
)

// censor hides the values of attributes that are named like a secret, or hold a document of their own.
func censor(tag string) string {
	return attribute.ReplaceAllStringFunc(tag, func(text string) string {
		if sensitive.MatchString(text) {
			name, _, _ := strings.Cut(text, "=")
			return name + `="` + hidden + `"`
		}
		return text
	})
}

// isExpression tells a condition from a label such as "else" or the name of a fault.
func isExpression(label string) bool { return strings.ContainsAny(label, `'"$#=<>({[`) }

// hideData takes the values and conditions out of the runs.
func (d *detail) hideData() {
	for _, r := range d.runs() {
		r.Assumed = nil
		for i := range r.Frames {
			s := &r.Frames[i]
			s.Values = nil
			if s.Kind == "branch" && isExpression(s.Text) {
				s.Text = "takes this branch"
			}
		}
	}
}

// hideConditions takes those that no run quotes out of the diagram and the messages.
func (d *detail) hideConditions() {
	steps := map[string]bool{}
	for _, r := range d.runs() {
		for _, s := range r.Frames {
			steps[s.Text] = steps[s.Text] || s.Kind == "branch"
		}
	}
	maps.DeleteFunc(steps, func(_ string, isBranch bool) bool { return !isBranch })
	quoted := strings.Join(slices.Collect(maps.Keys(steps)), "\n")
	var conditions []string
	hide := func(label *string) {
		if isExpression(*label) && !strings.Contains(quoted, *label) {
			conditions, *label = append(conditions, *label), hidden
		}
	}
	for i := range d.Activities {
		hide(&d.Activities[i].Note)
	}
	for i := range d.Edges {
		hide(&d.Edges[i].Label)
	}
	// The longest come first, because one condition may be the start of another.
	slices.SortFunc(conditions, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	var pairs []string
	for _, condition := range conditions {
		pairs = append(pairs, condition, hidden)
	}
	d.rewrite(strings.NewReplacer(pairs...).Replace)
	d.hideLiterals(quoted)
}

var literal = regexp.MustCompile(`'[^']*'|"[^"]*"`)

// hideLiterals blanks the strings among a run's data that no condition on a run has.
func (d *detail) hideLiterals(quoted string) {
	for _, r := range d.runs() {
		for _, s := range r.Frames {
			for i, v := range s.Values {
				s.Values[i][1] = literal.ReplaceAllStringFunc(v[1], func(text string) string {
					if strings.Contains(quoted, text[1:len(text)-1]) {
						return text
					}
					return hidden
				})
			}
		}
	}
}

// rewrite changes every sentence that may quote the source.
func (d *detail) rewrite(change func(string) string) {
	for i := range d.Results {
		r := &d.Results[i]
		r.Message = change(r.Message)
		for j := range r.Findings {
			r.Findings[j].Message = change(r.Findings[j].Message)
		}
	}
	for _, r := range d.runs() {
		for i, sentence := range r.Assumed {
			r.Assumed[i] = change(sentence)
		}
		for i := range r.Frames {
			s := &r.Frames[i]
			s.Text, s.Remark = change(s.Text), change(s.Remark)
		}
	}
}
