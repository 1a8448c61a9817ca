package dot

import (
	"fmt"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/system"
)

// legend says at which step the tokens are drawn, if any are.
func (d *drawing) legend() string {
	if !d.HasTokens() {
		return ""
	}
	return fmt.Sprintf("● is a token after step %d.", d.Opening+1)
}

// tokens draws those that lie on an element at the opening.
func (d *drawing) tokens(a *system.Activity) string { return dots(d.At(a).Tokens(d.Opening + 1)) }

func dots(count int) string {
	if count > 3 {
		return fmt.Sprintf("●×%d", count)
	}
	return strings.Repeat("●", count)
}

// history says after which steps a place has how many tokens.
func (d *drawing) history(place *system.Activity) (lines []string) {
	const shown = 3
	marked := d.At(place).Marked
	for i, m := range marked {
		last := len(d.Frames)
		if i+1 < len(marked) {
			last = marked[i+1].Step - 1
		}
		switch {
		case m.Count == 0:
		case len(lines) == shown:
			return append(lines, "…")
		case m.Step > 0:
			lines = append(lines, fmt.Sprintf("%d after %s", m.Count, span("step", m.Step, last)))
		case last > 0:
			lines = append(lines, fmt.Sprintf("%d up to step %d", m.Count, last))
		default:
			lines = append(lines, fmt.Sprintf("%d at the start", m.Count))
		}
	}
	return lines
}

// waitsFor spells a wait in lines that fit a node.
func waitsFor(what string) (lines []string) {
	if what == "" {
		return nil
	}
	for word := range strings.FieldsSeq("waits for " + what) {
		if last := len(lines) - 1; last >= 0 && len(lines[last])+len(word) < labelWidth {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
