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

// An entry is a rule of the file, under its comment.
type entry struct {
	*propols.Rule
	comment []string
}

// Write returns a rules file, and how many rules it has. Unless it is empty,
// faults is the fault mode under which they hold. With several processes, each
// rule applies to its own.
func Write(processes []Process, faults string) (text []byte, count int) {
	entries := orders(processes)
	return render(heading, propols.File{Settings: propols.Settings{Faults: faults}}, entries), len(entries)
}

// orders lists the proposals, the most telling first.
func orders(processes []Process) []entry {
	type placed struct {
		Proposal
		path string
	}
	var all []placed
	for _, p := range processes {
		for _, proposal := range p.Proposals {
			all = append(all, placed{proposal, p.Path})
		}
	}
	slices.SortStableFunc(all, func(a, b placed) int { return b.Score - a.Score })
	var entries []entry
	for _, p := range all {
		rule := &propols.Rule{Name: word(p.First) + "-then-" + word(p.Second), Severity: propols.Error, Expr: p.Expr}
		if len(processes) > 1 {
			rule.AppliesTo = []propols.Text{{Value: escapeGlob(p.path)}}
		}
		entries = append(entries, entry{rule, []string{fmt.Sprintf("Lines %d and %d: %s.", p.First.Line, p.Second.Line, p.Expr.English())}})
	}
	return entries
}

// render writes the settings and then the rules, whose names it makes distinct.
func render(heading string, settings propols.File, entries []entry) []byte {
	out := bytes.NewBufferString(heading)
	_, keys, _ := bytes.Cut(settings.YAML(), []byte("\n")) // after the version
	out.Write(keys)
	out.WriteString("rules:")
	taken := map[string]int{}
	for _, e := range entries {
		taken[e.Name]++
		if taken[e.Name] > 1 {
			e.Name += fmt.Sprint(".", taken[e.Name])
		}
		for _, line := range e.comment {
			fmt.Fprintf(out, "\n  # %s", printable.Short(line, 400))
		}
		_, item, _ := bytes.Cut((&propols.File{Rules: []*propols.Rule{e.Rule}}).YAML(), []byte("rules:\n"))
		fmt.Fprintf(out, "\n%s", item)
	}
	return out.Bytes()
}

// word names an activity within the name of a rule.
func word(a *system.Activity) string {
	if a.Title() == a.Tag && a.Port != nil {
		return slug(a.Port.Operation)
	}
	return slug(a.Title())
}

func slug(text string) string {
	return strings.Trim(regexp.MustCompile(`[^\pL\pN]+`).ReplaceAllString(text, "-"), "-")
}

func escapeGlob(path string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "!", `\!`, "?", `\?`, "[", `\[`, "]", `\]`, "{", `\{`, "}", `\}`).Replace(path)
}
