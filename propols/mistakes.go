package propols

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// The codes of this package's diagnostics, besides those of package source.
const (
	codeSyntax     = "rule-syntax"
	codeUnknownKey = "unknown-key"
	codeMissingKey = "missing-key"
	codeValue      = "bad-value"
	codeDuplicate  = "duplicate"
	codeCycle      = "cycle"
	codeNoRules    = "no-rules"
)

// The limits on rules. A count is limited by [patterns.MaxCount].
const (
	// MaxSize is the size in bytes of the largest rules file in YAML.
	MaxSize = 8 << 20
	// MaxDepth is how deeply operators may nest.
	MaxDepth = 1_000
	// MaxPatterns is the number of patterns in one file.
	MaxPatterns = 200_000
	// MaxJoin is the number of events that "(A And B) LeadsTo C" can wait for.
	// It needs a pattern for each of their orders.
	MaxJoin = 4

	maxMistakes = 200
)

// A reader collects the mistakes of one input.
type reader struct {
	file     *source.File
	mistakes source.List
	reported map[string]bool // a YAML alias repeats the mistakes of its anchor
	patterns int
	checks   []string // the names of the built-in checks, or nil if any name will do
	isPack   bool
	// aliasNames are the keys under "events".
	aliasNames map[string]bool
}

func newReader(file *source.File) *reader {
	return &reader{file: file, reported: map[string]bool{}}
}

func (r *reader) fail(pos Pos, code, format string, args ...any) {
	if r.full() {
		return
	}
	message := fmt.Sprintf(format, args...)
	if key := fmt.Sprint(pos, message); !r.reported[key] {
		r.reported[key] = true
		r.mistakes = append(r.mistakes, r.file.Errorf(pos.Line, pos.Column, pos.Length, code, "%s", message))
	}
}

func (r *reader) full() bool { return len(r.mistakes) >= maxMistakes }

// err returns the mistakes as a [source.List], or nil.
func (r *reader) err() error {
	if r.full() {
		_ = r.mistakes.Err() // sorts them
		last := r.mistakes[len(r.mistakes)-1]
		return append(r.mistakes, source.Errorf(r.file.Path, last.Line, source.CodeLimit, "only the first %d mistakes are listed", maxMistakes))
	}
	return r.mistakes.Err()
}

// cite quotes a user's text for a message, and shortens a long one.
func cite(text string) string {
	if short := fmt.Sprintf("%.60s", text); short != text {
		text = short + "…"
	}
	return fmt.Sprintf("%q", text)
}

// advise says what would have been right in place of word: the closest of the
// choices, or else all of them.
func advise(word string, choices []string) string {
	if near := closest(word, choices); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "expected " + enumerate(choices, "or")
}

// closest returns the choice of which word may be a misspelling, or "".
func closest(word string, choices []string) string {
	const longest = 200
	word = strings.ToLower(word[:min(len(word), longest)])
	best, least := "", max(2, len(word)/3+1)+1
	for _, choice := range choices {
		if d := levenshtein.ComputeDistance(word, strings.ToLower(choice)); d < least && d < len(choice) && d < len(word) {
			best, least = choice, d
		}
	}
	return best
}

// enumerate returns "a, b or c".
func enumerate(words []string, conjunction string) string {
	last := len(words) - 1
	if last <= 0 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:last], ", ") + " " + conjunction + " " + words[last]
}
