package tree

import "github.com/bpelcheck/bpelcheck/internal/system"

// Work is what is known of an activity's work beyond what its Kind says.
type Work struct {
	Kinds []system.ActivityKind
	// Assignees and Roles are as in [system.Activity].
	Assignees, Roles []string
}
