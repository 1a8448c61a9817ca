package guide

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/machine"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A sampler makes seeded random runs that lean towards activities not yet seen.
// A step that is enabled in one of them certainly occurs.
type sampler struct {
	recorder
	*machine.Machine
	random *rand.Rand
	wanted map[system.StepID]bool
	// unseen counts, by node, the activities at or below it with only unseen steps.
	unseen []int32
	missed []bool
	// aborts marks the nodes with a throw or an exit at or below them.
	aborts []bool
	found  []system.StepID
	// turns counts how often this run has repeated each loop or event handler.
	turns map[int]int
	// stale counts how often each arm of a pick has been taken, so that they take turns.
	stale map[int]int
	runs  int
	buf   []system.Move
}

// patience is how many runs in a row may find nothing new: more of them in a
// small process, where they cost less than one search. What is still unseen then
// is left to searches.
func patience(nodes int) int { return min(max(4, 20_000/nodes), 4+nodes/4) }

// Occurring returns some of the wanted steps that occur: for each activity one, if it finds any.
func Occurring(ctx context.Context, m *machine.Machine, wanted []system.StepID) []system.StepID {
	nodes := len(m.Catalog.Process.Nodes)
	s := &sampler{
		Machine: m, random: rand.New(rand.NewPCG(1, 2)), wanted: make(map[system.StepID]bool, len(wanted)),
		stale: map[int]int{}, unseen: make([]int32, nodes), missed: make([]bool, nodes), aborts: make([]bool, nodes),
	}
	for _, step := range wanted {
		s.wanted[step], s.missed[m.Catalog.NodeOf(step).ID] = true, true
	}
	for id := nodes - 1; id >= 0; id-- {
		if s.missed[id] {
			s.unseen[id]++
		}
		n := m.Catalog.Process.Nodes[id]
		if p := n.Parent; p != nil {
			s.aborts[p.ID] = s.aborts[p.ID] || s.aborts[id] || n.Kind == tree.Throw || n.Kind == tree.Exit
			s.unseen[p.ID] += s.unseen[id]
		}
	}
	s.recorder = newRecorder(m)
	start := s.state.Mark()
	for idle := 0; idle < patience(nodes) && s.unseen[0] > 0 && ctx.Err() == nil; idle++ {
		before := len(s.found)
		s.run()
		if len(s.found) > before {
			idle = -1
		}
		s.state.Back(start)
	}
	return s.found
}

// run keeps the threads that can only stop others for last.
func (s *sampler) run() {
	s.runs++
	s.turns, s.log.Woken = map[int]int{}, s.state.Threads()
	var ready, held []machine.Thread
	for steps := 8*len(s.unseen) + 100; steps > 0 && s.unseen[0] > 0; {
		slices.Reverse(s.log.Woken) // so that threads move in document order
		ready, s.log.Woken = append(ready, s.log.Woken...), s.log.Woken[:0]
		from := &ready
		if len(ready) == 0 {
			from = &held
			if len(held) == 0 {
				return
			}
			last := len(held) - 1
			i := s.random.IntN(len(held))
			held[i], held[last] = held[last], held[i]
		}
		t := (*from)[len(*from)-1]
		*from = (*from)[:len(*from)-1]
		switch m, c, ok := s.choose(t); {
		case !ok:
		case from == &ready && s.stops(c):
			held = append(held, t)
		default:
			if c.Event || c.Tests() && c.Node.Kind != tree.Branch {
				s.turns[c.ID]++
			}
			if c.Node.Kind == tree.OnMessage || c.Node.Kind == tree.OnAlarm {
				s.stale[c.ID]++
			}
			s.state.Apply(m)
			steps--
		}
	}
}

// stops reports whether a move ends the process, or work beside it.
func (s *sampler) stops(c machine.Choice) bool {
	f := s.Catalog.Of(c.Node)
	return f.Concurrent && (c.Ends.Exits || len(c.Ends.Faults) > 0)
}

func (s *sampler) choose(t machine.Thread) (best system.Move, choice machine.Choice, ok bool) {
	s.buf = s.state.MovesOf(t, s.buf[:0])
	for _, m := range s.buf {
		s.see(m.Step)
	}
	total := 0.0
	for _, m := range s.buf {
		c := s.state.Describe(m)
		if weight := s.weigh(c); weight > 0 {
			total += weight
			if s.random.Float64()*total < weight {
				best, choice, ok = m, c, true
			}
		}
	}
	return best, choice, ok
}

func (s *sampler) see(step system.StepID) {
	n := s.Catalog.NodeOf(step)
	if n == nil || !s.missed[n.ID] || !s.wanted[step] {
		return
	}
	s.missed[n.ID], s.found = false, append(s.found, step)
	for ; n != nil; n = n.Parent {
		s.unseen[n.ID]--
	}
}

// The weights of moves.
const (
	harmful   = 1e-9 // even the longest process is seldom cut short
	ordinary  = 1
	promising = 1000
	// maxTurns is how often one run repeats a loop for the sake of what is in it.
	maxTurns = 4
)

func (s *sampler) weigh(c machine.Choice) float64 {
	n := c.Node
	switch {
	case len(c.Ends.Faults) > 0:
		return s.weighFault(c)
	case c.Recovers:
		return s.weighRecovery(c)
	case c.Event && (s.turns[c.ID] >= maxTurns/2 || s.runs%2 == 0): // a handler may cut the rest short
		return 0
	case c.Link != nil && !c.Declines && s.unseen[c.Link.Target.ID] > 0:
		return promising
	case c.Tests() && n.Kind != tree.Branch:
		repeats := c.Declines == (n.Kind == tree.RepeatUntil)
		if repeats && s.unseen[n.ID] > 0 && s.turns[c.ID] < maxTurns {
			return promising
		} else if repeats {
			return ordinary / 4.0
		}
	case c.Tests() && c.Declines:
		for _, arm := range n.Parent.Children {
			if arm.ID > n.ID && s.unseen[arm.ID] > 0 {
				return promising
			}
		}
	case n.Kind == tree.Branch, n.Kind == tree.OnMessage, n.Kind == tree.OnAlarm:
		if s.unseen[n.ID] > 0 {
			return promising
		} else if s.aborts[n.ID] {
			return ordinary / 20.0
		}
		return ordinary / float64(1+s.stale[n.ID]*s.stale[n.ID])
	}
	return ordinary
}

// weighFault favours a fault that leads to a handler with something unseen in it.
func (s *sampler) weighFault(c machine.Choice) float64 {
	for n := c.Node; n.Parent != nil; n = n.Parent {
		if scope := n.Parent; scope.Kind == tree.Scope && n.Kind != tree.Catch {
			if h := s.Catalog.Select(scope, c.Ends.Faults[0]); h != nil && s.unseen[h.ID] > 0 {
				return ordinary * min(promising, float64(s.unseen[h.ID])/float64(s.unseen[n.ID]+1)*4)
			} else if h != nil {
				break
			}
		}
	}
	return harmful
}

// weighRecovery weighs a failure that is held back like the best fault that it leads to.
func (s *sampler) weighRecovery(c machine.Choice) float64 {
	weight := harmful
	if c.Retries || c.Leads.Completes && !c.Declines {
		weight = ordinary / 100.0
	}
	for _, f := range c.Leads.Faults {
		c.Ends.Faults = []tree.FaultID{f}
		weight = max(weight, s.weighFault(c))
	}
	return weight
}
