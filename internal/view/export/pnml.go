package export

import (
	"bytes"
	"context"
	"encoding/xml"
	"fmt"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// PNML writes a net with one token, a place for each state, and a transition for
// each step. Transitions have the names of their activities, or else of their
// messages; the others are silent. A run that is not stuck ends on the last place.
func PNML(ctx context.Context, j *Job) (*Result, error) {
	p := newPart(j.Config, "")
	p.opts.Watch = j.steps(func(s *system.Step) bool { return s.IsListed() || s.Effect && s.At.Name != "" && s.At.Parent != nil })
	var err error
	p.stateSpace, err = p.build(ctx, j.Model)
	if err != nil {
		return nil, err
	}
	out := bytes.NewBufferString(xml.Header)
	out.WriteString(`<pnml xmlns="http://www.pnml.org/version-2009/grammar/pnml">` + "\n")
	fmt.Fprintf(out, `<net id="net" type="http://www.pnml.org/version-2009/grammar/ptnet">%s`+"\n<page id=\"page\">\n", name(j.Model.Info().Name))
	out.WriteString(`<place id="p0"><initialMarking><text>1</text></initialMarking></place>` + "\n")
	for s := range p.last() {
		fmt.Fprintf(out, `<place id="p%d"/>`+"\n", s+1)
	}
	count := 0
	for s, arrows := range p.arrows {
		for _, a := range arrows {
			if a.symbol == endOf(system.Stuck) {
				continue
			}
			count++
			fmt.Fprintf(out, `<transition id="t%[1]d">%[2]s</transition><arc id="i%[1]d" source="p%[3]d" target="t%[1]d"/><arc id="o%[1]d" source="t%[1]d" target="p%[4]d"/>`+"\n",
				count, j.label(a.symbol), s, a.to)
		}
	}
	fmt.Fprintf(out, "</page>\n"+`<finalmarkings><marking><place idref="p%d"><text>1</text></place></marking></finalmarkings>`+"\n</net>\n</pnml>\n", p.last())
	result := newResult(out, []*part{p})
	for _, r := range j.Rules {
		result.Omitted = append(result.Omitted, r.Name)
	}
	return result, nil
}

func (j *Job) label(s symbol) string {
	if s <= system.Tau {
		return `<toolspecific tool="ProM" version="6.4" activity="$invisible$"/>`
	}
	if step := &j.Model.Info().Steps[s]; step.Effect && step.At.Name != "" {
		return name(step.At.Name)
	}
	_, target, _ := strings.Cut(j.describe(s), ":")
	return name(target)
}

func name(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(text)) // a Builder does not fail
	return "<name><text>" + b.String() + "</text></name>"
}
