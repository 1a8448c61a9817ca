package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/propols"
)

// GitHub's code scanning refuses a file with more results or rules than maxAlerts,
// or with more than 10 MB when compressed. Of the other things it shows only so many.
const (
	maxAlerts      = 25_000
	maxUpload      = 9_500_000
	maxFlow        = 1000
	maxRelated     = 99
	maxDescription = 1024
)

// A room says how much a file may hold. steps is for all code flows together, and bytes are counted when compressed.
type room struct{ alerts, steps, notices, bytes int }

var githubRoom = room{alerts: maxAlerts, steps: 50_000, notices: 10_000, bytes: maxUpload}

func (r room) halved() room { return room{r.alerts / 2, r.steps / 2, r.notices / 2, r.bytes} }

type byteCounter int

func (c *byteCounter) Write(data []byte) (int, error) {
	*c += byteCounter(len(data))
	return len(data), nil
}

// within returns the gravest of the log that there is room for, with a notice of what is left out.
func (l *sarifLog) within(room room) *sarifLog {
	kept := &sarifLog{rules: l.rules}
	alerts, steps, bare := slices.Clone(l.alerts), 0, 0
	chosen := gravest(alerts, room.alerts, alert.gravity)
	for _, i := range chosen {
		if run := alerts[i].run; run != nil {
			steps += min(len(run.Steps), maxFlow)
			if steps > room.steps {
				alerts[i].run = nil
				bare++
			}
		}
	}
	kept.alerts = inOrder(alerts, chosen)
	kept.notices = inOrder(l.notices, gravest(l.notices, room.notices, func(n notice) int { return result.Rank(n.severity) }))
	if len(l.rules) > room.alerts {
		used := map[string]bool{}
		for _, a := range kept.alerts {
			used[a.of.Rule] = true
		}
		kept.rules = slices.DeleteFunc(slices.Clone(l.rules), func(r *result.Result) bool { return !used[r.Rule] })
	}
	if results, notices := len(l.alerts)-len(kept.alerts), len(l.notices)-len(kept.notices); results+bare+notices > 0 {
		kept.notices = slices.Insert(kept.notices, 0, notice{severity: propols.Warning, message: fmt.Sprintf(
			"To stay within GitHub's limits, this file leaves out the least grave %d of %d results, the runs of %d more, and %d notifications. "+
				"The JSON report has everything, and --shard splits a check.", results, len(l.alerts), bare, notices)})
	}
	return kept
}

// gravity goes by severity. Then every broken rule gets a place before any gets a second, and the user's before the built-in ones.
func (a alert) gravity() int {
	gravity := 4 * result.Rank(a.Severity)
	if a.Finding == a.of.Lead {
		gravity += 2
	}
	if !a.of.IsBuiltin() {
		gravity++
	}
	return gravity
}

// gravest returns the indexes of at most n items, the gravest first.
func gravest[T any](items []T, n int, gravity func(T) int) []int {
	order := make([]int, len(items))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(gravity(items[b]), gravity(items[a])) })
	return order[:min(n, len(order))]
}

func inOrder[T any](items []T, indexes []int) []T {
	return each(slices.Sorted(slices.Values(indexes)), func(i int) T { return items[i] })
}
