package workbench

import (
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
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/propols"
)

// An origin names a saved rule as somebody has seen it.
type origin struct {
	File string `json:"file"`
	Name string `json:"name"`
	// Revision changes with the rule, but not with the rest of its file.
	Revision string `json:"revision"`
}

func revision(r *propols.Rule) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(r.YAML()))) }

type savedRule struct {
	Origin origin `json:"origin"`
	Form   form   `json:"form"`
	// Locked says why it cannot be changed here.
	Locked string `json:"locked,omitempty"`
	// Processes counts those that it is judged on, by status.
	Processes map[string]int `json:"processes"`
}

// list leaves out the files with mistakes, which the overview shows.
func (s *Server) list(ctx context.Context, _ *struct{}) (any, error) {
	r, _, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	list := []savedRule{}
	for _, f := range rulesFiles(r) {
		locked := ""
		if !s.holds(f.Path) {
			locked = "Its file lies outside the folder that is served."
		} else if slices.Contains([]string{".owl", ".rdf", ".xml"}, strings.ToLower(filepath.Ext(f.Path))) {
			locked = "Rules can be changed only in YAML."
		}
		for _, rule := range f.Rules {
			saved := savedRule{origin{f.Path, rule.Name, revision(rule)}, formOf(rule), locked, map[string]int{}}
			for _, p := range r.Processes {
				if found := resultOf(p, f.Path, rule.Name); found != nil {
					saved.Processes[newCell(found).Status]++
				}
			}
			list = append(list, saved)
		}
	}
	return list, nil
}

func rulesFiles(r *result.Report) (files []*propols.File) {
	for _, path := range r.RulesFiles {
		data, _ := source.ReadFile(path, source.MaxSize) // the report says what is wrong
		if f, err := propols.Parse(path, data); err == nil {
			files = append(files, f)
		}
	}
	return files
}

func resultOf(p *result.Process, file, rule string) *result.Result {
	for _, r := range p.Results {
		if r.Rule == rule && sameFile(r.Source.File, file) {
			return r
		}
	}
	return nil
}

func sameFile(a, b string) bool { return a == b || discover.Real(a) == discover.Real(b) }

// A target is a rules file that is about to be changed.
type target struct {
	path string
	// data is nil if it does not exist.
	data []byte
	// file is empty if it has no rules, and err says if it has mistakes.
	file *propols.File
	err  error
}

// target opens the file of a saved rule, or for nil the one for new rules. It
// accepts only the rules files of the report, so that no request can name another.
func (s *Server) target(ctx context.Context, o *origin) (*target, error) {
	t := &target{path: s.rules, file: &propols.File{}}
	if o != nil {
		r, _, err := s.current(ctx)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(r.RulesFiles, o.File) {
			return t, nil // the rule is gone with its file
		}
		t.path = o.File
	}
	if !s.holds(t.path) {
		return nil, &statusError{http.StatusForbidden, t.path + " leads outside the folder"}
	}
	data, err := readIfThere(t.path)
	if err != nil {
		return nil, err
	}
	t.data = data
	if file, err := propols.Parse(t.path, data); err == nil {
		t.file = file
	} else {
		t.err = err
	}
	return t, nil
}

func readIfThere(path string) ([]byte, error) {
	data, err := source.ReadFile(path, source.MaxSize)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

func (t *target) rule(name string) *propols.Rule {
	if i := slices.IndexFunc(t.file.Rules, func(r *propols.Rule) bool { return r.Name == name }); i >= 0 {
		return t.file.Rules[i]
	}
	return nil
}

// write replaces the file in one step, unless somebody has changed it since it was read.
func (t *target) write(data []byte) error {
	switch now, err := readIfThere(t.path); {
	case err != nil:
		return err
	case !slices.Equal(now, t.data):
		return &statusError{http.StatusConflict, t.path + " changed just now, so nothing was saved. Try again."}
	case len(data) == 0:
		return source.Remove(t.path)
	}
	return source.WriteFile(t.path, data)
}

// save answers with the rule's name. Asked twice, it stores the rule once and gives the same answer.
func (s *Server) save(ctx context.Context, d *draft) (any, error) {
	s.saving.Lock()
	defer s.saving.Unlock()
	p, err := s.prepare(ctx, d)
	if err != nil {
		return nil, err
	}
	if p.stored {
		return p.name, nil
	}
	if p.Conflict != nil {
		return nil, &statusError{http.StatusConflict, p.Mistakes[0] + " Nothing was saved."}
	}
	if len(p.Mistakes) == 0 {
		_, report := session.Load(ctx, p.paths, p.opts)
		p.addErrors(report)
	}
	if len(p.Mistakes) > 0 {
		return nil, errors.New(p.Mistakes[0])
	}
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	return p.name, p.target.write(p.opts.Drafts[0].Text)
}

func (s *Server) remove(ctx context.Context, o *origin) (any, error) {
	s.saving.Lock()
	defer s.saving.Unlock()
	t, err := s.target(ctx, o)
	if err != nil {
		return nil, err
	}
	if t.err != nil {
		return nil, t.err
	}
	if rule := t.rule(o.Name); rule == nil {
		return o.Name, nil
	} else if revision(rule) != o.Revision {
		return nil, &statusError{http.StatusConflict, "Somebody has changed this rule meanwhile, so it was not removed."}
	}
	data, err := propols.RemoveRule(t.path, t.data, o.Name)
	if err != nil {
		return nil, err
	}
	if len(data) == 0 && slices.ContainsFunc(s.opts.Rules, func(f rules.Source) bool { return sameFile(f.Path, t.path) }) {
		return nil, errors.New("this is the last rule of a file that has to exist; add another first")
	}
	return o.Name, t.write(data)
}
