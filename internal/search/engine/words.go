package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// describe names an activity within a sentence: `the invoke "Ship"`.
func describe(a *system.Activity) string {
	switch title := a.Title(); {
	case title != a.Tag:
		return fmt.Sprintf(`the %s "%s"`, a.Tag, title)
	case a.Port != nil:
		return fmt.Sprintf("the %s of %s", a.Tag, a.Port)
	default:
		return "the " + a.Tag
	}
}

func capital(s string) string { return strings.ToUpper(s[:1]) + s[1:] }

// breach says what it means that a step at a breaks the check.
func breach(check system.Aspect, a *system.Activity) string {
	switch check {
	case system.UnaskedReplies:
		return capital(describe(a)) + " can run when no request is open: it has been answered already, or was never received."
	case system.CompetingReceives:
		return capital(describe(a)) + " can start to wait while another activity waits for the same message."
	default:
		return capital(describe(a)) + " waits for a message, and no alarm ends the wait."
	}
}

// waiting says who waits for what. Where there are several processes, it says in which.
func (q *question) waiting(w system.Wait) string {
	if w.At == nil { // the model as a whole is stuck, and says why
		return w.For
	}
	who := capital(describe(w.At))
	if slices.ContainsFunc(q.info.Edges, func(e system.Edge) bool { return e.Message }) && w.At.Process != "" {
		who += " of " + w.At.Process
	}
	return fmt.Sprintf("%s waits for ever for %s.", who, w.For)
}
