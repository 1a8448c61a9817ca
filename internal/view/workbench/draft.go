package workbench

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A draft is a rule that is being written.
type draft struct {
	form
	// File is the process on whose diagram it is built, and OnlyHere restricts it to that.
	File     string
	OnlyHere bool
	// Origin, unless nil, is the saved rule that it is to replace.
	Origin *origin
	// Quick has only File judged, which gives a first answer while the others take their time.
	Quick bool
}

// A preview says what a draft means, and how the processes fare under it.
type preview struct {
	// Mistakes keep it from being saved, and Warnings do not.
	Mistakes []string `json:"mistakes,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Column is where in the text a mistake of syntax is, from 1.
	Column   int       `json:"column,omitempty"`
	Conflict *conflict `json:"conflict,omitempty"`
	English  string    `json:"english,omitempty"`
	Keeps    []string  `json:"keeps,omitempty"`
	Breaks   []string  `json:"breaks,omitempty"`
	NoRuns   string    `json:"noRuns,omitempty"`
	// Result is that of the draft's own process. Processes has all that the rule applies to.
	Result    *verdict `json:"result,omitempty"`
	Processes []judged `json:"processes,omitempty"`
	RulesFile string   `json:"rulesFile"`

	name   string
	target *target
	// stored says that the file has this very rule already.
	stored bool
	// paths and opts are for a check of the very text that saving would write.
	paths []string
	opts  session.Options
}

// A conflict is what has become of the rule that a draft was to replace. It is empty if that is gone.
type conflict struct {
	Revision string `json:"revision,omitempty"`
	Text     string `json:"text,omitempty"`
}

type judged struct {
	cell
	File string `json:"file"`
	Name string `json:"name"`
}

func (s *Server) try(ctx context.Context, d *draft) (any, error) {
	p, err := s.prepare(ctx, d)
	if err != nil || len(p.Mistakes) > 0 {
		return p, err
	}
	if d.Quick && !s.opts.Compose {
		if _, err := s.find(ctx, d.File); err != nil {
			return nil, err
		}
		p.paths = []string{d.File}
	}
	list, _ := session.LoadRules(p.opts, p.paths...) // the check reports what is wrong
	if len(list) > 0 {
		e := list[len(list)-1].Explain()
		p.English, p.Keeps, p.Breaks, p.NoRuns = e.English, e.Keeps, e.Breaks, e.NoRuns
	}
	report := session.Check(ctx, p.paths, p.opts)
	p.addErrors(report)
	p.addVerdicts(report, d.File)
	return p, ctx.Err()
}

var globSigns = regexp.MustCompile(`[*?\[\]{}\\]`)

// prepare works out what saving a draft would write, and which processes that concerns.
func (s *Server) prepare(ctx context.Context, d *draft) (*preview, error) {
	t, err := s.target(ctx, d.Origin)
	if err != nil {
		return nil, err
	}
	p := &preview{RulesFile: t.path, target: t, paths: []string{s.root}, opts: s.opts}
	f := d.form
	if s.opts.Compose {
		p.paths = []string{s.path}
	} else if d.OnlyHere {
		if _, err := s.find(ctx, d.File); err != nil {
			return nil, err
		}
		p.paths, f.Settings = []string{d.File}, map[string]string{}
		maps.Copy(f.Settings, d.Settings)
		f.Settings["applies-to"] = globSigns.ReplaceAllString(discover.Relative(filepath.Dir(t.path), d.File), `\$0`)
	}
	var old *propols.Rule
	if d.Origin != nil {
		old = t.rule(d.Origin.Name)
	}
	rule, err := f.rule(old)
	if err != nil {
		first := source.Diagnostics("", err)[0]
		p.Mistakes, p.Column = []string{first.Message}, first.Column
		return p, nil
	}
	p.name = rule.Name
	if twin := t.rule(rule.Name); twin != nil && (old == nil || old == twin) {
		p.stored = revision(twin) == revision(rule)
	}
	text, err := p.edit(d.Origin, old, rule)
	for _, mistake := range source.Diagnostics(t.path, err) {
		p.Mistakes = append(p.Mistakes, filepath.Base(t.path)+": "+mistake.Message)
	}
	p.opts.Drafts, p.opts.Only, p.opts.NoBuiltins = []rules.Source{{Path: t.path, Text: text}}, []string{rule.Name}, true
	return p, nil
}

// edit returns the rules file with the rule, or notes a conflict.
func (p *preview) edit(o *origin, old, rule *propols.Rule) ([]byte, error) {
	t := p.target
	switch {
	case o == nil:
		return propols.AppendRule(t.path, t.data, rule)
	case t.err != nil:
		return nil, t.err
	case old == nil:
		p.Conflict, p.Mistakes = &conflict{}, []string{"Somebody has removed or renamed this rule since you opened it."}
		return nil, nil
	case revision(old) != o.Revision:
		p.Conflict, p.Mistakes = &conflict{revision(old), old.YAML()}, []string{"Somebody has changed this rule since you opened it."}
		return nil, nil
	case old.Name != rule.Name:
		p.Warnings = []string{fmt.Sprintf("Its name changes, so waivers and baseline entries for “%s” will not cover it.", old.Name)}
	}
	return propols.ReplaceRule(t.path, t.data, old.Name, rule)
}

// addErrors lets no other file's error keep the rule from being saved.
func (p *preview) addErrors(report *result.Report) {
	var others []string
	for _, d := range report.Errors {
		if d.File == "" || sameFile(d.File, p.target.path) {
			p.Mistakes = append(p.Mistakes, d.Message)
		} else if !slices.Contains(others, d.File) {
			others = append(others, d.File)
		}
	}
	if len(others) == 1 {
		p.Warnings = append(p.Warnings, others[0]+" has errors, so the rule may not have been judged there.")
	} else if len(others) > 1 {
		p.Warnings = append(p.Warnings, fmt.Sprintf("%d files have errors, so the rule may not have been judged there. The first is %s.", len(others), others[0]))
	}
}

func (p *preview) addVerdicts(report *result.Report, file string) {
	for _, process := range report.Processes {
		r := resultOf(process, p.target.path, p.name)
		if r == nil {
			continue
		}
		p.Processes = append(p.Processes, judged{newCell(r), process.File, process.Name})
		if sameFile(process.File, file) {
			p.Result, p.Warnings = new(newVerdict(process.Info, r)), append(p.Warnings, r.Warnings...)
		}
	}
	if p.Result == nil && len(p.Mistakes) == 0 {
		p.Warnings = append(p.Warnings, "The rule does not apply to this process.")
	}
}
