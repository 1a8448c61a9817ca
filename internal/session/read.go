package session

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel"
	"github.com/bpelcheck/bpelcheck/internal/lang"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// read reads one file in the language that its extension says, or else as BPEL.
func (c *session) read(file string) (s *Subject, err error) {
	defer Guard(file, &err)
	cache := new(source.Cache)
	source.Shared(cache, func() *bpel.Cache { return c.cache })
	model, err := lang.Read(source.Input{Path: file, Root: c.opts.Root, Map: c.finder.imports(file), Cache: cache})
	if err != nil {
		return nil, err
	}
	return newSubject(file, model), nil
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
