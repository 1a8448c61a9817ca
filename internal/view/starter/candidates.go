package starter

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A candidate is a rule that may turn out to be a convention.
type candidate struct {
	// wordings say the same, each taking more for granted than the one before.
	wordings []*propols.Rule
	// claim completes "12 of 14 processes".
	claim string
	// topic, unless empty, is shared by candidates of which one is enough.
	topic string
}

const (
	// maxShared and maxOrders keep the searches to a few for each process.
	maxShared, maxOrders = 20, 60
	// report is the alias for the calls that report a fault, as in the recommended pack.
	report = "Report"
)

// A census has, for each name, the processes that use it.
type census map[string]map[*system.Info]bool

func (c census) add(name string, info *system.Info) {
	if c[name] == nil {
		c[name] = map[*system.Info]bool{}
	}
	c[name][info] = true
}

// shared lists the names that enough processes use, the most used first.
func (c census) shared() []string {
	list := slices.DeleteFunc(slices.Collect(maps.Keys(c)), func(name string) bool { return len(c[name]) < MinProcesses })
	slices.SortFunc(list, func(a, b string) int { return cmp.Or(len(c[b])-len(c[a]), cmp.Compare(a, b)) })
	return list
}

// both counts the processes that use two names.
func (c census) both(a, b string) (n int) {
	for info := range c[a] {
		if c[b][info] {
			n++
		}
	}
	return n
}

// A survey says what the processes of a repository have in common.
type survey struct {
	// events are the messages, calls and tasks. Of these, inHandlers are made in a
	// fault handler, and starts create an instance.
	events, inHandlers, starts census
	// switches are the conditions that read no variable, such as a test of a preference.
	switches census
	// processes counts them all, and hasDiagrams says that some are not BPEL.
	processes   int
	hasDiagrams bool
}

func newSurvey(subjects []*rules.Subject) *survey {
	s := &survey{events: census{}, inHandlers: census{}, starts: census{}, switches: census{}, processes: len(subjects)}
	for _, subject := range subjects {
		info := subject.Model.Info()
		s.hasDiagrams = s.hasDiagrams || info.Language != system.BPEL
		for id, e := range listEvents(info).byStep {
			step := &info.Steps[id]
			s.events.add(e.selector, info)
			if step.Kind != system.Reply && isInFaultHandler(step.At) {
				s.inHandlers.add(e.selector, info)
			}
			if step.At.Port != nil && step.At.Port.Creates {
				s.starts.add(e.selector, info)
			}
		}
		for _, step := range info.Steps {
			if strings.Contains(step.When, "(") && !strings.Contains(step.When, "$") && !strings.Contains(step.When, "getVariable") {
				s.switches.add(step.When, info)
			}
		}
	}
	return s
}

func isInFaultHandler(a *system.Activity) bool {
	return a != nil && (a.Tag == "catch" || a.Tag == "catchAll" || isInFaultHandler(a.Parent))
}

// reporters lists the call that most fault handlers make, under each name that its
// partner link goes by, and then the other shared calls that are named for faults.
func (s *survey) reporters() (selectors []string) {
	shared := s.inHandlers.shared()
	if len(shared) == 0 {
		return nil
	}
	link, operation, _ := strings.Cut(strings.TrimPrefix(shared[0], "invoke:"), ".")
	selectors = shared[:1:1]
	for _, other := range slices.Sorted(maps.Keys(s.inHandlers)) {
		isVariant := operation != "" && strings.Contains(other, link) && strings.HasSuffix(other, "."+operation)
		lower := strings.ToLower(other)
		isForFaults := slices.Contains(shared, other) && (strings.Contains(lower, "error") || strings.Contains(lower, "fault"))
		if other != shared[0] && (isVariant || isForFaults) {
			selectors = append(selectors, other)
		}
	}
	return selectors
}

// candidates returns the rules worth trying, and the aliases that they use.
func (s *survey) candidates() (list []candidate, aliases []propols.Alias) {
	reporters := s.reporters()
	if reporters != nil {
		aliases = []propols.Alias{{Name: report, Event: eventOf(strings.Join(reporters, " | "))}}
		claim := "report every failed call to " + plain(reporters[0])
		if len(reporters) > 1 {
			claim += " or the like"
		}
		list = append(list, candidate{wordings: s.faultsAreReported(reporters[0]), claim: claim})
	}
	list = append(list,
		candidate{wordings: []*propols.Rule{rules.Recommended("everyone-is-called-back")}, claim: "that are started asynchronously always call back"},
		candidate{wordings: []*propols.Rule{rules.Recommended("no-write-twice")}, claim: "with a write that can fail never make it again after that"},
	)
	return append(list, s.orders(reporters)...), aliases
}

// faultsAreReported words that rule as it is, and with the commonest switch of
// the processes that report set either way: it may turn reporting off.
func (s *survey) faultsAreReported(reporter string) []*propols.Rule {
	rule := rules.Recommended("faults-are-reported")
	if s.hasDiagrams { // which cannot make that call
		kind, _, _ := strings.Cut(reporter, ":")
		rule.AppliesIf = eventOf(kind + ":*")
	}
	wordings := []*propols.Rule{rule}
	if shared := s.switches.shared(); len(shared) > 0 && 2*len(s.switches[shared[0]]) >= len(s.events[reporter]) {
		for _, condition := range []string{shared[0], "not(" + shared[0] + ")"} {
			switched := *rule
			switched.Assume = []propols.Text{{Value: condition}}
			wordings = append(wordings, &switched)
		}
	}
	for _, strict := range slices.Clone(wordings) {
		lenient := *strict
		lenient.NeverFails = slices.Concat(strict.NeverFails, eventOf("catch:*"))
		wordings = append(wordings, &lenient)
	}
	return wordings
}

// orders pairs each much used event with those that mostly occur along with it.
// It leaves out logging, what fewer than one process in 25 does, the news that the
// start comes first, and replies, which have a built-in check.
func (s *survey) orders(reporters []string) (list []candidate) {
	shared := slices.DeleteFunc(s.events.shared(), func(name string) bool {
		return slices.Contains(reporters, name) || 25*len(s.events[name]) < s.processes
	})
	shared = shared[:min(len(shared), maxShared)]
	for _, e := range shared {
		for _, other := range shared {
			if other == e || s.starts[other] != nil || strings.HasPrefix(other, "reply:") || !isConvention(s.events.both(e, other), len(s.events[e])) {
				continue
			}
			list = append(list,
				order(other, "Precedes", e, e, fmt.Sprintf("with %s always have %s before it", plain(e), plain(other))),
				order(e, "LeadsTo", other, e, fmt.Sprintf("with %s always go on to %s", plain(e), plain(other))))
		}
	}
	return list[:min(len(list), maxOrders)]
}

// order is a pattern for the processes that have its trigger.
func order(p, pattern, q, trigger, claim string) candidate {
	link := map[string]string{"Precedes": "-before-", "LeadsTo": "-leads-to-"}[pattern]
	expr, _ := propols.ParseSentence(p + " " + pattern + " " + q) // as both names have been parsed
	rule := &propols.Rule{Name: slug(plain(p)) + link + slug(plain(q)), Severity: propols.Error, Expr: expr}
	rule.AppliesIf = eventOf(trigger)
	return candidate{[]*propols.Rule{rule}, claim, pattern + trigger}
}

// eventOf reads selectors that are known to be well formed.
func eventOf(selectors string) propols.Event {
	event, _ := propols.ParseEvent(selectors)
	return event
}

// plain spells a selector for a sentence.
func plain(selector string) string {
	kind, name, _ := strings.Cut(selector, ":")
	if kind == string(propols.Reply) {
		return "the reply to " + name
	}
	return name
}
