package workbench_test

import (
	"encoding/json"
	"net/http"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/rules"
)

type object = map[string]any

func answer[T any](t *testing.T, dir, route string, body object) (value T) {
	response := post(t, dir, route, body)
	require.Equal(t, http.StatusOK, response.Code, response.Body.String())
	require.NoError(t, json.Unmarshal(response.Body.Bytes(), &value))
	return value
}

// twins has a process with two pairs of namesakes, of which scopes tell one apart.
func twins(t *testing.T, rulesText string) (dir, file string) {
	dir = t.TempDir()
	file = filepath.Join(dir, "twins [1].bpel")
	write(t, file, `<process name="P" xmlns="http://docs.oasis-open.org/wsbpel/2.0/process/executable"><sequence>
		<receive name="Start" partnerLink="c" operation="go" variable="in" createInstance="yes"/>
		<scope name="Early"><invoke name="Pay now" partnerLink="bank" operation="pay"/></scope>
		<scope name="Late"><invoke name="Pay now" partnerLink="bank" operation="pay"/></scope>
		<empty name="Same"/><empty name="Same"/>
		<if><condition>$in.n > 5</condition><empty name="Big"/></if>
	</sequence></process>`)
	if rulesText != "" {
		write(t, filepath.Join(dir, rules.DefaultName), rulesText)
	}
	return dir, file
}

func TestClickMeansOneActivity(t *testing.T) {
	dir, file := twins(t, "events: {Start: Big}\nrules: [Start Exists]")
	detail := answer[struct {
		Activities []struct{ Name string }
		Offer      struct {
			Picks [][]struct {
				Selector string
				Shared   bool
			}
		}
	}](t, dir, "process", object{"file": file})
	first, all := map[string]bool{}, []string{}
	for id, picks := range detail.Offer.Picks {
		if detail.Activities[id].Name != "" {
			first[picks[0].Selector] = picks[0].Shared
		}
		for _, pick := range picks {
			all = append(all, pick.Selector)
		}
	}
	assert.Subset(t, first, map[string]bool{"activity:Start": false, `"Early/Pay now"`: false, `"Late/Pay now"`: false, "Same": true, "Big": false})
	assert.Subset(t, all, []string{"Late/invoke:bank.pay", `failed:"Early/Pay now"`})
	assert.NotContains(t, all, "failed:Big")
}

func TestEverySettingIsSavedAndReadBack(t *testing.T) {
	dir, file := twins(t, "")
	settings := object{
		"applies-if": "Big", "faults": "all", "outcomes": "completed, handled", "unless": "Same", "given": "$in.n > 1",
		"never-fails": "bank.pay", "assume": "$in.n > 5", "durations": "bank.*: 30s", "for-each": "w: invoke:*",
	}
	draft := object{"file": file, "onlyHere": true, "name": "all", "text": "${w} LeadsTo Big Within 2m", "settings": settings}
	for range 2 {
		assert.Equal(t, "all", answer[string](t, dir, "save", draft))
	}
	list := answer[[]struct{ Origin, Form, Processes object }](t, dir, "list", nil)
	require.Len(t, list, 1)
	assert.Subset(t, list[0].Form["settings"], settings)
	assert.Len(t, list[0].Processes, 1)

	draft["origin"], draft["severity"] = list[0].Origin, "note"
	for range 2 {
		assert.Equal(t, "all", answer[string](t, dir, "save", draft))
	}
	changed := read(t, filepath.Join(dir, rules.DefaultName))
	draft["severity"] = "warning"
	assert.Equal(t, http.StatusConflict, post(t, dir, "save", draft).Code)
	assert.Equal(t, http.StatusConflict, post(t, dir, "remove", list[0].Origin).Code)
	assert.Equal(t, changed, read(t, filepath.Join(dir, rules.DefaultName)))
}

func TestSimulatorFollowsEachRulesSettings(t *testing.T) {
	dir, file := twins(t, `rules:
  - {name: auto, rule: Start LeadsTo Same}
  - {name: all, rule: Start LeadsTo Same, faults: all}
  - {name: none, rule: Start LeadsTo Same, faults: none}
  - {name: sure, rule: Start LeadsTo Same, faults: all, never-fails: [bank.pay]}
  - {name: small, rule: Big IsAbsent, given: $in.n < 3}
  - {name: either, rule: Start Exists Xor Same Exists}
  - {name: any, rule: Big IsAbsent}
`)
	// walk always takes the first choice, or else the last.
	walk := func(first bool) map[string]string {
		for moves := []string{}; ; {
			w := answer[struct {
				Choices []struct{ Move string }
				Rules   []struct{ Rule, State string }
			}](t, dir, "walk", object{"file": file, "moves": moves})
			if len(w.Choices) == 0 {
				states := map[string]string{}
				for _, r := range w.Rules {
					states[r.Rule] = r.State
				}
				return states
			}
			if first || len(moves) < 3 {
				moves = append(moves, w.Choices[0].Move)
			} else {
				moves = append(moves, w.Choices[len(w.Choices)-1].Move)
			}
		}
	}
	assert.Subset(t, walk(true), map[string]string{"auto": "kept", "none": "kept", "small": "not judged", "any": "broken", "either": "broken"})
	assert.Subset(t, walk(false), map[string]string{"auto": "not judged", "all": "broken", "none": "not judged", "sure": "not judged"})
}
