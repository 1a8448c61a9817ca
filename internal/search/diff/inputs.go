package diff

import (
	"iter"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

var (
	namespace = regexp.MustCompile(`\{[^{}]*\}`)
	inputPath = regexp.MustCompile(`\$[\pL_][\pL\pN_.]*(/[\pL_][\pL\pN_.:\-]*)*`)
	constant  = regexp.MustCompile(`'[^']*'|\b\d+(\.\d+)?\b`)
)

// maxTries bounds the inputs that tryInputs tries, and the constants that it takes.
const maxTries = 40

// tryInputs finds the differences that reach a test through assignments, by
// running both models on the same inputs.
func (c *comparison) tryInputs() error {
	if c.Verdict == Same || !c.cfg.Data || c.versions[0].info.Language != system.BPEL {
		return nil
	}
	tried := map[string]bool{"": true}
	for given := range c.inputs() {
		if tried[given] {
			continue
		}
		tried[given] = true
		// Any other error says that a version does not take these inputs.
		if err := c.compareGiven(given); graph.IsLimit(err) || len(tried) > maxTries || c.Only != [2]*Run{} {
			break
		}
	}
	return nil
}

// inputs yields conditions on the values received: first the doubtful partings, then
// the edit's constants and their neighbours for each input that the process mentions.
func (c *comparison) inputs() iter.Seq[string] {
	known := map[string]bool{}
	isInput := func(term string) bool {
		if _, asked := known[term]; !asked {
			known[term] = !slices.ContainsFunc(c.versions[:], func(v *version) bool {
				_, err := v.model.System(c.ctx, system.Query{Given: term + " = 0", Reduce: system.Slice})
				return err != nil
			})
		}
		return known[term]
	}
	given := func(values valuation) string {
		var parts []string
		for _, term := range slices.Sorted(maps.Keys(values)) {
			if v := values[term]; (v.quoted || number.MatchString(v.text)) && isInput(term) {
				parts = append(parts, term+" = "+v.String())
			}
		}
		return strings.Join(parts, " and ")
	}
	return func(yield func(string) bool) {
		for i, p := range c.doubtful {
			if i%(1+2*len(c.doubtful)/maxTries) == 0 && !yield(given(p.along())) { // half of the tries at most
				return
			}
		}
		names, literals := c.mentioned()
		for _, name := range names {
			for _, v := range representatives(slices.Concat(literals, c.versions[1].literals[name]), false) {
				if !yield(given(valuation{name: v})) {
					return
				}
			}
		}
	}
}

// mentioned lists the paths in the new version, those of the edit first, and the edit's constants.
func (c *comparison) mentioned() (paths []string, literals []value) {
	var written []string
	for _, change := range c.Changes {
		written = append(written, change.written)
	}
	join := func() string { return namespace.ReplaceAllString(strings.Join(written, " "), "") }
	for _, text := range constant.FindAllString(join(), maxTries) {
		v, _ := literal([]string{text})
		literals = append(literals, v)
	}
	written = append(written, slices.Sorted(maps.Keys(c.versions[1].literals))...)
	for _, p := range c.versions[1].parts {
		written = append(written, p.content)
	}
	return inputPath.FindAllString(join(), 5*maxTries), literals
}
