package graph

// Second is the work that takes a current core about a second. Work is counted
// and never timed, so a verdict is the same on every machine.
const Second = 1_000_000_000

// What the steps of a search cost, in the units of [Second].
const (
	moveWork  = 250
	byteWork  = 6
	stateWork = 2500
)

// An Account is the work that some searches, one after the other, may still do.
// A nil Account never runs out.
type Account struct{ left, forgone int64 }

// NewAccount returns an account with so much work.
func NewAccount(work int64) *Account { return &Account{left: work} }

// Unspent returns the work that remains, or that a curb has taken away. The account must not be nil.
func (a *Account) Unspent() int64 { return max(a.left, 0) + a.forgone }

// Overdrawn reports whether a search has asked for more than there was.
func (a *Account) Overdrawn() bool { return a != nil && a.left < 0 }

// Curb leaves at most so much work.
func (a *Account) Curb(work int64) {
	if a != nil && a.left > work {
		a.left, a.forgone = work, a.forgone+a.left-work
	}
}

func (a *Account) spend(work int) {
	if a != nil {
		a.left -= int64(work)
	}
}
