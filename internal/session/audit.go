package session

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/audit"
	"github.com/bpelcheck/bpelcheck/internal/checks"
	"github.com/bpelcheck/bpelcheck/internal/eventlog"
	"github.com/bpelcheck/bpelcheck/internal/gate"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/lang"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// LogOptions say how logs are read and judged.
type LogOptions struct {
	eventlog.Options
	// Model, unless empty, is the file of the model that names the events, and that the cases have to fit.
	Model string
	// Ends, unless empty, are the events without which a case is still open.
	Ends []string
}

// An auditing is a session on event logs.
type auditing struct {
	*session
	LogOptions
	model *rules.Subject // or nil
}

// Audit judges the cases of event logs. As in [Check], what cannot be used is among the report's Errors.
func Audit(ctx context.Context, logs []string, opts Options, logOpts LogOptions) *result.Report {
	c := &auditing{session: newSession(opts, logs), LogOptions: logOpts}
	c.report.OfLogs = true
	for _, file := range append(slices.Clone(logs), c.Model) {
		if file != "" {
			c.rules.AddFolder(filepath.Dir(file))
		}
	}
	c.rules.Prepare(c.report)
	c.gate = gate.Open(c.opts.forGate(), c.rules.Files, logs, c.report)
	c.Attributes = audit.Attributes(c.rules.Rules())
	if c.Model != "" {
		var err error
		c.model, err = c.read(c.Model)
		if err != nil {
			c.report.AddError(c.Model, err)
			return c.report
		}
	}
	var audits []*audit.Audit
	for _, file := range logs {
		if log := c.readLog(ctx, file); log != nil {
			defer log.Close()
			audits = append(audits, audit.New(log, c.Attributes, c.model))
		}
	}
	if len(audits) > 0 && c.bindLogs(ctx, audits) {
		for _, a := range audits {
			c.report.AddError(a.Subject.File, c.judge(ctx, a))
		}
	}
	c.report.Interrupted = ctx.Err() != nil
	c.gate.Close(c.report)
	c.attest()
	logOpts.addSettings(c.report.Settings)
	return c.report
}

// tell reports the share of the work on a log that is done. Reading is most of it.
func (c *auditing) tell(file string, percent int64) {
	c.notify(func(p *Progress) { *p = Progress{Done: int(percent), Total: 100, File: file} })
}

const readingPercent = 80

func (c *auditing) readLog(ctx context.Context, file string) *eventlog.Log {
	opts := c.Options
	opts.Progress = func(done, total int64) { c.tell(file, readingPercent*done/max(total, done, 1)) }
	log, err := eventlog.Read(ctx, file, opts)
	if ctx.Err() == nil {
		c.report.AddError(file, err)
	}
	return log
}

// bindLogs resolves all names, and reports whether the cases can be told from open ones.
func (c *auditing) bindLogs(ctx context.Context, audits []*audit.Audit) bool {
	var infos []*system.Info
	for _, a := range audits {
		c.report.AddError(a.Subject.File, errors.Join(c.rules.Bind(a.Subject)...))
		infos = append(infos, a.Subject.Model.Info())
	}
	c.rules.CheckSpelling(ctx, infos, c.report, func(f *rules.File) []*system.Info {
		if c.model != nil {
			return c.askNeighbours(ctx, f, []string{c.Model})
		}
		c.noteNeighbours(f)
		return nil
	})
	for _, event := range c.Ends {
		known := false
		for _, a := range audits {
			known = a.EndAt(event) || known
		}
		if !known {
			c.report.AddError("", source.Errorf("", 0, "unknown-event", "--ends: nothing that the log records matches %q", event))
			return false
		}
	}
	return true
}

// noteNeighbours lets applies-to name the processes beside a rules file. Their
// events stay unknown: without a model, nothing says what a log calls them.
func (c *auditing) noteNeighbours(f *rules.File) {
	if len(f.AppliesTo) == 0 && !slices.ContainsFunc(f.Rules, func(r *propols.Rule) bool { return len(r.AppliesTo) > 0 }) {
		return
	}
	files, _ := lang.Files(f.Neighbourhood(), nil)
	for _, file := range files {
		member := rules.Member{File: file}
		if s, err := c.read(file); err == nil {
			member = s.Members[0]
		}
		c.rules.NoteProcess(f, member)
	}
}

// A question is a result that waits for its answer.
type question struct {
	result *result.Result
	answer *audit.Answer
	blame  func(error) error
}

func (c *auditing) judge(ctx context.Context, a *audit.Audit) (err error) {
	s := a.Subject
	defer source.Guard(s.File, &err)
	if !a.IsOfModel() {
		return source.Errorf(s.File, 0, "log", "no event of the log is an activity of %s; is it the right model, and the right column (--activity)?", c.Model)
	}
	c.noteInputs(s)
	questions := c.askRules(a)
	if severity := s.SeverityOf(checks.FitsModel, propols.Warning); c.model != nil && !c.opts.NoBuiltins && severity != propols.Off {
		ctx, config, cancel := c.limit(ctx, s.Config, s.File, checks.FitsModel)
		defer cancel()
		budget := graph.NewBudget(ctx, config.Limits)
		defer budget.Close()
		answer, err := a.AskFit(ctx, config, budget)
		if err != nil {
			return err
		}
		r := &result.Result{Rule: "builtin/" + checks.FitsModel, Builtin: 1, English: "Every case is a run of the model.", Severity: severity, Faults: config.Faults}
		questions = append(questions, question{r, answer, func(err error) error { return err }})
	}
	if len(questions) == 0 && len(c.report.Errors) == 0 {
		return source.Errorf(s.File, 0, "no-rule", "no rule applies to this log; name a rules file with -r, or its model with --model")
	}
	p, err := a.Run(ctx, func(done, total int) { c.tell(s.File, int64(readingPercent+(100-readingPercent)*done/total)) })
	if err != nil {
		return err
	}
	for _, q := range questions {
		if err := q.answer.Fill(q.result, c.gate); err != nil {
			c.report.AddError(s.File, q.blame(err))
		} else {
			p.Results = append(p.Results, q.result)
		}
	}
	p.SHA256 = p.Log.SHA256
	c.report.Processes = append(c.report.Processes, p)
	return nil
}

func (c *auditing) askRules(a *audit.Audit) (questions []question) {
	for _, b := range a.Subject.Rules {
		rule := b.Rule
		if !c.rules.IsSound(rule) {
			continue
		}
		r := b.NewResult(&engine.Result{Verdict: engine.Undecided})
		if rule.Formula != nil {
			c.report.Warnings = append(c.report.Warnings, *source.Errorf(r.Source.File, r.Source.Line, "unused-rule",
				"the rule %q is left out: a CTL formula asks what could happen, which no log shows", rule.Name))
			continue
		}
		blame := func(err error) error { return rule.Blame(a.Subject, err) }
		answer, err := a.AskRule(b)
		if err != nil {
			c.report.AddError(a.Subject.File, blame(err))
			continue
		}
		r.Warnings = rule.Warnings
		questions = append(questions, question{r, answer, blame})
	}
	return questions
}
