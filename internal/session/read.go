package session

import (
	"github.com/bpelcheck/bpelcheck/internal/lang"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// load gives a task its subject, or its error.
func (c *session) load(t *task) {
	c.work(func() { t.subject, t.err = c.read(t.file) })
	if t.err != nil {
		c.unreadable.Store(true)
	}
}

// read reads one file in the language that its extension says, or else as BPEL.
func (c *session) read(file string) (s *rules.Subject, err error) {
	defer source.Guard(file, &err)
	model, err := lang.Read(source.Input{Path: file, Root: c.opts.Root, Map: c.rules.Imports(file), Platform: c.rules.Platform(file), Cache: c.cache})
	if err != nil {
		return nil, err
	}
	return rules.NewSubject(file, model), nil
}
