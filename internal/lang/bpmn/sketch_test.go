package bpmn_test

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/bpelcheck/bpelcheck/internal/lang/bpmn"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A sketch is a diagram in words that stand between spaces:
//
//	A                  a task, or an element named before
//	E=kind.def:ref@A~  an element of a kind, with a definition, on A, not interrupting
//	> ?> d> ~>         a flow, a conditional one, a default one, a message flow
//	=>                 an association
//	{ ... }            the members of the sub-process in front
//	|                  the next pool; they are P0, P1 and so on
type sketch struct {
	words    []string
	declared map[string]*sketched
	messages strings.Builder
	flows    int
}

type sketched struct{ tag, attributes, content string }

var (
	element = regexp.MustCompile(`^(\w+)(?:=(\w+))?(?:\.(\w+)(?::(\w+))?)?(?:@(\w+))?(~?)$`)
	tags    = map[string]string{
		"start": "startEvent", "end": "endEvent", "catch": "intermediateCatchEvent", "throw": "intermediateThrowEvent",
		"xor": "exclusiveGateway", "and": "parallelGateway", "or": "inclusiveGateway", "race": "eventBasedGateway",
		"sub": "subProcess", "on": "subProcess", "call": "callActivity",
	}
	definitions = map[string]string{
		"loop":  `<standardLoopCharacteristics loopMaximum="%s"/>`,
		"while": `<standardLoopCharacteristics testBefore="true" loopMaximum="%s"/>`,
		"each":  `<multiInstanceLoopCharacteristics><loopCardinality>%s</loopCardinality></multiInstanceLoopCharacteristics>`,
		"first": `<multiInstanceLoopCharacteristics><loopCardinality>%s</loopCardinality><completionCondition>c</completionCondition></multiInstanceLoopCharacteristics>`,
		"cycle": `<timerEventDefinition><timeCycle>%s</timeCycle></timerEventDefinition>`,
	}
)

func toXML(text string) []byte {
	s := &sketch{words: strings.Fields(text), declared: map[string]*sketched{}}
	var pools strings.Builder
	for i := 0; len(s.words) > 0; i++ {
		fmt.Fprintf(&pools, "<process id=\"P%d\">\n%s</process>\n", i, s.members())
	}
	return fmt.Appendf(nil, `<definitions xmlns="http://www.omg.org/spec/BPMN/20100524/MODEL">%s<collaboration>%s</collaboration></definitions>`, &pools, &s.messages)
}

func (s *sketch) members() string {
	var ids []string
	var out strings.Builder
	var last, arrow string
	for len(s.words) > 0 {
		word := s.words[0]
		s.words = s.words[1:]
		if word == "}" || word == "|" {
			break
		}
		switch m := element.FindStringSubmatch(word); {
		case word == "{":
			s.declared[last].content += s.members()
		case m == nil:
			arrow = word
		default:
			if s.declared[m[1]] == nil {
				ids, s.declared[m[1]] = append(ids, m[1]), declare(m)
			}
			s.connect(&out, last, arrow, m[1])
			last, arrow = m[1], ""
		}
	}
	for _, id := range ids {
		e := s.declared[id]
		fmt.Fprintf(&out, "<%s id=%q%s>%s</%[1]s>\n", e.tag, id, e.attributes, e.content)
	}
	return out.String()
}

func declare(m []string) *sketched {
	kind, definition, ref, host := m[2], m[3], m[4], m[5]
	e := &sketched{tag: cmp.Or(tags[kind], kind, "task"), attributes: fmt.Sprintf(` triggeredByEvent="%t"`, kind == "on")}
	if host != "" {
		e.tag, e.attributes = "boundaryEvent", fmt.Sprintf(" attachedToRef=%q", host)
	}
	if m[6] != "" {
		e.attributes += ` cancelActivity="false" isInterrupting="false"`
	}
	switch {
	case kind == "call":
		e.attributes += fmt.Sprintf(" calledElement=%q", definition)
	case definitions[definition] != "":
		e.content = fmt.Sprintf(definitions[definition], ref)
	case definition != "":
		e.content = fmt.Sprintf("<%sEventDefinition %[1]sRef=%q name=%[2]q/>", definition, ref)
	}
	return e
}

func (s *sketch) connect(out *strings.Builder, from, arrow, to string) {
	s.flows++
	ends := fmt.Sprintf(`id="f%d" name="%s-%s" sourceRef="%[2]s" targetRef="%[3]s"`, s.flows, from, to)
	switch arrow {
	case "~>":
		fmt.Fprintf(&s.messages, "<messageFlow %s/>\n", ends)
	case "=>":
		fmt.Fprintf(out, "<association %s/>\n", ends)
	case "?>":
		fmt.Fprintf(out, "<sequenceFlow %s><conditionExpression>c</conditionExpression></sequenceFlow>\n", ends)
	case "d>":
		s.declared[from].attributes += fmt.Sprintf(` default="f%d"`, s.flows)
		fallthrough
	case ">":
		fmt.Fprintf(out, "<sequenceFlow %s/>\n", ends)
	}
}

func draw(t testing.TB, text string) system.Model {
	m, err := bpmn.Parse("d.bpmn", toXML(text))
	require.NoError(t, err, text)
	return m
}
