package workbench

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"

	"github.com/bpelcheck/bpelcheck/internal/lang"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
	"github.com/bpelcheck/bpelcheck/internal/view/scene"
)

// current returns the report, after checking again if any file has changed.
func (s *Server) current(ctx context.Context) (*result.Report, string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if version := s.stamp(); version != s.version {
		r := session.Check(ctx, []string{s.path}, s.opts)
		if r.Interrupted {
			return nil, "", ctx.Err()
		}
		s.report, s.version = r, version
	}
	return s.report, s.version, nil
}

// stamp changes whenever an input does. Looking is cheap and works on every file
// system, and happens only while a page is open and asks.
func (s *Server) stamp() string {
	sum := sha256.New()
	add := func(file string) {
		if info, err := os.Stat(file); err == nil {
			fmt.Fprintln(sum, file, info.Size(), info.ModTime().UnixNano())
		}
	}
	add(s.path)
	add(s.opts.Baseline)
	for _, f := range s.opts.Rules {
		add(f.Path)
	}
	// Rules files, with their baselines and ontologies, are also found outside the root.
	for _, dir := range append(discover.Above(s.root), ".") {
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			if source.IsInput(entry.Name()) {
				add(filepath.Join(dir, entry.Name()))
			}
		}
	}
	// What cannot be looked at is the check's to report.
	_ = filepath.WalkDir(discover.Real(s.root), func(file string, entry fs.DirEntry, _ error) error {
		switch {
		case entry != nil && entry.IsDir() && (entry.Name() == ".git" || entry.Name() == "node_modules"):
			return fs.SkipDir
		case lang.IsProcess(file) || source.IsInput(file):
			add(file)
		}
		return nil
	})
	return fmt.Sprintf("%x", sum.Sum(nil)[:12])
}

// overview answers with nothing if the page has the current version.
func (s *Server) overview(ctx context.Context, request *struct{ Version string }) (any, error) {
	r, version, err := s.current(ctx)
	if err != nil || version == request.Version {
		return nil, err
	}
	o := newOverview(r, report.AllSource)
	o.Live, o.Version = true, version
	return o, nil
}

// find accepts only the files of the report, so that no request can name another.
func (s *Server) find(ctx context.Context, file string) (*result.Process, error) {
	r, _, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	for _, p := range r.Processes {
		if p.File == file {
			return p, nil
		}
	}
	return nil, &statusError{http.StatusNotFound, file + " is gone, or cannot be read."}
}

// paths says what has to be read to get a process.
func (s *Server) paths(p *result.Process) []string {
	if s.opts.Compose {
		return []string{s.path}
	}
	return []string{p.File}
}

type liveDetail struct {
	*detail
	// Folder keeps apart what the browser stores for several workbenches.
	Folder string `json:"folder"`
	Offer  offer  `json:"offer"`
}

func (s *Server) process(ctx context.Context, request *struct{ File string }) (any, error) {
	p, err := s.find(ctx, request.File)
	if err != nil {
		return nil, err
	}
	r, _, err := s.current(ctx)
	if err != nil {
		return nil, err
	}
	return liveDetail{newDetail(p, report.AllSource, s.root), discover.Real(s.root), newOffer(p.Info, rulesFiles(r), s.rules)}, nil
}

type walkRequest struct {
	File  string
	Moves []rules.Move
}

type walkView struct {
	Scene      *scene.Scene `json:"scene"`
	Taken      int          `json:"taken"`
	Choices    []choice     `json:"choices"`
	Incomplete bool         `json:"incomplete"`
	Rules      []ruleState  `json:"rules"`
}

type choice struct {
	Move rules.Move  `json:"move"`
	Step scene.Frame `json:"step"`
}

type ruleState struct {
	Rule  string   `json:"rule"`
	State string   `json:"state"`
	Notes []string `json:"notes,omitempty"`
}

func (s *Server) walk(ctx context.Context, request *walkRequest) (any, error) {
	p, err := s.find(ctx, request.File)
	if err != nil {
		return nil, err
	}
	subjects, _ := session.Load(ctx, s.paths(p), s.opts) // the overview shows what is wrong
	if len(subjects) == 0 {
		return nil, &statusError{http.StatusNotFound, "the process can no longer be read"}
	}
	walk, err := subjects[0].Walk(ctx, request.Moves)
	if err != nil {
		return nil, err
	}
	view := walkView{Scene: scene.New(p.Info, walk.Run), Taken: walk.Taken, Incomplete: walk.Incomplete, Choices: []choice{}, Rules: []ruleState{}}
	for _, c := range walk.Choices {
		view.Choices = append(view.Choices, choice{c.Move, scene.Preview(&c.Step)})
	}
	for _, r := range walk.Rules {
		view.Rules = append(view.Rules, ruleState(r))
	}
	return view, nil
}
