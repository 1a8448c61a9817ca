package report

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/propols"
)

const incompleteModel = "builtin/incomplete-model"

// An entry is a result with the findings that are to be shown for it, the leading one first.
type entry struct {
	*result.Result
	process  *result.Process
	findings []*result.Finding
}

// A sameness is equal for the findings that are shown as one.
type sameness struct {
	rule, message, process, file, key, part string
	severity                                result.Severity
	fails                                   bool
}

// sameAs makes one finding of those in copies of a file, and of those about one gap, such as a file that many processes lack.
func sameAs(p *result.Process, r *result.Result, f *result.Finding) sameness {
	s := sameness{rule: r.Rule, message: f.Message, severity: f.Severity, fails: r.Fails}
	if r.Rule != incompleteModel {
		s.process, s.file, s.key, s.part = p.Name, filepath.Base(f.Location.File), f.Key, f.Part
	}
	return s
}

var archive = regexp.MustCompile(`(?i)(^|/)(tags?|branch(es)?|backups?|archives?|old)/`)

// currentFirst puts the copies in archives last.
func currentFirst(processes []*result.Process) []*result.Process {
	var current, archived []*result.Process
	for _, p := range processes {
		if archive.MatchString(slashed(p.File)) {
			archived = append(archived, p)
		} else {
			current = append(current, p)
		}
	}
	return append(current, archived...)
}

// entries lists the results in the order in which they deserve attention, with each
// finding once. elsewhere has the other places of those that are repeated.
func entries(r *result.Report, few bool) (list []entry, elsewhere map[*result.Finding][]result.Location) {
	first, elsewhere := map[sameness]*result.Finding{}, map[*result.Finding][]result.Location{}
	for _, p := range currentFirst(r.Processes) {
		for _, res := range p.Results {
			e := entry{Result: res, process: p}
			for _, f := range open(res) {
				same := sameAs(p, res, f)
				if shown := first[same]; shown == nil || slices.Contains(res.Findings, shown) {
					first[same], e.findings = f, append(e.findings, f)
				} else if f.Location != shown.Location && !slices.Contains(elsewhere[shown], f.Location) {
					elsewhere[shown] = append(elsewhere[shown], f.Location)
				}
			}
			list = append(list, e)
		}
	}
	if !few {
		slices.SortStableFunc(list, func(a, b entry) int { return slices.Compare(a.priority(), b.priority()) })
	}
	return list, elsewhere
}

// priority puts what is graver first, and a mistake in a process before a gap in its model.
func (e entry) priority() []int {
	order := e.CheckOrder()
	if e.Rule == incompleteModel {
		order = 1 << 20
	}
	return []int{-result.Rank(e.Severity), order}
}

// shownPlaces other places of a finding are listed, unless it fails the check.
const shownPlaces = 3

func (t *text) otherPlaces(r *result.Result, f *result.Finding) {
	places := t.elsewhere[f]
	for i, at := range places {
		if i == shownPlaces && !t.Verbose && !r.Fails {
			t.line("  %s", t.paint(dim, "and at "+printable.Count(len(places)-i, "more place")))
			break
		}
		t.line("  %s", t.paint(dim, "also at "+place(at)))
	}
}

// overview opens a long report with the rules that have errors and warnings, in the order of the report.
func (t *text) overview(list []entry) {
	type group struct {
		severity result.Severity
		rule     string
	}
	var groups []group
	counts, first, total := map[group]int{}, map[group]*result.Finding{}, 0
	for _, e := range list {
		for _, f := range e.findings {
			g := group{f.Severity, e.Rule}
			if f.Severity == propols.Note {
				continue
			}
			if counts[g] == 0 {
				groups, first[g] = append(groups, g), f
			}
			counts[g]++
			total++
		}
	}
	if t.few || total <= shownRuns {
		return
	}
	slices.SortStableFunc(groups, func(a, b group) int { return cmp.Compare(result.Rank(b.severity), result.Rank(a.severity)) })
	t.line("%s", t.paint(bold, "What to fix first"))
	rows := make([][]string, min(len(groups), 2*shownRuns))
	for i, g := range groups[:len(rows)] {
		at := first[g].Location
		at.File = filepath.Base(at.File)
		_, severity, _ := strings.Cut(printable.Count(counts[g], string(g.severity)), " ")
		rows[i] = []string{strconv.Itoa(counts[g]), severity, printable.Short(g.rule, 50), "first at " + place(at)}
	}
	widths := columns(rows)
	for _, row := range rows {
		t.line("  %s", align(row, widths, 1))
	}
	t.line("")
}
