// Package rybu reads Rybu4WS, the service language of Katra, Daszczuk and Czejdo
// ("An Experimentation Framework for Specification and Verification of Web Services", 2022).
//
// The text is parsed to declarations, which are resolved to a design in which every
// name is a number. Each agent's calls are then written out in place, so a state is
// one position for each agent and one value for each variable. Nothing is abstracted.
package rybu

import (
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Limits on the input, far above what a sketch needs.
const (
	maxBytes = 1 << 20
	// maxDepth bounds the nesting of blocks and parentheses, and that of calls.
	maxDepth = 200
	// maxNumber keeps every sum that fits in a file within an int64.
	maxNumber = 1_000_000_000
	// maxArray bounds an array, and the copies of one process.
	maxArray = 1000
	// maxParts bounds what arrays, copies and calls expand to, which can be exponential in the text.
	maxParts = 200_000
	// maxMistakes are reported in one run.
	maxMistakes = 50
)

// The codes of this package's diagnostics.
const (
	codeSyntax    = "syntax"
	codeUnknown   = "unknown-name"
	codeDuplicate = "duplicate-name"
	codeType      = "type"
	codeRecursion = "recursion"
)

// Open reads a file, which is one system.
func Open(in source.Input) (system.Model, error) {
	data, err := source.ReadFile(in.Path, maxBytes)
	if err != nil {
		return nil, err
	}
	return Parse(in.Path, data)
}

// Parse is Open for the bytes of a file. Its error holds a diagnostic for each mistake.
func Parse(path string, data []byte) (system.Model, error) {
	file, err := source.Decode(path, data)
	if err != nil {
		return nil, err
	}
	log := &mistakes{file: file, seen: map[token]bool{}}
	written := parse(log)
	if log.found() {
		return nil, log.list.Err()
	}
	resolved := resolve(written, log)
	if log.found() {
		return nil, log.list.Err()
	}
	m := expand(resolved, log)
	if log.found() {
		return nil, log.list.Err()
	}
	return m, nil
}

// mistakes collects diagnostics, one for each token however many copies of it are read.
type mistakes struct {
	file  *source.File
	list  source.List
	seen  map[token]bool
	parts int
}

func (m *mistakes) found() bool { return len(m.list) > 0 }

func (m *mistakes) add(at token, code, format string, args ...any) {
	if m.seen[at] || len(m.list) == maxMistakes {
		return
	}
	m.seen[at] = true
	m.list = append(m.list, m.file.Errorf(at.line, at.column, at.width(), code, format, args...))
}

// weight is how many parts something counts for that keeps its own copy of some text.
func weight(text string) int { return 1 + len(text)/200 }

// affords counts parts against maxParts, and reports whether they fit.
func (m *mistakes) affords(at token, parts int) bool {
	if m.parts > maxParts {
		return false
	}
	m.parts += parts
	if m.parts > maxParts {
		m.add(at, source.CodeLimit, "the system has more than the limit of %d parts once its arrays and calls are written out", maxParts)
	}
	return m.parts <= maxParts
}
