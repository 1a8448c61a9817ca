package read

import (
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// A pattern is a kind of scope that Oracle's designer shows as one step.
type pattern struct {
	kind string
	// operations are the starts of the names of those that take the step. Any
	// other invoke within the scope is an ordinary one.
	operations []string
}

var oraclePatterns = map[string]*pattern{
	"bpelx:workflow": {humanTask, []string{"initiateTask", "reinitiateTask"}},
	"bpelx:email":    {"email", []string{"sendEmailNotification", "sendNotificationTo"}},
	"bpelx:decide":   {"decide", []string{"callFunction", "assert", "execute"}},
}

// A patternScope is one use of a pattern.
type patternScope struct {
	*pattern
	name string
}

// oraclePattern returns nil for an ordinary scope.
func oraclePattern(scope *source.Element) *patternScope {
	if p := oraclePatterns[attr(child(scope, bpelx, "annotation").Child("pattern"), "patternName")]; p != nil {
		return &patternScope{p, attr(scope, "name")}
	}
	return nil
}

// patternCall returns the call that an invoke makes for the scope around it, or nil.
func (r *reader) patternCall(e *source.Element) *tree.Callee {
	operation := attr(e, "operation")
	if r.task == nil || !slices.ContainsFunc(r.task.operations, func(start string) bool { return strings.HasPrefix(operation, start) }) {
		return nil
	}
	return calleeOf(r.task.name, r.task.kind, portName(e))
}

// portName is the name that rules would give e outside a pattern.
func portName(e *source.Element) string { return attr(e, "partnerLink") + "." + attr(e, "operation") }

// endsTask reports whether a receive waits for the human task of the scope around it.
func (r *reader) endsTask(e *source.Element) bool {
	return r.task != nil && r.task.kind == humanTask && attr(e, "operation") == "onTaskCompleted"
}
