package session

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel"
	"github.com/bpelcheck/bpelcheck/internal/lang/bpmn"
	"github.com/bpelcheck/bpelcheck/internal/lang/petri"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// read reads one file in the language that its extension says, or else as BPEL.
func (c *session) read(file string) (s *Subject, err error) {
	defer Guard(file, &err)
	var model system.Model
	switch {
	case discover.IsNet(file):
		model, err = petri.Read(file)
	case discover.IsDiagram(file):
		model, err = bpmn.Read(file)
	default:
		model, err = c.readBPEL(file)
	}
	if err != nil {
		return nil, err
	}
	return newSubject(file, model), nil
}

func (c *session) readBPEL(file string) (system.Model, error) {
	p, err := bpel.Read(file, bpel.Options{Map: c.finder.imports(file), Cache: c.cache, Root: c.opts.Root})
	if err != nil {
		return nil, err
	}
	return p.Model(), nil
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
