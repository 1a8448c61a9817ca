package scene_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/view/scene"
	"github.com/bpelcheck/bpelcheck/internal/view/scene/scenetest"
)

func TestScenes(t *testing.T) {
	scenetest.Golden(t, ".txt", func(t *testing.T, s *scene.Scene) string {
		framesAddUpToTheEnd(t, s)
		return spell(s)
	})
}

// framesAddUpToTheEnd holds the browser, which adds up frames, to what DOT is told.
func framesAddUpToTheEnd(t *testing.T, s *scene.Scene) {
	tones, edges := map[int]scene.Tone{}, []int{}
	for _, f := range append([]scene.Frame{s.Start}, s.Frames...) {
		maps.Copy(tones, f.Lit)
		edges = append(edges, f.Edges...)
	}
	for _, a := range s.Info.Activities {
		assert.Equal(t, max(tones[a.ID], s.Tone(false)), s.At(a).Tone, a.Title())
	}
	for i := range s.Info.Edges {
		assert.Equal(t, slices.Contains(edges, i), s.Takes(i))
	}
}

// spell writes a line for each frame, with ">" at the opening, and one for what a small picture keeps.
func spell(s *scene.Scene) string {
	name := func(id int) string {
		if id < 0 {
			return "nothing"
		}
		return fmt.Sprintf("%+q:%d", s.Info.Activities[id].Title(), s.Info.Activities[id].Line)
	}
	var out strings.Builder
	for i, f := range append([]scene.Frame{s.Start}, s.Frames...) {
		if i-1 == s.Opening {
			out.WriteString(">")
		}
		fmt.Fprintf(&out, "%d %q at %s", i, f.Text, name(f.Focus))
		for _, id := range slices.Sorted(maps.Keys(f.Lit)) {
			fmt.Fprintf(&out, ", %s %s", f.Lit[id], name(id))
		}
		for _, e := range f.Edges {
			fmt.Fprintf(&out, ", %s -> %s", name(s.Info.Edges[e].From.ID), name(s.Info.Edges[e].To.ID))
		}
		for _, id := range slices.Sorted(maps.Keys(f.Tokens)) {
			fmt.Fprintf(&out, ", %d on %s", f.Tokens[id], name(id))
		}
		for _, id := range slices.Sorted(maps.Keys(f.Waits)) {
			fmt.Fprintf(&out, ", %s waits for %s", name(id), f.Waits[id])
		}
		out.WriteString("\n")
	}
	out.WriteString("kept with room for 2:")
	for id, kept := range s.Fold(2).Kept {
		if kept {
			out.WriteString(" " + name(id))
		}
	}
	return out.String() + "\n"
}

func TestFindingWithoutAnActivityOpensOnItsLine(t *testing.T) {
	root := &system.Activity{File: "p", Line: 1}
	link := &system.Activity{ID: 1, Parent: root, File: "p", Line: 2}
	info := &system.Info{Activities: []*system.Activity{root, link}}
	for line, want := range map[int]scene.Frame{
		1: {At: -1, Focus: 0},
		2: {At: -1, Focus: 1, Lit: map[int]scene.Tone{1: scene.Decisive}},
		3: {At: -1, Focus: -1},
	} {
		finding := &result.Finding{Location: result.Location{File: "p", Line: line}}
		assert.Equal(t, want, scene.New(info, nil, finding).Start)
	}
}
