package model_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/bpel/internal/model"
	"github.com/bpelcheck/bpelcheck/bpel/internal/read"
	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/testkit/generate"
	"github.com/bpelcheck/bpelcheck/internal/testkit/modeltest"
)

// TestReductionsKeepRecoveries puts generated processes under generated fault policies.
func TestReductionsKeepRecoveries(t *testing.T) {
	dir := t.TempDir()
	for seed, compared := *firstSeed, 0; compared < *cases/12; seed++ {
		random := rand.New(rand.NewPCG(uint64(seed), 2))
		opts := system.Query{Faults: system.Faults(1 + seed/2%3), Precision: []system.Precision{system.NoData, system.Exact}[seed%2]}
		xml, selectors := generate.Process(random, 3+random.IntN(6), opts.FollowsData())
		policy := randomPolicy(random)
		for name, text := range map[string]string{
			"composite.xml":      `<composite><component name="P"><implementation.bpel src="p.bpel"/></component></composite>`,
			"fault-bindings.xml": `<faultPolicyBindings><composite faultPolicy="P"/></faultPolicyBindings>`,
			"fault-policies.xml": policy,
		} {
			require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
		}
		p, err := read.Bytes(filepath.Join(dir, "p.bpel"), []byte(xml), read.Options{})
		if err != nil {
			continue
		}
		m, about := model.New(p, nil), fmt.Sprintf("seed %d\n%s\n%s", seed, policy, xml)
		opts.Watch = someSteps(random, m.Info())
		want, exact := language(t, m, opts)
		if !exact {
			continue
		}
		compared++
		opts.Reduce = system.Slice | system.Twins | system.Links
		got, _ := language(t, m, opts)
		require.Equal(t, want, got, about)
		// The reference engine is slow on more, and a rule can ask for further instances.
		_, err = engine.CountStates(t.Context(), m, engine.Config{Faults: system.AllFaults, Limits: graph.Limits{MaxStates: 300}})
		if err == nil && !strings.Contains(xml, "<forEach") && !strings.Contains(xml, "<eventHandlers") {
			modeltest.EnginesAgree(t, m, random, selectors, about)
		}
	}
}

func randomPolicy(random *rand.Rand) string {
	ref := func() string { return modeltest.Pick(random, "a", "a", "b", "java", "stop", "raise", "replay", "park") }
	then := func(element string) string {
		return modeltest.Pick(random, "", fmt.Sprintf(`<%s ref="%s"/>`, element, ref()))
	}
	var conditions string
	for range 1 + random.IntN(2) {
		conditions += fmt.Sprintf(`<faultName name="%s"><condition>%s<action ref="%s"/></condition></faultName>`,
			modeltest.Pick(random, "x:remoteFault", "x:remoteFault", "x:runtimeFault", ""), modeltest.Pick(random, "", "", "<test>1</test>"), ref())
	}
	return fmt.Sprintf(`<faultPolicy id="P" xmlns:x="http://schemas.oracle.com/bpel/extension"><Conditions>%s</Conditions><Actions>
		<Action id="a"><retry><retryCount>2</retryCount>%s</retry></Action><Action id="b"><retry><retryCount>1</retryCount>%s%s</retry></Action>
		<Action id="java"><javaAction defaultAction="%s"><returnValue ref="%s"/></javaAction></Action><Action id="stop"><abort/></Action>
		<Action id="raise"><rethrowFault/></Action><Action id="replay"><replayScope/></Action><Action id="park"><humanIntervention/></Action>
		</Actions></faultPolicy>`, conditions, then("retryFailureAction"), then("retryFailureAction"), then("retrySuccessAction"), ref(), ref())
}
