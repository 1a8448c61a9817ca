package catalog

import (
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// waitingCalls are parts of the types of vendor steps that wait for a person, a
// message or a timer, or that run a process which is not there to be seen.
var waitingCalls = []string{"humantask", "wait", "timer", "sleep", "receive", "getmsg", "getjms", "getqueue", "subprocess"}

// IsSlow reports whether a node can take time although it is neither a receive, an
// alarm nor a plain call. What is not understood can; Java, which is Opaque if it throws, cannot.
func IsSlow(n *tree.Node) bool {
	switch n.Kind {
	case tree.Wait:
		return true
	case tree.Opaque:
		return !slices.Contains([]string{"exec", "invoke", "script"}, n.Tag)
	case tree.Call:
		types := strings.ToLower(n.Tag + " " + n.Callee.Names[len(n.Callee.Names)-1])
		return !n.Callee.Spawn && slices.ContainsFunc(waitingCalls, func(part string) bool { return strings.Contains(types, part) })
	default:
		return false
	}
}

// time lists what a search with a clock has to watch at n: that it is slow, and the
// end of a call that has no response.
func (l lister) time(n *tree.Node) {
	f := l.Of(n)
	switch {
	case n.Kind == tree.Call, n.Kind == tree.Opaque && IsSlow(n):
		f.Response = l.add(n, system.Step{Kind: system.Silent, Slow: IsSlow(n)})
	case n.Kind == tree.Wait && f.Act != system.Tau:
		l.Info.Steps[f.Act].Slow = true
	}
}
