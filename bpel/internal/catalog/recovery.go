package catalog

import (
	"cmp"
	"fmt"
	"math"
	"path/filepath"
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A call with a tree.Recovery fails in two steps: the engine holds the fault
// back, and then takes one of the options that its policies leave. It stays one
// node, so that a slice which does not watch it needs only its ends.
//
// One counter serves all retries of a call's policies. Where several remedies
// retry, each may do so until the sum of their counts is used up, and may give
// up once its own is. That includes the runs of an engine that counts for each
// remedy, and of one that counts for the call.

// Recovery has the steps by which the engine deals with the faults of a call.
type Recovery struct {
	// Held are the failures that the engine holds back.
	Held []Raise
	// Options say what can follow each, and under [Succeeded] a retry that succeeds.
	Options map[tree.FaultID][]Option
	// Retries is the value at which the counter of the policies stops.
	Retries int
}

// Succeeded stands among a call's faults for its success after a retry.
const Succeeded = tree.Current

// An Option is one thing that the engine or an operator can do next.
type Option struct {
	*tree.Remedy
	Step system.StepID
	Mode system.Faults
	// Raises is the fault of a Raise, or the jump of a Replay.
	Raises tree.FaultID
	// Inner marks the retry of an adapter, which has a counter of its own.
	Inner bool
	// It can be taken while its counter is at least From and less than Until.
	From, Until int
}

const (
	// maxRetries is the largest count that is followed exactly. A larger one may
	// be any number, which adds runs.
	maxRetries = 20
	// Unbounded is the Until of an option that no count rules out.
	Unbounded = math.MaxInt32
)

// Ends returns how the option ends the call, which a retry does not.
func (o Option) Ends() tree.Ends {
	if o.Kind == tree.Raise || o.Kind == tree.Replay {
		return tree.Ends{}.With(o.Raises)
	}
	return tree.Ends{Completes: o.Kind == tree.Continue, Exits: o.Kind == tree.Abort}
}

// After returns the ends to which a fault that is held back can lead, if the
// call fails with it often enough.
func (r *Recovery) After(f tree.FaultID, mode system.Faults) (e tree.Ends) {
	for _, o := range r.Options[f] {
		if o.Mode <= mode {
			e = e.Or(o.Ends())
		}
		if o.Kind == tree.Retry && o.Succeeded != nil && f != Succeeded {
			e = e.Or(r.After(Succeeded, mode))
		}
	}
	return e
}

// Ends returns all ends that the recovery adds to a call. r may be nil.
func (r *Recovery) Ends(mode system.Faults) (e tree.Ends) {
	if r == nil {
		return e
	}
	for _, held := range r.Held {
		if held.Mode <= mode {
			e = e.Or(r.After(held.Fault, mode))
		}
	}
	return e
}

// A recoverer lists the steps of one call.
type recoverer struct {
	lister
	n *tree.Node
	*Recovery
	// total is the sum of the counts of all retries, or Unbounded.
	total int
}

// recovery fills n.Late and n.Recovery from the faults that n can end with.
func (l lister) recovery(n *tree.Node, sources []source) {
	r := recoverer{lister: l, n: n, Recovery: &Recovery{Options: map[tree.FaultID][]Option{}}}
	r.total = countRetries(n.Recovery)
	var passed []source
	for _, s := range r.withExpected(sources) {
		remedies, passes := r.remedies(s)
		if passes {
			passed = append(passed, s)
		}
		r.hold(s, remedies)
	}
	if rule := n.Recovery.Adapter; rule != nil {
		id := r.held(source{tree.Fault{Name: rule.Fault, HasData: true}, system.ExpectedFaults})
		r.offer(id, Option{Remedy: rule.Remedy, Inner: true, Until: bounded(rule.Remedy.Count)})
	}
	l.Of(n).Late = l.raises(n, passed)
	if len(r.Held) > 0 {
		l.Of(n).Recovery = r.Recovery
	}
}

// withExpected adds the faults that a policy names. A handler may ask for any
// type of their data.
func (r recoverer) withExpected(sources []source) []source {
	var named []source
	for _, f := range r.n.Recovery.Expected {
		known := slices.ContainsFunc(sources, func(s source) bool { return s.fault.Name == f.Name && s.mode <= system.ExpectedFaults })
		if !known {
			named = append(named, source{f, system.ExpectedFaults})
		}
	}
	return append(named, sources...)
}

// remedies lists what may be done about a fault, and says whether it may also
// go straight to the handlers.
func (r recoverer) remedies(s source) (list []*tree.Remedy, passes bool) {
	for _, policy := range r.n.Recovery.Policies {
		sure := false
		for _, rule := range policy {
			switch {
			case !r.fits(rule, s.fault):
				continue
			case rule.Remedy.Kind == tree.Raise && rule.Remedy.Fault == tree.QName{}:
				passes = true
			default:
				list = append(list, rule.Remedy)
			}
			sure = sure || rule.Sure
		}
		if sure {
			return list, passes
		}
	}
	return list, true
}

func (r recoverer) fits(rule tree.Rule, f tree.Fault) bool {
	switch rule.Match {
	case tree.ByName:
		return f.Name == rule.Fault
	case tree.ByVendor:
		return f.Name.Space == rule.Fault.Space || f.Name == unforeseen
	case tree.Unhandled:
		scope, _ := r.coveredBy(r.n)
		return scope == nil || !scope.Contains(r.n) || r.Select(scope, r.faultID(f)) == nil
	default:
		return true
	}
}

// hold lists the failure s and what follows it. A run can survive a fault that
// is held back, so only giving up is left to the mode in which faults kill.
func (r recoverer) hold(s source, remedies []*tree.Remedy) {
	if len(remedies) == 0 {
		return
	}
	giveUp := system.NoFaults
	if s.mode == system.AllFaults {
		s.mode, giveUp = system.CaughtFaults, system.AllFaults
	}
	id := r.held(s)
	for _, remedy := range remedies {
		r.follow(path{key: id, fault: id, giveUp: giveUp}, remedy, map[*tree.Remedy]bool{})
	}
}

func (r recoverer) held(s source) tree.FaultID {
	id := r.faultID(s.fault)
	if !slices.ContainsFunc(r.Held, func(h Raise) bool { return h.Fault == id }) {
		step := r.add(r.n, system.Step{
			Kind: system.Fault, Fault: s.fault.Name.Local, Failed: r.Info.Activities[r.n.ID], Injected: true, Mode: s.mode,
		})
		r.Mode[step] = s.mode
		r.Held = append(r.Held, Raise{id, step, s.mode})
	}
	return id
}

// A path is the way to a remedy: after which fault, and at least how many retries.
type path struct {
	key, fault tree.FaultID
	retries    int
	giveUp     system.Faults
}

// follow offers a remedy and those that it leads to.
func (r recoverer) follow(p path, remedy *tree.Remedy, onPath map[*tree.Remedy]bool) {
	if onPath[remedy] {
		return
	}
	onPath[remedy] = true
	o := Option{Remedy: remedy, Raises: p.fault, From: p.retries, Until: Unbounded}
	switch remedy.Kind {
	case tree.Retry:
		o.Until = r.total
		if count := bounded(remedy.Count); count != Unbounded && r.total != Unbounded {
			p.retries = max(p.retries, count)
		}
		r.Retries = max(r.Retries, 1, r.total%Unbounded)
		if remedy.Succeeded != nil && r.Options[Succeeded] == nil {
			r.Options[Succeeded] = []Option{{Remedy: &tree.Remedy{Kind: tree.Continue}, Until: Unbounded}}
		}
		if remedy.Succeeded != nil && p.key != Succeeded {
			r.follow(path{key: Succeeded, fault: p.fault}, remedy.Succeeded, map[*tree.Remedy]bool{})
		}
	case tree.Replay:
		o.Raises = r.faultID(tree.Fault{Name: r.n.Recovery.Replay})
		if remedy.Manual {
			// Few processes are written to be replayed, and the built-in checks would say little else.
			o.Mode = system.CaughtFaults
		}
	case tree.Raise, tree.Abort:
		o.Mode = p.giveUp
		if remedy.Fault != (tree.QName{}) {
			o.Raises = r.faultID(tree.Fault{Name: remedy.Fault})
		}
	}
	if remedy.Kind != tree.Choose {
		r.offer(p.key, o)
	}
	for _, next := range remedy.Next {
		r.follow(p, next, onPath)
	}
}

func (r recoverer) offer(key tree.FaultID, o Option) {
	same := func(other Option) bool { return other.Remedy == o.Remedy && other.Raises == o.Raises }
	if i := slices.IndexFunc(r.Options[key], same); i >= 0 {
		r.Options[key][i].From = min(r.Options[key][i].From, o.From)
		return
	}
	s := system.Step{Kind: system.Recovery}
	if o.Kind == tree.Abort && !o.Manual { // the call has failed for good, and nobody has seen it
		s.Failed = r.Info.Activities[r.n.ID]
	}
	if o.Kind == tree.Raise {
		s = system.Step{Kind: system.Fault, Fault: r.Faults[o.Raises].Name.Local, Failed: r.reach(r.n)}
		if r.escapes(r.n, o.Raises) {
			s.Shows = system.UncaughtFaults
		}
		if s.Shows == system.UncaughtFaults && o.Manual { // an operator who ends the process shows no flaw in it
			o.Mode = max(o.Mode, system.CaughtFaults)
		}
	}
	s.Note, s.Injected, s.Mode = tell(o.Remedy), o.Mode != system.NoFaults, o.Mode
	s.File, s.Line = o.File, o.Line
	o.Step = r.add(r.n, s)
	r.Mode[o.Step] = o.Mode
	r.Options[key] = append(r.Options[key], o)
}

func bounded(count int) int {
	if count > maxRetries {
		return Unbounded
	}
	return count
}

// countRetries adds up the counts of all retries. If one leads back to itself
// they have no end.
func countRetries(rec *tree.Recovery) (total int) {
	const open, closed = 1, 2
	state := map[*tree.Remedy]int{}
	var visit func(remedy *tree.Remedy)
	visit = func(remedy *tree.Remedy) {
		if remedy == nil || state[remedy] == closed {
			return
		}
		if state[remedy] == open {
			total = Unbounded
			return
		}
		state[remedy] = open
		total = bounded(total + bounded(remedy.Count))
		for _, next := range append(slices.Clip(remedy.Next), remedy.Succeeded) {
			visit(next)
		}
		state[remedy] = closed
	}
	for _, rule := range slices.Concat(rec.Policies...) {
		visit(rule.Remedy)
	}
	return total
}

var deeds = map[tree.RemedyKind]string{
	tree.Raise: "hands the fault to the process", tree.Redo: "makes the call again",
	tree.Continue: "goes on as if the call had succeeded", tree.Abort: "ends the instance", tree.Replay: "runs the scope again",
}

// tell says who does what, and where that is written.
func tell(remedy *tree.Remedy) string {
	times := fmt.Sprintf("up to %d times", remedy.Count)
	if remedy.Count == 1 {
		times = "once"
	} else if remedy.Count >= Unbounded {
		times = "any number of times"
	}
	return fmt.Sprintf("%s %s (%s:%d)", remedy.By, cmp.Or(deeds[remedy.Kind], "retries the call, "+times), filepath.Base(remedy.File), remedy.Line)
}

// ReplaysProcess reports whether a recovery can start the whole process again.
func (c *Catalog) ReplaysProcess() bool {
	_, ok := c.faultIDs[tree.Fault{Name: tree.ReplayProcess}]
	return ok
}
