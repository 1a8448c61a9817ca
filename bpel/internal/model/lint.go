package model

import (
	"github.com/bpelcheck/bpelcheck/bpel/internal/lint"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Flaws implements [system.Linter].
func (m *Model) Flaws() []system.Flaw { return lint.Flaws }

// Suspects implements [system.Linter].
func (m *Model) Suspects(flaw system.Flaw, confirm func(system.Suspect) bool) {
	lint.Suspects(m.catalog, func(cond *tree.Expr) tree.Truth { return m.tracker().Constant(cond) }, flaw, confirm)
}
