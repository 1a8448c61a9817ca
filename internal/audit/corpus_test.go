package audit_test

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/session"
)

const corpus = "../../../shared/corpus/logs"

// A published is a log, with rules or a model, and the counts that other tools give.
type published struct {
	log, model, rules string
	want              []string
}

func readPublished(t testing.TB) (all []*published) {
	table, err := os.ReadFile(filepath.Join(corpus, "expected.tsv"))
	if err != nil {
		t.Skip("the corpus is absent")
	}
	for _, line := range strings.Split(strings.TrimSpace(string(table)), "\n")[1:] {
		row := strings.Split(line, "\t")
		if len(all) == 0 || all[len(all)-1].log != row[0] || all[len(all)-1].model != row[2] {
			all = append(all, &published{log: row[0], model: row[2]})
		}
		p := all[len(all)-1]
		p.want = append(p.want, fmt.Sprint(row[1], ": ", row[4], " of ", row[3]))
		if p.model == "" {
			p.rules = cmp.Or(p.rules, "rules:\n") + "- '" + row[1] + "'\n"
		}
	}
	return all
}

func (p *published) audit(t testing.TB, log string) (got []string) {
	var opts session.LogOptions
	if p.model != "" {
		opts.Model = filepath.Join(corpus, p.model)
	}
	report := run(t, filepath.Join(corpus, log), p.rules, opts)
	require.Empty(t, report.Errors)
	for _, r := range report.Processes[0].Results {
		got = append(got, fmt.Sprint(r.Rule, ": ", len(r.Cases.Violating), " of ", r.Cases.Total))
	}
	return got
}

func TestPublishedLogs(t *testing.T) {
	for _, p := range readPublished(t) {
		for _, log := range []string{p.log, strings.Replace(p.log, ".xes.gz", ".csv", 1)} {
			if _, err := os.Stat(filepath.Join(corpus, log)); err == nil && (log == p.log || p.model == "") {
				t.Run(log+" "+p.model, func(t *testing.T) {
					t.Parallel()
					assert.Equal(t, p.want, p.audit(t, log))
				})
			}
		}
	}
}

func BenchmarkPublishedLogs(b *testing.B) {
	for _, p := range readPublished(b) {
		b.Run(p.log+" "+filepath.Base(p.model), func(b *testing.B) {
			for b.Loop() {
				p.audit(b, p.log)
			}
		})
	}
}
