package lint

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/bpel/internal/catalog"
	"github.com/bpelcheck/bpelcheck/bpel/internal/data"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Two things that the standard takes amiss are usual in Oracle's processes.

// blankMessages offers the invokes whose message nothing ever writes. It is meant
// to be blank: the call itself is the news.
func (l linter) blankMessages() {
	if !l.Process.Lenient {
		return
	}
	isWritten := data.Written(l.Process)
	for _, n := range l.nodes {
		if n.Kind == tree.Invoke && !slices.ContainsFunc(n.Reads, func(r tree.Ref) bool { return isWritten(r.Variable) }) {
			l.confirm(system.Suspect{At: l.activity(n), Harmless: true})
		}
	}
}

// promptReplies offers the event handlers that reply before they wait for anything.
// The branches of an instance share one thread, and give it up only to wait.
func (l linter) promptReplies() {
	if !l.Process.Lenient {
		return
	}
	for _, h := range l.nodes {
		if !catalog.IsEventHandler(h) || !catalog.Opens(h) {
			continue
		}
		body := l.within(h)[1:]
		i := slices.IndexFunc(body, func(n *tree.Node) bool {
			return n.Message != nil || n.Kind == tree.Call || n.Kind == tree.Wait || n.Kind == tree.Opaque
		})
		if i >= 0 && body[i].Kind == tree.Reply {
			l.confirm(system.Suspect{At: l.activity(h), Harmless: true})
		}
	}
}
