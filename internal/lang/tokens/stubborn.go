package tokens

import (
	"math"
	"math/bits"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Stubborn sets (Valmari 1989). With an enabled transition the set has all that
// do not commute with it; with a disabled one, all that can remove one reason
// why it is disabled. Nothing outside the set can then affect what is inside.
//
// Safeness is kept by imagining for each place a transition that needs two
// tokens there (Godefroid and Wolper 1991).
//
// A transition that cancels a region conflicts with all that happens in it. It
// is left out as a wiper if it undoes every enabled member and none of them is
// watched: a run that cancels first ends as it would with a member in front.
// No such member may close a cycle, or the cancelling could be put off for ever.
// Nor may it do more to data than forget, which only adds to what can follow.
//
// A transition that its marking enables brings in all whose ops do not commute with
// its own, whether or not its tests pass: only those can change what they give.

// A closure is a stubborn set in the making.
type closure struct {
	*State
	observer system.Observer
	// round tells this attempt's marks in member and wiper from older ones.
	round         int64
	member, wiper []int64
	// seeded marks, with the number of the state, the transitions that sets have been started from.
	seeded []int64
	state  int64
	// raisersIn and the like mark the places for which those have been included.
	raisersIn, resettersIn, changersIn, usersIn []int64
	// wipers has one wiper for each set of places that they reset.
	wipers []int32
	// wiped keeps the answers of wipes, by the wiper's resetsLike.
	wiped   [][]answer
	pending []int32
	// enabled are the enabled members, and best the fewest so far.
	enabled, best []int32
	// limit is the number of enabled members at which the set is given up, and enough that of looks.
	limit, enough int
	// floor is the least rank of a move. What ranks lower can never fire again.
	floor int32
}

type answer uint8

const (
	unasked answer = iota
	yes
	no
)

func newClosure(s *State) *closure {
	transitions, places := len(s.Transitions), len(s.Places)
	return &closure{
		State: s, member: make([]int64, transitions), wiper: make([]int64, transitions), seeded: make([]int64, transitions),
		wiped:     make([][]answer, transitions),
		raisersIn: make([]int64, places), resettersIn: make([]int64, places), changersIn: make([]int64, places), usersIn: make([]int64, places),
	}
}

// Stubborn returns the smallest stubborn set that it finds.
func (s *State) Stubborn(moves []system.Move, o system.Observer) []system.Move {
	if len(moves) < 2 || s.allCompete(moves) {
		return moves
	}
	if s.closure == nil {
		s.closure = newClosure(s)
	}
	c := s.closure
	c.observer, c.floor, c.best = o, math.MaxInt32, c.best[:0]
	for _, m := range moves {
		c.floor = min(c.floor, s.index.transitions[m.Who].rank)
	}
	for _, id := range s.held {
		c.floor = min(c.floor, s.index.transitions[id].rank)
	}
	c.limit = 0
	for _, m := range moves {
		if m.Arg == 0 {
			c.limit++
		}
	}
	c.state++
	c.enough = s.looks + s.worth(moves)
	for _, m := range moves {
		if s.looks > c.enough {
			break
		}
		for _, wipe := range [...]bool{true, false} {
			if c.limit > 1 && m.Arg == 0 && c.begin(m.Who, wipe) && c.close() {
				c.best, c.limit = append(c.best[:0], c.enabled...), len(c.enabled)
			}
		}
		c.seeded[m.Who] = c.state
	}
	if len(c.best) == 0 || c.mayPump() {
		return moves
	}
	slices.Sort(c.best)
	moves = moves[:0]
	for _, id := range c.best {
		for way := range int32(s.ways(id)) {
			moves = append(moves, system.Move{Step: s.Transitions[id].Step, Who: id, Arg: way})
		}
	}
	return moves
}

// worth says how many looks it is worth to find a set. The more tokens can move, the more states
// that may spare. Those that wait, as at a wide join, make every set dearer.
func (s *State) worth(moves []system.Move) int {
	const looks, perToken, most = 1000, 200, 500_000
	threads, last := 0, PlaceID(-1)
	for _, m := range moves {
		if key := s.index.transitions[m.Who].key; key != last {
			threads, last = threads+1, key
		}
	}
	marked := 0
	for _, word := range s.marked {
		marked += bits.OnesCount64(word)
	}
	return min(looks*threads*threads, most) + perToken*marked
}

// allCompete reports whether all moves use up a token of one place, as at a gateway.
// Each is then in the set of any other.
func (s *State) allCompete(moves []system.Move) bool {
	return slices.ContainsFunc(s.Transitions[moves[0].Who].Take, func(a Arc) bool {
		return !slices.ContainsFunc(moves, func(m system.Move) bool {
			t := s.Transitions[m.Who]
			return weight(t.Take, a.Place) <= weight(t.Give, a.Place)
		})
	})
}

// mayPump reports whether tokens are piling up and the best set closes a cycle.
// Following only such sets could put all other moves off for ever, and on an
// infinite path the caller would never see the loop that tells it so.
func (c *closure) mayPump() bool {
	const pile = 3
	if slices.ContainsFunc(c.best, func(id int32) bool { return c.index.transitions[id].turns }) {
		for p := range c.Marked() {
			if c.Marking[p] >= pile {
				return true
			}
		}
	}
	return false
}

// begin starts a set from a seed. With wipe it fails if the seed has no wiper.
func (c *closure) begin(seed int32, wipe bool) bool {
	c.round++
	c.wipers, c.pending, c.enabled = c.wipers[:0], c.pending[:0], c.enabled[:0]
	if lowers := c.index.transitions[seed].lowers; wipe && len(lowers) > 0 {
		for _, id := range c.index.places[lowers[0]].resetters {
			if like := c.index.transitions[id].resetsLike; id != seed && c.wipes(like, seed) && c.lacks(id) {
				c.wiper[id] = c.round
				if !slices.Contains(c.wipers, like) {
					c.wipers = append(c.wipers, like)
				}
			}
		}
	}
	c.include(seed)
	return !wipe || len(c.wipers) > 0
}

// wipes reports whether one transition resets all that another, unwatched one changes.
func (c *closure) wipes(wiper, id int32) bool {
	if c.wiped[wiper] == nil {
		c.wiped[wiper] = make([]answer, len(c.Transitions))
	}
	known := &c.wiped[wiper][id]
	if *known == unasked {
		*known = no
		if c.undoes(wiper, id) {
			*known = yes
		}
	}
	return *known == yes
}

func (c *closure) undoes(wiper, id int32) bool {
	t, e := c.Transitions[id], &c.index.transitions[id]
	survives := func(p PlaceID) bool { return !has(c.Transitions[wiper].Reset, p) }
	return !c.watches(t.Step) && !e.turns && (len(t.Ops) == 0 || c.values.effects[id].Forgets) && !slices.ContainsFunc(e.lowers, survives) &&
		!slices.ContainsFunc(e.raises, survives) && !slices.ContainsFunc(t.Reset, survives)
}

// close completes the set, unless it gets too many enabled members. It also gives up on
// meeting an earlier seed, whose own set will hardly have been larger.
func (c *closure) close() bool {
	for met := 0; len(c.pending) > 0 && !c.isLost(); {
		for ; met < len(c.enabled) && len(c.wipers) == 0; met++ {
			if c.seeded[c.enabled[met]] == c.state {
				return false
			}
		}
		id := c.pending[len(c.pending)-1]
		c.pending = c.pending[:len(c.pending)-1]
		switch t := c.Transitions[id]; {
		case !c.enables(t):
			c.addEnablers(t)
		case t.Ghost:
		case c.ways(id) == 0:
			c.addDataConflicts(id)
		case c.fair && c.index.transitions[id].turns, slices.ContainsFunc(c.wipers, func(w int32) bool { return !c.wipes(w, id) }):
			return false
		default:
			c.addConflicts(id)
		}
	}
	return !c.isLost()
}

func (c *closure) isLost() bool { return len(c.enabled) >= c.limit || c.looks > c.enough }

// lacks reports whether a transition is outside the set and might yet fire.
func (c *closure) lacks(id int32) bool {
	return c.member[id] != c.round && c.index.transitions[id].rank >= c.floor && c.Transitions[id].Faults <= c.opts.Faults
}

func (c *closure) include(ids ...int32) {
	for _, id := range ids {
		if c.isLost() {
			return
		}
		c.looks++
		if !c.lacks(id) {
			continue
		}
		c.member[id], c.pending = c.round, append(c.pending, id)
		if t := c.Transitions[id]; !t.Ghost && c.enables(t) && c.ways(id) > 0 {
			c.enabled = append(c.enabled, id)
		}
	}
}

func (c *closure) includeRaisers(p PlaceID) {
	if c.raisersIn[p] != c.round {
		c.raisersIn[p] = c.round
		c.include(c.index.places[p].raisers...)
	}
}

func (c *closure) includeUsers(p PlaceID) {
	c.looks++
	if c.usersIn[p] != c.round {
		c.usersIn[p] = c.round
		c.include(c.index.places[p].takers...)
		c.include(c.index.places[p].readers...)
	}
}

func (c *closure) includeResetters(p PlaceID) {
	p = c.index.places[p].resetLike
	if c.resettersIn[p] == c.round {
		return
	}
	c.resettersIn[p] = c.round
	for _, id := range c.index.places[p].resetters {
		if c.wiper[id] != c.round {
			c.include(id)
		}
	}
}

func (c *closure) includeLowerers(p PlaceID) {
	c.include(c.index.places[p].lowerers...)
	c.includeResetters(p)
}

func (c *closure) includeChangers(p PlaceID) {
	if c.changersIn[p] == c.round {
		return
	}
	c.changersIn[p] = c.round
	c.includeRaisers(p)
	c.includeLowerers(p)
}

func (c *closure) addConflicts(id int32) {
	t, e, places := c.Transitions[id], &c.index.transitions[id], c.index.places
	for _, a := range t.Take {
		c.includeLowerers(a.Place)
	}
	for _, a := range t.Below {
		c.includeRaisers(a.Place)
	}
	for _, p := range e.reads {
		c.includeChangers(p)
	}
	for _, p := range e.raises {
		c.include(places[p].shunners...)
		c.include(places[p].readers...)
		c.includeResetters(p)
	}
	for _, p := range e.lowers {
		c.includeUsers(p)
		if c.opts.Aspect == system.TokenCounts && c.Places[p].Single && c.Marking[p] < 2 {
			c.includeRaisers(p)
		}
	}
	for _, p := range t.Reset {
		if c.isLost() {
			return
		}
		c.includeUsers(p)
		c.includeChangers(p)
	}
	c.include(e.rivals...)
	c.addDataConflicts(id)
	if c.observer != nil && t.Step != system.Tau {
		for _, step := range c.observer.Conflicts(t.Step) {
			c.include(c.index.byStep[step]...)
		}
	}
}

func (c *closure) addDataConflicts(id int32) {
	if len(c.Transitions[id].Ops) > 0 {
		c.include(c.values.rivalsForData(id)...)
	}
}

// addEnablers picks the reason why t is disabled that adds least to the set.
func (c *closure) addEnablers(t *Transition) {
	c.looks += len(t.Take)
	if slices.ContainsFunc(t.Take, func(a Arc) bool { return c.raisersIn[a.Place] == c.round && c.Marking[a.Place] < a.Weight }) {
		return
	}
	cheapest, reason, crowded := math.MaxInt, PlaceID(-1), false
	for _, a := range t.Take {
		if cheapest > 0 && c.Marking[a.Place] < a.Weight {
			if cost := c.cost(c.index.places[a.Place].raisers, cheapest); cost < cheapest {
				cheapest, reason = cost, a.Place
			}
		}
	}
	for p := range c.crowding(t) {
		if cheapest == 0 {
			break
		}
		if cost := c.cost(c.index.places[p].lowerers, cheapest); cost < cheapest {
			cheapest, reason, crowded = cost, p, true
		}
	}
	switch {
	case crowded:
		c.includeLowerers(reason)
	case reason >= 0:
		c.includeRaisers(reason)
	case len(t.Any) > 0 && !slices.ContainsFunc(t.Any, c.isMarked):
		for _, p := range t.Any {
			c.includeRaisers(p)
		}
	default:
		for _, p := range t.Guard.Blockers(c.Marking, nil) {
			c.includeChangers(p)
		}
	}
}

// cost guesses how much some transitions would make the set grow. It stops counting at a limit.
func (c *closure) cost(ids []int32, limit int) int {
	const enabledCost = 1000
	sum := 0
	for _, id := range ids {
		if sum >= limit {
			break
		}
		c.looks++
		if c.lacks(id) {
			sum++
			if c.enables(c.Transitions[id]) {
				sum += enabledCost
			}
		}
	}
	return sum
}
