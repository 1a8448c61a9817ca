package session

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/bpelcheck/bpelcheck/internal/deploy/project"
	"github.com/bpelcheck/bpelcheck/internal/gate"
	"github.com/bpelcheck/bpelcheck/internal/lang"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Check checks the files and folders, by default the working directory. What
// cannot be used is among the report's Errors, and hides no other result.
func Check(ctx context.Context, paths []string, opts Options) *result.Report {
	c := newSession(opts, paths)
	c.searching = true
	c.run(ctx)
	for _, t := range c.tasks {
		if t.process != nil {
			c.report.Processes = append(c.report.Processes, t.finish())
		}
	}
	c.gate.Close(c.report)
	c.attest()
	return c.report
}

// Load is Check without the searches: it reads the models and resolves the
// rules' names in them. The report has only errors and warnings.
func Load(ctx context.Context, paths []string, opts Options) ([]*rules.Subject, *result.Report) {
	c := newSession(opts, paths)
	c.run(ctx)
	var subjects []*rules.Subject
	for _, t := range c.tasks {
		if t.subject != nil {
			t.subject.Rules = slices.DeleteFunc(t.subject.Rules, func(b *rules.Binding) bool { return !c.rules.IsSound(b.Rule) })
			subjects = append(subjects, t.subject)
		}
	}
	return subjects, c.report
}

// LoadRules reads the rules files alone: those that a check of the paths would use.
func LoadRules(opts Options, paths ...string) ([]*rules.Rule, *result.Report) {
	c := newSession(opts, paths)
	if c.rules.Searches() {
		c.findFiles()
		c.report = &result.Report{} // what is wrong with the processes does not matter here
	}
	c.rules.Prepare(c.report)
	return c.rules.Rules(), c.report
}

// A session is one check.
type session struct {
	opts   Options
	report *result.Report
	// paths are the files and folders that were named.
	paths     []string
	rules     *rules.Set
	exclude   discover.Excludes
	cache     *source.Cache
	gate      *gate.Gate
	searching bool
	tasks     []*task
	ruleCount int
	// unreadable is set if a file that was to be checked could not be read.
	unreadable atomic.Bool
	// slots has room for as many readers and searches as may run at once.
	slots chan struct{}

	mu       sync.Mutex
	progress Progress
	// inputs are the files that some subject rests on.
	inputs map[string]bool
}

func newSession(opts Options, paths []string) *session {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	return &session{
		opts: opts, paths: paths, rules: rules.NewSet(opts.forRules(), paths),
		inputs: map[string]bool{}, report: &result.Report{}, cache: project.NewCache(paths), slots: make(chan struct{}, opts.jobs()),
	}
}

// run checks each file as soon as it is read, and lets go of its model. Only where
// a rule has a name that no file has shown yet, the rules wait until all have been read,
// so that no search is spent on a misspelt rule and none reports that it holds.
func (c *session) run(ctx context.Context) {
	files := c.findFiles()
	c.rules.Prepare(c.report)
	c.ruleCount = len(c.rules.Rules())
	if c.searching {
		c.gate = gate.Open(c.opts.forGate(), c.rules.Files, c.paths, c.report)
	}
	for i, file := range files {
		c.tasks = append(c.tasks, &task{file: file, inOtherShard: !c.opts.Shard.has(i)})
		if c.opts.Shard.has(i) {
			c.progress.Total++
		}
	}
	c.each(ctx, len(files), func(i int) {
		t := c.tasks[i]
		if t.inOtherShard {
			return
		}
		c.load(t)
		if !c.opts.Compose {
			c.start(ctx, t)
		}
		c.notify(func(p *Progress) { *p = Progress{Done: p.Done + 1, Total: p.Total, File: t.file} })
	})
	if c.opts.Compose && ctx.Err() == nil {
		c.compose(ctx)
	}
	c.bindOtherShards(ctx)
	c.restoreInfos(ctx)
	if infos := c.infos(); len(infos) > 0 {
		c.rules.CheckSpelling(ctx, infos, c.report, func(f *rules.File) []*system.Info { return c.askNeighbours(ctx, f, files) })
	}
	c.each(ctx, len(c.tasks), func(i int) { c.resume(ctx, c.tasks[i]) })
	for _, t := range c.tasks {
		c.report.AddError(t.file, t.err)
		for _, err := range slices.Concat(t.refusals, t.failures) {
			c.report.AddError(t.file, err)
		}
	}
	c.report.Interrupted = ctx.Err() != nil
}

func (c *session) infos() []*system.Info {
	var infos []*system.Info
	for _, t := range c.tasks {
		if t.info != nil {
			infos = append(infos, t.info)
		}
	}
	return infos
}

// findFiles lists the processes to check, and notes their rules files.
func (c *session) findFiles() []string {
	var err error
	c.exclude, err = discover.NewExcludes(c.opts.Exclude)
	if err != nil {
		c.report.AddError("", source.Errorf("", 0, "usage", "%v", err))
		return nil
	}
	paths := c.paths
	files, failures := lang.Files(paths, c.exclude)
	for _, f := range failures {
		if !c.rules.Excludes(f.Path) {
			c.report.AddError(f.Path, f.Err)
		}
	}
	if len(files) == 0 {
		c.rules.AddFolder(paths[0])
	}
	files = slices.DeleteFunc(files, func(file string) bool {
		if c.rules.AddExcluder(file) {
			return true
		}
		if c.isOutside(file) {
			c.report.AddError(file, source.Errorf(file, 0, source.CodeUnreadable, "a link leads outside the folder %s, so this is not checked", c.opts.Root))
			return true
		}
		c.rules.AddFolder(filepath.Dir(file))
		return false
	})
	if len(files) == 0 && len(c.report.Errors) == 0 {
		c.report.AddError("", source.Errorf("", 0, "no-process", "no process found in %s; folders are searched for %s",
			strings.Join(paths, ", "), strings.Join(lang.Extensions(), " ")))
	}
	return files
}

// isExcluded reports whether a process is left out, by an option or by a rules file.
func (c *session) isExcluded(file string) bool {
	return c.rules.Excludes(file) || slices.ContainsFunc(c.paths, func(path string) bool { return c.exclude.Covers(path, file) })
}

// isOutside reports whether a link has led to a file outside the root.
func (c *session) isOutside(file string) bool {
	return c.opts.Root != "" && !source.Within(c.opts.Root, file)
}

// each calls do for the numbers below n, a few at a time, until the context ends.
func (c *session) each(ctx context.Context, n int, do func(i int)) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, cap(c.slots)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	workers.Wait()
}

// work runs do once there is a slot for it.
func (c *session) work(do func()) {
	c.slots <- struct{}{}
	defer func() { <-c.slots }()
	do()
}

func (c *session) notify(update func(*Progress)) {
	if c.opts.Progress == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	update(&c.progress)
	c.opts.Progress(c.progress)
}
