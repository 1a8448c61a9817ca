package session

import (
	"cmp"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// Unless the user sets a limit, the searches on one process share a budget of work. What
// each gets depends only on the process and its rules, and not on what else is running.
//
// Every rule first gets a small share, which is enough for nearly all. The rules that
// need more then divide a pool. The built-in checks run one after the other, and each
// may take a part of what the earlier ones have left. Those that can fail the check
// have a pool of their own, so that no warning takes work from an error.
const (
	firstShare = graph.Second / 8
	// activityShare is added to every share for each activity, since even the
	// easiest search reads them all.
	activityShare = graph.Second / 20_000
	rulePool      = 12 * graph.Second
	errorPool     = 6 * graph.Second
	warningPool   = 3 * graph.Second
	// encoreShare is what a check gets for further findings, once those cannot change the exit status.
	encoreShare = graph.Second
	// maxMembers is how many processes of a composition add to its budget.
	maxMembers = 3
)

// account returns nil if the user has set a limit.
func (c *session) account(s *rules.Subject, work int64) *graph.Account {
	if c.opts.Timeout != 0 || c.opts.MaxStates != 0 || c.opts.Reference {
		return nil
	}
	members := int64(min(max(len(s.Members), 1), maxMembers))
	return graph.NewAccount(members*max(work, firstShare) + sizeShare(s))
}

// sizeShare leaves out the activities that a diagram lists for its callees, which may be those of a whole repository.
func sizeShare(s *rules.Subject) (work int64) {
	for _, a := range s.Model.Info().Activities {
		if s.Model.Info().Language != system.BPMN || a.File == s.Model.Info().File {
			work += activityShare
		}
	}
	return work
}

func canFail(s *rules.Subject, severity result.Severity) bool {
	return result.Rank(cmp.Or(severity, propols.Error)) >= result.Rank(cmp.Or(s.FailOn, propols.Error))
}

// weight is that of a hard rule in the pool. One on which the exit status may still
// depend gets eight times as much as a warning, or a search for further offenders.
func weight(open bool) int64 {
	if open {
		return 8
	}
	return 1
}

// secondShares divides the pool by weight. No rule gets more than a third.
func secondShares(weights []int64) []int64 {
	var total int64
	for _, w := range weights {
		total += w
	}
	shares := make([]int64, len(weights))
	for i, w := range weights {
		shares[i] = w * (rulePool / max(total, 3*weight(true)))
	}
	return shares
}

// A pool is the work that is left for some built-in checks.
type pool int64

// draw runs a check on two thirds of the pool, and takes off what it has used.
func (c *session) draw(s *rules.Subject, p *pool, check func(*graph.Account) error) error {
	share := int64(*p) * 2 / 3
	account := c.account(s, share)
	if account == nil {
		return check(nil)
	}
	granted := account.Unspent()
	err := check(account)
	*p -= pool(float64(share) * float64(granted-account.Unspent()) / float64(granted))
	return err
}
