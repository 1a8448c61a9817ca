package read

import (
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// jumpAt names a jump after the place that it belongs to.
func jumpAt(word string, e *source.Element) tree.QName {
	return tree.QName{Space: tree.Control, Local: word + " " + strconv.Itoa(e.Line) + ":" + strconv.Itoa(e.Column)}
}

// isLoopJump recognises ActiveVOS's break and continue.
func isLoopJump(e *source.Element) bool {
	return strings.HasPrefix(e.Space, "http://www.activebpel.org/") && (e.Name == "break" || e.Name == "continue")
}

// A jumpTarget is a loop with the word that leaves it, or its round.
type jumpTarget struct {
	loop *source.Element
	word string
}

func (r *reader) loopJump(e *source.Element) *tree.Node {
	for loop := e.Parent; loop != nil; loop = loop.Parent {
		if isStandard(loop) && (loop.Name == "while" || loop.Name == "repeatUntil" || loop.Name == "forEach") {
			n := r.node(tree.Throw, e)
			n.Fault = &tree.Fault{Name: jumpAt(e.Name, loop)}
			r.jumps[jumpTarget{loop, e.Name}] = n.Fault.Name
			return n
		}
	}
	return r.unknown(e)
}

// withJumps makes a break end the loop n, and a continue its round.
func (r *reader) withJumps(n *tree.Node, e *source.Element) *tree.Node {
	landing := func(inner *tree.Node, word string) *tree.Node {
		jump, used := r.jumps[jumpTarget{e, word}]
		if !used {
			return inner
		}
		return r.implied(tree.Scope, e, inner, r.catch(e, jump, r.implied(tree.Empty, e)))
	}
	round := n
	if n.Kind == tree.ForEach { // its scope declares the counter, and has to stay outermost
		round = n.Children[0]
	}
	round.Children[0] = landing(round.Children[0], "continue")
	return landing(n, "break")
}
