package session

import (
	"context"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// This file keeps small what a check holds on to until its report is written.

// manyFiles is the number above which a check reads a model a second time rather than keep it.
var manyFiles = 500

// rulesPerFile take as much memory, once they are bound, as the model of a file.
const rulesPerFile = 100

// activitiesPerFile are more than most files have. A diagram that may call any other has those of its whole repository.
const activitiesPerFile = 250

// isLarge reports whether there would be too much to keep if all files were like this one.
func (c *session) isLarge(t *task) bool {
	weight := 1 + c.ruleCount/rulesPerFile + len(t.info.Activities)/activitiesPerFile
	return c.searching && len(c.tasks) > 1 && len(c.tasks)*weight > manyFiles
}

// release lets go of all that the report does not show of a finished task.
func (c *session) release(t *task) {
	t.subject = nil
	k := compactor{texts: map[string]string{}}
	if c.isLarge(t) && (c.opts.NoPictures || t.process == nil) {
		k.activities, k.steps = map[*system.Activity]*system.Activity{}, map[*system.Step]*system.Step{}
		t.info = &system.Info{Name: t.info.Name, File: t.info.File, Language: t.info.Language, Wiring: t.info.Wiring}
		t.outlined = true
	} else if c.isLarge(t) {
		t.info = detached(t.info)
	}
	if t.process == nil {
		return
	}
	t.process.Info = t.info
	for _, r := range slices.Concat(t.results, t.builtins) {
		if r != nil {
			k.result(r)
		}
	}
}

// detached returns a copy that does not keep its model alive.
func detached(info *system.Info) *system.Info {
	if info.Place != nil {
		info.Place()
	}
	alone := *info
	alone.Place, alone.Unmet = nil, nil
	return &alone
}

// restoreInfos reads again what release has dropped, if a name is unknown and has to be compared with the known ones.
func (c *session) restoreInfos(ctx context.Context) {
	if !slices.ContainsFunc(c.rules.Files, c.rules.HasUnmatched) {
		return
	}
	c.each(ctx, len(c.tasks), func(i int) {
		t := c.tasks[i]
		if !t.outlined {
			return
		}
		if s, err := c.read(t.file); err == nil {
			t.info = s.Model.Info()
		} else {
			t.info, t.err = nil, err
		}
	})
}

// A compactor makes the runs of one process share their texts. Unless its other
// maps are nil, it also has results point at copies of the activities and steps
// that they name, which do not keep the rest of the model alive.
type compactor struct {
	texts      map[string]string
	activities map[*system.Activity]*system.Activity
	steps      map[*system.Step]*system.Step
}

func (k *compactor) result(r *result.Result) {
	k.run(r.Witness)
	for _, f := range r.Findings {
		f.Activity, f.Other = k.activity(f.Activity), k.activity(f.Other)
		k.run(f.Counterexample)
	}
}

func (k *compactor) run(run *result.Run) {
	if run == nil {
		return
	}
	run.Steps = slices.Clone(run.Steps) // without spare capacity
	for i := range run.Steps {
		s := &run.Steps[i]
		s.Event, s.Text, s.Activity, s.Step = k.text(s.Event), k.text(s.Text), k.activity(s.Activity), k.step(s.Step)
	}
}

func (k *compactor) text(text string) string {
	if _, ok := k.texts[text]; !ok {
		k.texts[text] = text
	}
	return k.texts[text]
}

func (k *compactor) activity(a *system.Activity) *system.Activity {
	if a == nil || k.activities == nil {
		return a
	}
	if k.activities[a] == nil {
		alone := *a
		alone.Parent, alone.Children = k.activity(a.Parent), nil
		k.activities[a] = &alone
	}
	return k.activities[a]
}

func (k *compactor) step(s *system.Step) *system.Step {
	if s == nil || k.steps == nil {
		return s
	}
	if k.steps[s] == nil {
		alone := *s
		alone.At, alone.Failed = k.activity(s.At), k.activity(s.Failed)
		k.steps[s] = &alone
	}
	return k.steps[s]
}
