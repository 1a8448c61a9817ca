package session_test

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/session"
)

var shorthand = []struct{ pattern, xml string }{
	{`if (\w+)\{`, `<if><condition>$$in/$1</condition><sequence>`},
	{`\}`, `</sequence></if>`},
	{`exit;`, `<exit/>`},
	{`reply;`, `<reply partnerLink="c" operation="go"/>`},
	{`throw;`, `<throw faultName="t:no"/>`},
	{`read (\w+) (\w+);`, `<assign><copy><from>concat($$$1, $$$2)</from><to variable="out"/></copy></assign>`},
	{`(\w+);`, `<invoke name="$1" partnerLink="p" operation="$1"/>`},
}

// gated is a folder with a process, a rule and their baseline.
type gated struct {
	*testing.T
	folder string
}

// check writes a process that receives c.go, with its handlers before a |, and checks it.
func (g gated) check(ctx context.Context, body, rule string, opts session.Options) *result.Report {
	for _, s := range shorthand {
		body = regexp.MustCompile(s.pattern).ReplaceAllString(body, s.xml)
	}
	handlers, work, ok := strings.Cut(body, "|")
	handlers = "<faultHandlers><catchAll><sequence>" + handlers + "</sequence></catchAll></faultHandlers>"
	if !ok {
		handlers, work = "", body
	}
	file := filepath.Join(g.folder, "p.bpel")
	require.NoError(g, os.WriteFile(file, []byte(`<process name="P" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable"
xmlns:t="urn:t" xmlns:xsd="http://www.w3.org/2001/XMLSchema">
<partnerLinks><partnerLink name="c" myRole="me"/><partnerLink name="p" partnerRole="it"/></partnerLinks>
<variables><variable name="in" type="xsd:anyType"/><variable name="out" type="xsd:string"/>
<variable name="x" type="xsd:string"/><variable name="y" type="xsd:string"/></variables>`+handlers+`
<sequence><receive partnerLink="c" operation="go" variable="in" createInstance="yes"/>`+work+`</sequence></process>`), 0o600))
	text := "builtins: {uninitialized-variable: error}"
	opts.NoBuiltins = rule != ""
	if rule != "" {
		text = "rules: [{name: r, rule: " + rule + "}]"
	}
	opts.Rules, opts.AllowUnknownEvents = []rules.Source{{Path: filepath.Join(g.folder, "r.yaml"), Text: []byte(text)}}, true
	r := session.Check(ctx, []string{file}, opts)
	require.Empty(g, r.Errors)
	return r
}

// Each case accepts the findings of a process. They stay accepted after a
// harmless edit, and a worse process fails.
func TestBaselineHidesNoNewViolation(t *testing.T) {
	for _, c := range []struct{ name, rule, before, harmless, worse string }{
		{"second half of And", "A IsAbsent And B Precedes A", "B; A;", "B; C; A;", "A; B;"},
		{"second Exists", "A Exists And B Exists", "B;", "C; B;", "C;"},
		{"second skip", "A Exists", "if a{A;}", "if b{B;} if a{A;}", "if b{exit;} if a{A;}"},
		{"always skipped", "A Exists", "if a{A;}", "if a{A;} B;", "B;"},
		{"skip by a handler", "A Exists", "if a{A;}", "B; if a{A;}", "C; | B; if a{A;}"},
		{"too few", "A Exists exactly 1 times", "if a{A;}", "B; if a{A;}", "if b{exit;} if a{A;}"},
		{"second way past a response", "A LeadsTo B", "A; if a{B;}", "A; C; if a{B;}", "A; if b{exit;} if a{B;}"},
		{"second way past an approval", "A Precedes B", "if a{A;} B;", "if a{A;} if c{C;} B;", "if b{if a{A;}} B;"},
		{"Or", "A Exists Or B Exists", "if a{A;}", "C; if a{A;}", "if b{exit;} if a{A;}"},
		{"Not", "Not (A Exists)", "if a{A;}", "if c{C;} if a{A;}", "if a{A;} if b{A;}"},
		{"Imply", "A Exists Imply (B Exists And C Exists)", "A; B;", "B; A;", "A;"},
		{"CTL conjunct", "{ctl: AF A & AF B}", "B;", "C; B;", "C;"},
		{"CTL under AG", "{ctl: AG (!A & !B)}", "A;", "C; A;", "A; B;"},
		{"CTL activity", "{ctl: AG !p.*}", "A;", "<empty/> A;", "A; B;"},
		{"CTL skip", "{ctl: AF A}", "if a{A;}", "B; if a{A;}", "if b{exit;} if a{A;}"},
		{"second exit", "", "if a{exit;} reply;", "if a{A; exit;} reply; exit;", "if a{exit;} if b{exit;} reply;"},
		{"exits reordered", "", "if a{exit;} if b{exit;} reply;", "if b{exit;} if a{exit;} reply;", "if a{exit;} if c{exit;} reply;"},
		{"second way past a reply", "", "if a{reply;}", "if b{A;} if a{reply;}", "if b{if a{reply;}}"},
		{"second throw to a handler", "", "A; | if a{throw;} reply;", "B; | if a{throw;} reply;", "A; | if a{throw;} if b{throw;} reply;"},
		{"one more call under a handler", "", "A; | B; reply;", "A; | B; C; reply;", "A; | B; if a{exit;} reply;"},
		{"warning turns error", "", "<flow>reply; if a{exit;}</flow>", "A; <flow>if a{exit;} reply;</flow>", "if a{exit;} reply;"},
		{"second unset variable", "", "read x in; reply;", "A; read x in; reply;", "read x y; reply;"},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := gated{t, t.TempDir()}
			known := filepath.Join(g.folder, "known.json")
			g.check(t.Context(), c.before, c.rule, session.Options{WriteBaseline: known})
			for _, reference := range []bool{false, true} {
				opts := session.Options{Baseline: known, Reference: reference}
				assert.Equal(t, result.ExitClean, g.check(t.Context(), c.harmless, c.rule, opts).ExitStatus(), "harmless")
				assert.Equal(t, result.ExitViolated, g.check(t.Context(), c.worse, c.rule, opts).ExitStatus(), "worse")
			}
		})
	}
}

func TestBaselineKnowsARuleByWhatItSays(t *testing.T) {
	for _, c := range []struct {
		before, after string
		status        int
	}{
		{"A IsAbsent", "B Precedes A", result.ExitViolated},
		{"B Exists", "C Exists", result.ExitViolated},
		{"{ctl: AF B}", "{ctl: AF C}", result.ExitViolated},
		{"A IsAbsent, given: $in/n > 9", "A IsAbsent, given: $in/n > 1", result.ExitViolated},
		{"B Exists", "A Exists And B Exists", result.ExitClean},
		{"B Exists Or C Exists", "C Exists Or B Exists", result.ExitClean},
	} {
		g := gated{t, t.TempDir()}
		known := filepath.Join(g.folder, "known.json")
		g.check(t.Context(), "A;", c.before, session.Options{WriteBaseline: known})
		assert.Equal(t, c.status, g.check(t.Context(), "A;", c.after, session.Options{Baseline: known}).ExitStatus(), c.after)
	}
}

func TestNewWayIsTheOneShown(t *testing.T) {
	g := gated{t, t.TempDir()}
	known := filepath.Join(g.folder, "known.json")
	g.check(t.Context(), "if a{A;}", "A Exists", session.Options{WriteBaseline: known})
	result := g.check(t.Context(), "if a{if b{B; exit;} A;}", "A Exists", session.Options{Baseline: known}).Processes[0].Results[0]
	assert.Contains(t, result.Message, "$in/b")
	assert.Equal(t, "exited", result.Counterexample.Outcome.String())
}

func TestInterruptionWritesNoBaseline(t *testing.T) {
	g := gated{t, t.TempDir()}
	ctx, cancel := context.WithCancel(t.Context())
	known := filepath.Join(g.folder, "known.json")
	r := g.check(ctx, "A;", "A IsAbsent", session.Options{WriteBaseline: known, Progress: func(session.Progress) { cancel() }})
	assert.True(t, r.Interrupted)
	assert.NoFileExists(t, known)
}
