package workbench

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/search/ctl"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A draft is a rule that is being written.
type draft struct {
	// File is the process on whose diagram it is built.
	File string
	// Text is a sentence or, if CTL is set, a formula.
	Text              string
	CTL               bool
	Name, Description string
	Severity          propols.Severity
	// OnlyHere restricts it to File.
	OnlyHere bool
	// Revision is that of the rules file when the draft was begun.
	Revision string
}

// A preview says what a draft means, and how the process fares under it.
type preview struct {
	// Mistakes keep it from being saved, and Warnings do not.
	Mistakes []string `json:"mistakes,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
	// Column is where in the text a mistake of syntax is, from 1.
	Column    int      `json:"column,omitempty"`
	English   string   `json:"english,omitempty"`
	Keeps     []string `json:"keeps,omitempty"`
	Breaks    []string `json:"breaks,omitempty"`
	NoRuns    string   `json:"noRuns,omitempty"`
	Result    *verdict `json:"result,omitempty"`
	RulesFile string   `json:"rulesFile"`
	Revision  string   `json:"revision"`

	// name is the rule's, and text that of the rules file with it.
	name string
	text []byte
}

func (s *Server) try(ctx context.Context, d *draft) (any, error) { return s.preview(ctx, d) }

// preview checks the very text that saving would write.
func (s *Server) preview(ctx context.Context, d *draft) (*preview, error) {
	process, err := s.find(ctx, d.File)
	if err != nil {
		return nil, err
	}
	old, err := s.readRules()
	if err != nil {
		return nil, err
	}
	p := &preview{RulesFile: s.rules, Revision: revision(old)}
	rule, err := s.parse(d)
	if err != nil {
		first := source.Diagnostics("", err)[0]
		p.Mistakes, p.Column = []string{first.Message}, first.Column
		return p, nil
	}
	p.text, err = propols.AppendRule(s.rules, old, rule)
	if err != nil {
		for _, mistake := range source.Diagnostics(s.rules, err) {
			p.Mistakes = append(p.Mistakes, filepath.Base(s.rules)+": "+mistake.Message)
		}
		return p, nil
	}
	p.name = rule.Name
	opts := s.opts
	opts.Drafts = []rules.Source{{Path: s.rules, Text: p.text}}
	opts.Rules, opts.Only, opts.NoBuiltins, opts.Baseline = opts.Rules[:min(1, len(opts.Rules))], []string{rule.Name}, true, ""
	if rules, _ := session.LoadRules(opts, s.paths(process)...); len(rules) > 0 { // the check reports what is wrong
		e := rules[len(rules)-1].Explain()
		p.English, p.Keeps, p.Breaks, p.NoRuns = e.English, e.Keeps, e.Breaks, e.NoRuns
	}
	p.addVerdict(session.Check(ctx, s.paths(process), opts))
	return p, ctx.Err()
}

func (s *Server) parse(d *draft) (*propols.Rule, error) {
	rule := &propols.Rule{Description: strings.TrimSpace(d.Description), Severity: cmp.Or(d.Severity, propols.Error)}
	text := strings.NewReplacer("\n", " ", "\r", " ").Replace(d.Text)
	var err error
	if d.CTL {
		_, err = ctl.Parse(text)
		if syntax, ok := errors.AsType[*ctl.Error](err); ok {
			err = &source.Diagnostic{Column: syntax.Column, Message: syntax.Message}
		}
		rule.CTL.Value = strings.TrimSpace(text)
	} else {
		rule.Expr, err = propols.ParseSentence(text)
		if err == nil {
			text = rule.Expr.String()
		}
	}
	rule.Name = cmp.Or(strings.TrimSpace(d.Name), strings.TrimSpace(text))
	if d.OnlyHere && !s.opts.Compose {
		rule.AppliesTo = []propols.Text{{Value: discover.Relative(filepath.Dir(s.rules), d.File)}}
	}
	return rule, err
}

func (p *preview) addVerdict(report *result.Report) {
	for _, d := range report.Errors {
		p.Mistakes = append(p.Mistakes, d.Message)
	}
	for _, process := range report.Processes {
		if i := slices.IndexFunc(process.Results, func(r *result.Result) bool { return r.Rule == p.name }); i >= 0 {
			p.Result, p.Warnings = new(newVerdict(process.Info, process.Results[i])), process.Results[i].Warnings
		}
	}
	if p.Result == nil && len(p.Mistakes) == 0 {
		p.Warnings = []string{"The settings at the top of the rules file keep this rule from applying to this process."}
	}
}

// readRules returns the bytes of the rules file, which are none if it does not exist.
func (s *Server) readRules() ([]byte, error) {
	if !s.holds(s.rules) {
		return nil, &statusError{http.StatusForbidden, s.rules + " leads outside the folder"}
	}
	data, err := source.ReadFile(s.rules, source.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func revision(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func (s *Server) save(ctx context.Context, d *draft) (any, error) {
	p, err := s.preview(ctx, d)
	if err != nil {
		return nil, err
	}
	s.saving.Lock()
	defer s.saving.Unlock()
	switch now, err := s.readRules(); {
	case err != nil:
		return nil, err
	case revision(now) != d.Revision || p.Revision != d.Revision:
		return nil, &statusError{http.StatusConflict, s.rules + " has changed since you began this rule, so nothing was saved. Look at the verdict again, then save."}
	case len(p.Mistakes) > 0:
		return nil, errors.New(p.Mistakes[0])
	}
	return p.name, source.WriteFile(s.rules, p.text)
}
