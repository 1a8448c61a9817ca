package audit

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/eventlog"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules/monitor"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A question is a rule, or whether cases fit the model.
type question interface {
	// judge adds the groups that the case is the first of.
	judge(t *trace) (verdict, error)
	// readsFacts reports whether times or people matter, so that cases of one variant can differ.
	readsFacts() bool
}

// A verdict is that of one case.
type verdict struct {
	status status
	groups []*group
	// delay is by how much a deadline is missed, and doubt says why the status is unsure.
	delay time.Duration
	doubt string
}

type status uint8

const (
	unseen status = iota
	exempt
	kept
	pending
	unsure
	violated
)

// A group is the cases that go wrong in the same way. It becomes a finding.
type group struct {
	// at is the activity to blame, or nil, and part what it fails.
	at   *system.Activity
	part string
	// explain says why a case of the group goes wrong, and shows it.
	explain func(*trace) (string, *result.Run)
	cases   []*caseRef
}

// A caseRef is what is kept of a violating case.
type caseRef struct {
	id           string
	offset       int64
	line, length int
}

func shorter(a, b *caseRef) int { return cmp.Or(a.length-b.length, cmp.Compare(a.offset, b.offset)) }

// A tally counts the verdicts of one question.
type tally struct {
	question
	given term
	// verbs say what one violating case does, and what several do.
	verbs [2]string
	// err, unless nil, has ended the count, and limit says why the question cannot be answered in full.
	err   error
	limit string

	cases    result.Cases
	groups   []*group
	delays   []time.Duration
	doubts   map[string]int
	verdicts []verdict // by variant
	variants map[int]*violatingVariant
}

type violatingVariant struct {
	id, count int
	example   *caseRef
	group     *group
}

func (t *tally) count(c *trace) error {
	if t.given != nil {
		met, err := t.given(c.Values)
		if err != nil {
			return fmt.Errorf("in the case %q, on line %d: %w", c.ID, c.Line, err)
		}
		if !met.isTrue() {
			return nil
		}
	}
	v, err := t.verdict(c)
	if err != nil || v.status == exempt {
		return err
	}
	t.cases.Judged++
	switch v.status {
	case pending:
		t.cases.Pending++
	case unsure:
		t.doubts[v.doubt]++
	case violated:
		t.countViolation(c, v)
	}
	return nil
}

func (t *tally) verdict(c *trace) (v verdict, err error) {
	if t.readsFacts() {
		return t.judge(c)
	}
	if t.verdicts[c.Variant].status == unseen {
		t.verdicts[c.Variant], err = t.judge(c)
	}
	return t.verdicts[c.Variant], err
}

func (t *tally) countViolation(c *trace, v verdict) {
	ref := c.ref()
	t.cases.Violating = append(t.cases.Violating, ref.id)
	if c.period >= 0 {
		t.cases.ByPeriod[c.period]++
	}
	if v.delay > 0 {
		t.delays = append(t.delays, v.delay)
	}
	for _, g := range v.groups {
		if g.cases == nil {
			t.groups = append(t.groups, g)
		}
		g.cases = append(g.cases, ref)
	}
	if t.variants[c.Variant] == nil {
		t.variants[c.Variant] = &violatingVariant{id: c.Variant, example: ref, group: v.groups[0]}
	}
	t.variants[c.Variant].count++
}

// shownCases are named in a message.
const shownCases = 5

// share says how many of the cases that were judged go wrong, and names the first.
func (t *tally) share(count int, id func(int) string, how string) string {
	var ids []string
	for i := range min(count, shownCases) {
		ids = append(ids, printable.Short(id(i), 40))
	}
	if count > shownCases {
		ids = append(ids, fmt.Sprintf("%d more", count-shownCases))
	}
	whole := printable.Count(t.cases.Judged, "case")
	if t.cases.Judged < t.cases.Total {
		whole = "the " + whole + " concerned"
	}
	return fmt.Sprintf("%d of %s (%s) %s: %s.", count, whole, result.Percent(count, t.cases.Judged), t.verbs[min(count, 2)-1]+how, series(ids, "and"))
}

func series(items []string, conjunction string) string {
	if last := len(items) - 1; last > 0 {
		return strings.Join(items[:last], ", ") + " " + conjunction + " " + items[last]
	}
	return strings.Join(items, "")
}

// delay sums up the missed deadlines, and returns a sentence about them.
func (t *tally) delay() string {
	n := len(t.delays)
	if n == 0 {
		return ""
	}
	slices.Sort(t.delays)
	d := &result.Delay{Cases: n, Least: t.delays[0], Median: t.delays[(n-1)/2]/2 + t.delays[n/2]/2, Most: t.delays[n-1]}
	t.cases.Delay = d
	if d.Least == d.Most {
		return fmt.Sprintf(" The deadline is missed by %s in %s.", monitor.Spell(d.Most), printable.Count(n, "case"))
	}
	return fmt.Sprintf(" In %d cases the answer is late, by %s to %s; the median is %s.", n, monitor.Spell(d.Least), monitor.Spell(d.Most), monitor.Spell(d.Median))
}

// A trace is a case as it is being judged.
type trace struct {
	*eventlog.Case
	// word has its letters, and the end unless it is open.
	word   []occurrence
	open   bool
	period int
	kept   *caseRef
}

// An occurrence is a letter, and the index of the event that has it. That of the end is past the last.
type occurrence struct{ letter, event int }

func (t *trace) ref() *caseRef {
	if t.kept == nil {
		t.kept = &caseRef{t.ID, t.Offset, t.Line, len(t.Events)}
	}
	return t.kept
}

// has reports whether one of the letters, which are sorted, occurs.
func (t *trace) has(letters []int) bool {
	return len(letters) > 0 && slices.ContainsFunc(t.word, func(o occurrence) bool {
		_, found := slices.BinarySearch(letters, o.letter)
		return found
	})
}
