package review

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/search/diff"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
)

// shown is how many entries of a list are written without -v.
const shown = 15

// A page keeps the first error for its Flush.
type page struct {
	*bufio.Writer
	report.Options
}

func (p page) line(format string, args ...any) {
	fmt.Fprintln(p, printable.Line(fmt.Sprintf(format, args...)))
}

// list writes a heading and its entries, unless there are none.
func (p page) list(heading string, entries []string) {
	if len(entries) == 0 {
		return
	}
	p.line("%s", heading)
	for i, entry := range entries {
		if i == shown && !p.Verbose {
			p.line("  and %d more, which -v shows", len(entries)-shown)
			break
		}
		p.line("  %s", entry)
	}
	p.line("")
}

// Write writes the review as text.
func (r *Review) Write(w io.Writer, opts report.Options) error {
	p := page{bufio.NewWriter(w), opts}
	var added, removed int
	var verdicts [diff.Different + 1]int
	for _, pair := range r.Pairs {
		switch {
		case pair.Paths[0] == "":
			p.line("Added: %s", pair.Paths[1])
			added++
		case pair.Paths[1] == "":
			p.line("Removed: %s", pair.Paths[0])
			removed++
		}
	}
	if added+removed > 0 {
		p.line("")
	}
	for _, pair := range r.Pairs {
		if pair.Paths[0] == "" || pair.Paths[1] == "" {
			continue
		}
		verdicts[pair.Verdict]++
		if r.folders {
			p.line("== %s, and %s", pair.Paths[0], pair.Paths[1])
		}
		if err := p.pair(pair); err != nil {
			return err
		}
		if r.folders {
			p.line("")
		}
	}
	if r.folders {
		p.list("These files are changed, added or removed, and can affect a process in ways that are not compared:", r.Others)
		r.summary(p, added, removed, verdicts)
	}
	return p.Flush()
}

func (r *Review) summary(p page, added, removed int, verdicts [diff.Different + 1]int) {
	var counts []string
	words := []string{"different", "added", "removed", "undecided", "unusable", "edited to no effect", "unchanged"}
	for i, n := range []int{verdicts[diff.Different], added, removed, verdicts[diff.Undecided], len(r.Problems), verdicts[diff.Same], r.Unchanged} {
		if n > 0 {
			counts = append(counts, fmt.Sprint(n, " ", words[i]))
		}
	}
	lead := "Processes"
	if r.ExitStatus() == 0 {
		lead = "No difference. Processes"
	}
	p.line("%s: %s.", lead, strings.Join(counts, ", "))
}

func (p page) pair(pair *Pair) error {
	var changes, gaps []string
	for _, c := range pair.Changes {
		changes = append(changes, c.Text)
	}
	for _, g := range pair.Gaps {
		gaps = append(gaps, fmt.Sprintf("%s:%d: %s", g.File, g.Line, g.Message))
	}
	if pair.Verdict == diff.Same {
		p.line("No difference: for the same inputs, both versions do the same things in the same orders, with the same outcomes.")
		if len(changes)+len(gaps) > 0 {
			p.line("")
		}
		p.list("Edited to no effect:", changes)
		p.list("Not understood, and compared only as it is written:", gaps)
		return nil
	}
	p.list("What has changed:", changes)
	if pair.Verdict == diff.Undecided {
		p.list("Not understood, and compared only as it is written:", gaps)
		p.line("Undecided: the versions may differ, because %s.", pair.Doubt)
		return nil
	}
	for i, age := range []string{"old", "new"} {
		if i > 0 {
			p.line("")
		}
		if err := p.run(pair, i, age); err != nil {
			return err
		}
	}
	return nil
}

func (p page) run(pair *Pair, i int, age string) error {
	run := pair.Only[i]
	if run == nil {
		p.line("Every run of the %s version is also one of the other, though perhaps for other inputs.", age)
		return nil
	}
	p.line("Only the %s version (%s) allows:", age, pair.Paths[i])
	p.line("  %s", strings.Join(run.Words, " "))
	if len(run.Inputs) > 0 {
		p.line("  when %s", strings.Join(run.Inputs, " and "))
	}
	if run.Trace == nil {
		return nil
	}
	p.line("")
	return report.WriteRun(p, pair.subjects[i].Narrate(run.Trace), p.Options)
}
