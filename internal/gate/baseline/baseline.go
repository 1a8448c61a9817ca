// Package baseline reads and writes lists of findings that are known, so that
// a gate fails only on new ones.
package baseline

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
)

// Version is that of the file format.
const Version = 2

// An Entry is one known finding.
type Entry struct {
	// File is slash-separated and relative to the folder of the baseline.
	File string `json:"file"`
	Rule string `json:"rule"`
	// RulesFile is where a user's rule is written, spelt like File.
	RulesFile string `json:"rules_file,omitempty"`
	// Part is the part of the rule that fails, or what a built-in check is about.
	Part string `json:"part,omitempty"`
	// Activity identifies the offender within the file, and is empty if there is none.
	Activity string `json:"activity,omitempty"`
	// Ways are the choices that lead to the finding. An entry without any accepts all.
	Ways []string `json:"ways,omitempty"`
	// Mild accepts the finding only while it is at most a warning.
	Mild bool `json:"mild,omitempty"`
	// Composed is set if the file was checked as part of a composition.
	Composed    bool   `json:"composed,omitempty"`
	Fingerprint string `json:"fingerprint"`
	// Format is 1 for an entry that comes from a baseline of version 1. It accepts
	// every finding that had its file, rule and activity in that version.
	Format int `json:"format,omitempty"`
}

type document struct {
	Version  int     `json:"version"`
	Findings []Entry `json:"findings"`
}

// Fingerprint identifies a finding by its file, rule, offending activity and part.
// Without a part, it is that of version 1.
func Fingerprint(file, rule, activity, part string) string {
	text := file + "\x00" + rule + "\x00" + activity
	if part != "" {
		text += "\x00" + part
	}
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:16])
}

// Encode returns the text of a baseline. It is sorted, so that a change of the
// findings is a small change of the file.
func Encode(entries []Entry) ([]byte, error) {
	sorted := append([]Entry{}, entries...)
	for i := range sorted {
		sorted[i].Ways = slices.Compact(slices.Sorted(slices.Values(sorted[i].Ways)))
	}
	slices.SortStableFunc(sorted, func(a, b Entry) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Activity, b.Activity),
			cmp.Compare(a.Part, b.Part), slices.Compare(a.Ways, b.Ways))
	})
	sorted = slices.CompactFunc(sorted, func(a, b Entry) bool { return reflect.DeepEqual(a, b) })
	var text bytes.Buffer
	enc := json.NewEncoder(&text)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	err := enc.Encode(document{Version, sorted})
	return text.Bytes(), err
}

// An Error says why a text is no baseline.
type Error struct {
	Line    int // 0 if the mistake is at no single place
	Message string
}

func (e *Error) Error() string { return e.Message }

// Decode reads the text of a baseline of any version. Its error is an [*Error].
func Decode(text []byte) ([]Entry, error) {
	var doc document
	err := json.Unmarshal(text, &doc)
	var syntax *json.SyntaxError
	switch {
	case errors.As(err, &syntax):
		line := 1 + bytes.Count(text[:syntax.Offset], []byte("\n"))
		return nil, &Error{line, "the baseline is not valid JSON: " + syntax.Error()}
	case doc.Version > Version:
		return nil, &Error{0, fmt.Sprintf("the baseline has version %d, and this release reads up to version %d", doc.Version, Version)}
	case err != nil || doc.Version < 1 || doc.Findings == nil:
		return nil, &Error{0, "this is not a baseline; make one with --write-baseline"}
	}
	for i, e := range doc.Findings {
		if e.File == "" || e.Rule == "" {
			return nil, &Error{0, fmt.Sprintf("finding %d of the baseline needs a file and a rule", i+1)}
		}
		if doc.Version == 1 {
			doc.Findings[i].Format = 1
		}
	}
	return doc.Findings, nil
}
