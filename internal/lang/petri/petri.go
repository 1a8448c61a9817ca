// Package petri reads place/transition nets and data Petri nets in PNML, and open workflow nets, and
// gives their meaning as a [system.Model].
package petri

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/data/guarded"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// The codes of this package's diagnostics.
const (
	codeSyntax      = "net-syntax"
	codeStructure   = "invalid-net"
	codeUnsupported = "unsupported-net"
)

// maxCount is the largest weight or number of tokens that a file may state.
const maxCount = 1 << 31

// Read reads a .pnml or .owfn file.
func Read(path string) (system.Model, error) {
	data, err := source.ReadFile(path, source.MaxSize)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads an open workflow net if path ends in .owfn, and otherwise PNML.
func Parse(path string, data []byte) (system.Model, error) {
	parse := parsePNML
	if strings.EqualFold(filepath.Ext(path), ".owfn") {
		parse = parseOWFN
	}
	n, err := parse(path, data)
	if err != nil {
		return nil, err
	}
	if n.name == "" {
		n.name = strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	}
	if n.annotated {
		return annotatedModel(n)
	}
	n.assumeWorkflow()
	return newModel([]*net{n}), nil
}

// A net is a file as it was written.
type net struct {
	name, file  string
	line        int
	places      []*place
	transitions []*transition
	// finals are the final markings. Condition, unless nil, describes them instead.
	finals    []marking
	condition *condition
	variables []guarded.Variable
	// endless is set where the file says that there is no end.
	endless  bool
	gaps     []system.Gap
	warnings []string
	// element is nil unless the file is PNML, as it is in nodes and arcs.
	element *source.Element
	// annotated is set if its tokens are graphs. Its guards are then about those.
	annotated bool
}

type marking map[*place]int64

// A node is what places and transitions have in common.
type node struct {
	id, name      string
	aliases       []string
	line, endLine int
	box           *system.Box
	element       *source.Element
}

type role uint8

const (
	internal role = iota
	input
	output
)

type place struct {
	node
	role              role
	initial, capacity int64 // a capacity of 0 sets no limit
}

type transition struct {
	node
	invisible bool
	arcs      []arc
	// channels name the synchronous channels that it takes part in.
	channels []string
	guard    guard
}

type arcKind uint8

const (
	consume arcKind = iota
	produce
	inhibit
	reset
	read
)

type arc struct {
	kind    arcKind
	place   *place
	weight  int64
	points  []system.Point
	element *source.Element
}

func (n *net) hasEnd() bool { return len(n.finals) > 0 || n.condition != nil }

// assumeWorkflow gives a net with one source and one sink place the start and
// the end that it does not state.
func (n *net) assumeWorkflow() {
	fed, drained := map[*place]bool{}, map[*place]bool{}
	for _, t := range n.transitions {
		for _, a := range t.arcs {
			fed[a.place] = fed[a.place] || a.kind == produce
			drained[a.place] = drained[a.place] || a.kind == consume
		}
	}
	var sources, sinks []*place
	marked := false
	for _, p := range n.places {
		marked = marked || p.initial > 0
		if p.role == internal && !fed[p] {
			sources = append(sources, p)
		}
		if p.role == internal && !drained[p] {
			sinks = append(sinks, p)
		}
	}
	if len(sources) != 1 || len(sinks) != 1 {
		return
	}
	if !marked {
		sources[0].initial = 1
	}
	if !n.hasEnd() && !n.endless {
		n.finals = []marking{{sinks[0]: 1}}
	}
}

func parseCount(text string) (int64, bool) {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64)
	return n, err == nil && n >= 0 && n <= maxCount
}
