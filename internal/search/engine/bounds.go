package engine

import (
	"fmt"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/patterns"
	"github.com/bpelcheck/bpelcheck/propols"
)

// maxBound is as far as a bound grows.
const maxBound = 64

// counts says how many steps it can take to make f false (or with wanted, true),
// each of which may need an instance or a message of its own.
func (f *formula) counts(wanted bool) (n int) {
	wanted = wanted != f.negated
	for _, arg := range f.args {
		if f.op == propols.Xor {
			n += max(arg.counts(true), arg.counts(false))
		} else {
			n += arg.counts(wanted)
		}
	}
	if f.leaf == nil || f.leaf.pattern == nil {
		return n
	}
	p := f.leaf.pattern
	n = max(len(p.P), len(p.Q))
	if p.Kind == patterns.Exactly || p.Kind == patterns.AtMost && !wanted || p.Kind == patterns.AtLeast && wanted {
		n = max(n, p.Count)
	}
	return n + len(p.Events()) - len(p.P) - len(p.Q) // the delimiters of its scope
}

// tightest returns the least of the bounds that the model can meet.
func (q *question) tightest() int {
	b := q.opts.Bounds.OrDefault()
	if q.info.Language == system.Composition {
		return min(b.Instances, b.Compensations, b.Buffer)
	}
	return min(b.Instances, b.Compensations)
}

// outcounts reports whether the bounds fail to exceed what a demand can count. A
// bound of one is a user's statement that nothing overlaps, and stands for a
// demand that counts no further.
func (t *ruleCheck) outcounts(d demand) bool { return d.whole().counts(false) >= max(2, t.tightest()) }

// raiseBounds doubles the bounds, or raises them as far as the demands need.
func (t *ruleCheck) raiseBounds(open []demand) error {
	needed := 0
	for _, d := range open {
		needed = max(needed, d.whole().counts(false)+1)
	}
	if t.tightest() >= maxBound {
		return &graph.LimitError{Reason: fmt.Sprintf("the rule counts to %d, and the bounds of the model do not grow past %d", needed-1, maxBound)}
	}
	n, b := min(needed, 2*t.tightest(), maxBound), t.opts.Bounds.OrDefault()
	t.opts.Bounds = system.Bounds{Instances: max(n, b.Instances), Compensations: max(n, b.Compensations), Buffer: max(n, b.Buffer)}
	return nil
}

// pastBounds words what stopped a search with raised bounds. The model was built
// with lower ones, so even an error says only that it has become too large.
func (t *ruleCheck) pastBounds(err error) error {
	return &graph.LimitError{Reason: fmt.Sprintf("the rule needs bounds of %d or more, and with those %v", t.tightest(), err)}
}
