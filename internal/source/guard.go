package source

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
)

// Guard turns a panic, which is a bug that one input has met, into an error
// about that file. It has to be deferred.
func Guard(file string, err *error) {
	if cause := recover(); cause != nil {
		*err = Errorf(file, 0, "internal", "bpelcheck failed on this file, which is a bug in bpelcheck: %s%s", fmt.Sprint(cause), panicSite())
	}
}

// panicSite names the line that panicked, for a report of the bug.
func panicSite() string {
	var callers [16]uintptr
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers[:])])
	for frame, more := frames.Next(); more; frame, more = frames.Next() {
		if strings.Contains(frame.Function, "bpelcheck/") {
			return fmt.Sprintf(" (%s:%d)", filepath.Base(frame.File), frame.Line)
		}
	}
	return ""
}
