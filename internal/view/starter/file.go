package starter

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/propols"
)

// A Process has the proposals for one file.
type Process struct {
	// Path leads to it from the rules file.
	Path      string
	Proposals []Proposal
}

const heading = `# A starting point: orders that the processes keep today, the most telling first.
# Keep those that the business depends on, and delete the rest.
#
#   A Precedes B   B never happens before A has
#   A LeadsTo B    whenever A happens, B follows
#   A PLeadsTo B   both
#
# "bpelcheck events" lists the names that rules can use, "bpelcheck explain" says
# what each rule means, and "bpelcheck check" checks them.
`

// Write returns a rules file, and how many rules it has. Unless it is empty,
// faults is the fault mode under which they hold. With several processes, each
// rule applies to its own.
func Write(processes []Process, faults string) (text []byte, count int) {
	type entry struct {
		Proposal
		path string
	}
	var entries []entry
	for _, p := range processes {
		for _, proposal := range p.Proposals {
			entries = append(entries, entry{proposal, p.Path})
		}
	}
	slices.SortStableFunc(entries, func(a, b entry) int { return b.Score - a.Score })
	out := bytes.NewBufferString(heading)
	if faults != "" {
		fmt.Fprintln(out, "faults:", faults)
	}
	out.WriteString("rules:")
	taken := map[string]int{}
	for _, e := range entries {
		rule := &propols.Rule{Name: nameOf(e.Proposal), Severity: propols.Error, Expr: e.Expr}
		taken[rule.Name]++
		if taken[rule.Name] > 1 {
			rule.Name += fmt.Sprint(".", taken[rule.Name])
		}
		if len(processes) > 1 {
			rule.AppliesTo = []propols.Text{{Value: escapeGlob(e.path)}}
		}
		_, item, _ := bytes.Cut((&propols.File{Rules: []*propols.Rule{rule}}).YAML(), []byte("rules:\n"))
		fmt.Fprintf(out, "\n  # Lines %d and %d: %s.\n%s", e.First.Line, e.Second.Line, printable.Short(e.Expr.English(), 400), item)
	}
	return out.Bytes(), len(entries)
}

func nameOf(p Proposal) string {
	word := func(a *system.Activity) string {
		title := a.Title()
		if title == a.Tag && a.Port != nil {
			title = a.Port.Operation
		}
		return strings.Trim(regexp.MustCompile(`[^\pL\pN]+`).ReplaceAllString(title, "-"), "-")
	}
	return word(p.First) + "-then-" + word(p.Second)
}

func escapeGlob(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(path)
}
