package propols_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/propols"
)

const house = "testdata/house.yaml"

// bracketed prints an event with all its brackets.
func bracketed(e propols.Event) string {
	var parts []string
	for _, s := range e {
		if s.Compound == nil {
			parts = append(parts, s.String())
			continue
		}
		var operands []string
		for _, operand := range s.Compound.Events {
			operands = append(operands, bracketed(operand))
		}
		parts = append(parts, string(s.Kind)+"("+strings.Join(operands, ", ")+")")
	}
	return strings.Join(parts, "|")
}

func TestCompoundEvents(t *testing.T) {
	for event, want := range map[string]string{
		"a & b | c except d | e & f": "Except(&(a, b)|c, d|&(e, f))",
		"a & (b | c)":                "&(a, b|c)",
		"a | (b Except c)":           "a|Except(b, c)",
		"a Except b Except c":        "Except(a, b, c)",
		"a Except (b Except c)":      "Except(a, Except(b, c))",
		"kind:USER&lane:R&D":         "&(kind:user, lane:R&D)",
		"Except Except Within":       "Except(Except, Within)",
		"SeparateFrom":               "SeparateFrom",
	} {
		f, err := propols.Parse("r.yaml", []byte("rules:\n- "+event+" Exists"))
		require.NoError(t, err, event)
		assert.Equal(t, want, bracketed(f.Rules[0].Expr.Pattern.P[0]))
		again, err := propols.ParseSentence(f.Rules[0].Expr.String())
		require.NoError(t, err)
		assert.Equal(t, want, bracketed(again.Pattern.P[0]))
		roundTrip(t, f)
	}
}

func TestLabelsOutsideSentences(t *testing.T) {
	for event, want := range map[string]string{
		"Pick & Pack":            `"Pick & Pack"`,
		"activity:Pick & Pack":   `activity:"Pick & Pack"`,
		"Ship except Sundays":    `"Ship except Sundays"`,
		"Reply within 2d":        `"Reply within 2d"`,
		"lane:Sales & Marketing": `lane:"Sales & Marketing"`,
		"(Pick & Pack)":          "&(Pick, Pack)",
		"Pack & kind:user":       "&(Pack, kind:user)",
		"kind:user & Pack":       "&(kind:user, Pack)",
		"bank.* Except bank.log": "Except(bank.*, bank.log)",
		"Paid Except Refund":     "Except(Paid, Refund)",
		`Pay* Except "Pay late"`: `Except(Pay*, "Pay late")`,
	} {
		f, err := propols.Parse("r.yaml", []byte("events: {Paid: a.b}\nrules:\n- absent: "+event))
		require.NoError(t, err, event)
		assert.Equal(t, want, bracketed(f.Rules[0].Expr.Pattern.P[0]))
	}
}

func TestHouseRulesConvert(t *testing.T) {
	f, err := propols.Load(house)
	require.NoError(t, err)
	roundTrip(t, f)
	for _, part := range []string{"./team.yaml", "camunda8", "log.* Except log.flush", "getPreference", "PT1M", "(Pick & Pack)", "1h30m", "$a > 1", "kind:async-request", "Approve & kind:user"} {
		assert.Contains(t, string(f.YAML()), part)
	}
	assert.Equal(t, []string{"a LeadsTo b Within P1D After catch:Timeout", "a SeparateFrom b"}, sentences(f)[6:])
	assert.Equal(t, "whenever the receipt of client.order happens, the reply to client.order must follow within 2m", f.Rules[3].Expr.English())
}

func TestDurations(t *testing.T) {
	const day = 24 * time.Hour
	for text, want := range map[string]time.Duration{
		"90s": 90 * time.Second, "15m": 15 * time.Minute, "1h30m": 90 * time.Minute, "1.5h": 90 * time.Minute, "30d": 30 * day, "0s": 0,
		"250ms": 250 * time.Millisecond, "PT0,1S": 100 * time.Millisecond, "P1DT1M": day + time.Minute, "P1M": 30 * day, "P2W": 14 * day,
	} {
		d, err := propols.ParseDuration(text)
		require.NoError(t, err, text)
		assert.Equal(t, want, d.Value, text)
	}
	for _, text := range []string{"", "5", "P", "PT", "-1s", "1M", "1 s", "1m1h", "P101Y", strings.Repeat("9", 400) + "s"} {
		_, err := propols.ParseDuration(text)
		assert.Error(t, err, text)
	}
}
