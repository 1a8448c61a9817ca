package bpel

import (
	"errors"

	"github.com/bpelcheck/bpelcheck/bpel/internal/assembly"
	"github.com/bpelcheck/bpelcheck/bpel/internal/model"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/deploy/wiring"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Compose joins the models of processes into one, wired as the overrides, the
// deployment descriptors beside them and their partner link types say. Like
// [Process.Model] it is for the other packages of this module.
func Compose(models []system.Model, overrides []wiring.Override, opts Options) (system.Model, error) {
	if len(models) == 0 {
		return nil, errors.New("there is no process to compose")
	}
	processes := make([]*tree.Process, len(models))
	for i, m := range models {
		own, ok := m.(*model.Model)
		if !ok {
			return nil, source.Errorf(m.Info().File, 0, "cannot-compose", "this is no BPEL process; --compose joins BPEL processes with each other, and nets with each other")
		}
		processes[i] = own.Catalog().Process
	}
	composition, err := assembly.Compose(processes, overrides, opts.Root)
	if err != nil {
		return nil, err
	}
	return composition, nil
}
