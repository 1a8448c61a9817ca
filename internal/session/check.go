package session

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/bpelcheck/bpelcheck/bpel"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Check checks the files and folders, by default the working directory. What
// cannot be used is among the report's Errors, and hides no other result.
func Check(ctx context.Context, paths []string, opts Options) *Report {
	c := newSession(opts, paths)
	c.judging = true
	c.run(ctx)
	for _, u := range c.units {
		if u.process != nil {
			c.report.Processes = append(c.report.Processes, u.finish())
		}
	}
	c.gate.close(c.report)
	return c.report
}

// Load is Check without the searches: it reads the models and resolves the
// rules' names in them. The report has only errors and warnings.
func Load(ctx context.Context, paths []string, opts Options) ([]*Subject, *Report) {
	c := newSession(opts, paths)
	c.run(ctx)
	var subjects []*Subject
	for _, u := range c.units {
		if u.subject != nil {
			u.subject.Rules = slices.DeleteFunc(u.subject.Rules, func(b *Binding) bool { return !c.isSound(b.Rule) })
			subjects = append(subjects, u.subject)
		}
	}
	return subjects, c.report
}

// LoadRules reads the rules files alone: those that a check of the paths would use.
func LoadRules(opts Options, paths ...string) ([]*Rule, *Report) {
	c := newSession(opts, paths)
	if c.finder.searches() {
		c.findFiles()
		c.report = &Report{} // what is wrong with the processes does not matter here
	}
	c.use(c.found)
	var rules []*Rule
	for _, b := range c.books {
		rules = append(rules, b.rules...)
	}
	return rules, c.report
}

// A session is one check.
type session struct {
	opts    Options
	report  *Report
	finder  *finder
	exclude discover.Excludes
	// found are the rules files of the processes, and books those that can be used.
	found, books []*book
	cache        *bpel.Cache
	seen         sightings
	gate         *gate
	judging      bool
	units        []*unit
	// unreadable is set if a file that was to be checked could not be read.
	unreadable atomic.Bool
	// slots has room for as many readers and searches as may run at once.
	slots chan struct{}

	mu       sync.Mutex
	progress Progress
}

func newSession(opts Options, paths []string) *session {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	c := &session{opts: opts, report: &Report{}, cache: bpel.NewCache(), slots: make(chan struct{}, opts.jobs())}
	c.finder = newFinder(&c.opts, paths)
	c.found = slices.Clone(c.finder.named)
	return c
}

// run judges each file as soon as it is read, and lets go of its model. Only a
// rule with a name that no file has shown yet waits until all have been read,
// so that no search is spent on a misspelt rule and none reports that it holds.
func (c *session) run(ctx context.Context) {
	paths, files := c.finder.paths, c.findFiles()
	c.use(c.found)
	if c.judging {
		c.gate = openGate(&c.opts, c.books, paths, c.report)
	}
	c.progress.Total = len(files)
	for _, file := range files {
		c.units = append(c.units, &unit{file: file})
	}
	c.each(ctx, len(files), func(i int) {
		u := c.units[i]
		c.work(func() { u.subject, u.err = c.read(u.file) })
		if u.err != nil {
			c.unreadable.Store(true)
		}
		if !c.opts.Compose {
			c.start(ctx, u)
		}
		c.tell(func(p *Progress) { *p = Progress{Done: p.Done + 1, Total: p.Total, File: u.file} })
	})
	if c.opts.Compose && ctx.Err() == nil {
		c.compose(ctx)
	}
	if infos := c.infos(); len(infos) > 0 {
		c.checkSpelling(ctx, files, infos)
	}
	c.each(ctx, len(c.units), func(i int) { c.resume(ctx, c.units[i]) })
	for _, u := range c.units {
		c.report.AddError(u.file, u.err)
		for _, err := range slices.Concat(u.refusals, u.failures) {
			c.report.AddError(u.file, err)
		}
	}
	c.report.Interrupted = ctx.Err() != nil
}

func (c *session) infos() []*system.Info {
	var infos []*system.Info
	for _, u := range c.units {
		if u.info != nil {
			infos = append(infos, u.info)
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
	paths := c.finder.paths
	files, failures := discover.Files(paths, c.exclude)
	for _, f := range failures {
		if c.finder.excluder(f.Path) == nil {
			c.report.AddError(f.Path, f.Err)
		}
	}
	if len(files) == 0 {
		c.found = append(c.found, c.finder.in(paths[0])...)
	}
	files = slices.DeleteFunc(files, func(file string) bool {
		if b := c.finder.excluder(file); b != nil {
			c.found = append(c.found, b)
			return true
		}
		if c.isOutside(file) {
			c.report.AddError(file, source.Errorf(file, 0, source.CodeUnreadable, "a link leads outside the folder %s, so this is not checked", c.opts.Root))
			return true
		}
		c.found = append(c.found, c.finder.of(file)...)
		return false
	})
	if len(files) == 0 && len(c.report.Errors) == 0 {
		c.report.AddError("", source.Errorf("", 0, "no-process", "no process found in %s; folders are searched for %s",
			strings.Join(paths, ", "), strings.Join(discover.Extensions, " ")))
	}
	return files
}

// isExcluded reports whether a process is left out, by an option or by a rules file.
func (c *session) isExcluded(file string) bool {
	return c.finder.excluder(file) != nil || slices.ContainsFunc(c.finder.paths, func(path string) bool { return c.exclude.Covers(path, file) })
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

func (c *session) tell(update func(*Progress)) {
	if c.opts.Progress == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	update(&c.progress)
	c.opts.Progress(c.progress)
}

// Guard turns a panic, which is a bug that one input has met, into an error
// about that file. It has to be deferred.
func Guard(file string, err *error) {
	if cause := recover(); cause != nil {
		*err = source.Errorf(file, 0, "internal", "bpelcheck failed on this file, which is a bug in bpelcheck: %s%s", fmt.Sprint(cause), panicSite())
	}
}
