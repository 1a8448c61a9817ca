package eventlog

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/bpelcheck/bpelcheck/internal/source/printable"
)

// A csvReader holds all cases until the file ends, since their rows may be interleaved.
type csvReader struct {
	*builder
	*header
	line   int
	row    []string
	cases  []*csvCase
	byID   map[string]*csvCase
	places [][]int // for each column, the wanted attributes that it has
	// undated are the events whose day and month could be either, as far as the file has been read.
	undated []undated
	// zoned has the first line with a time that lacks a zone, and the first with one that has it.
	zoned [2]int
}

type csvCase struct {
	Case
	// firsts are all the values that its rows have for the wanted attributes.
	firsts []candidate
}

type candidate struct {
	place int
	value string
	// event indexes the events of the case as they were read.
	event int
}

type undated struct {
	in            *csvCase
	event, column int
	text          string
}

func (b *builder) readCSV(text *bufio.Reader, head []byte) error {
	var body io.Reader = text
	if !bytes.Contains(head, []byte("\n")) {
		head, body = bytes.ReplaceAll(head, []byte("\r"), []byte("\n")), returnsAsBreaks{text}
	}
	h, err := b.findHeader(head)
	if err != nil {
		return err
	}
	r := &csvReader{builder: b, header: h, byID: map[string]*csvCase{}}
	for _, name := range h.names {
		r.places = append(r.places, b.wanted(strings.TrimSpace(name)))
	}
	_, _ = text.Discard(h.offset) // it has been peeked at
	in := &limiter{in: body}
	rows := newCSV(in, h.separator)
	for {
		r.row, err = rows.Read()
		in.since = 0
		if bad, ok := errors.AsType[*csv.ParseError](err); ok {
			return b.errorf(h.lines+bad.StartLine, codeLog, `this row has a stray or unclosed quote; a field with a " in it stands in quotes, and doubles it`)
		}
		if errors.Is(err, io.EOF) {
			return r.finish()
		}
		if err != nil {
			return b.failed(r.line+1, err)
		}
		line, _ := rows.FieldPos(0)
		r.line = h.lines + line
		if err := r.readRow(); err != nil {
			return err
		}
	}
}

// returnsAsBreaks is for lines that end in a carriage return alone, as in Excel's "CSV (Macintosh)".
type returnsAsBreaks struct{ io.Reader }

func (r returnsAsBreaks) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	copy(p, bytes.ReplaceAll(p[:n], []byte("\r"), []byte("\n")))
	return n, err
}

func isFilled(field string) bool { return strings.TrimSpace(field) != "" }

func (r *csvReader) field(column int) string {
	if column < 0 {
		return ""
	}
	return strings.TrimSpace(r.row[column])
}

// optional is field, for a column in which databases and R spell out that there is no value.
func (r *csvReader) optional(column int) string {
	switch text := r.field(column); text {
	case "NULL", "null", "(null)", "[NULL]", `\N`, "NA", "N/A", "#N/A", "NaN", "nan", "NaT":
		return ""
	default:
		return text
	}
}

func (r *csvReader) readRow() error {
	switch width := len(r.names); {
	case !slices.ContainsFunc(r.row, isFilled), slices.Equal(r.row, r.names):
		return nil // an empty row, or the header, which comes again where exports were joined
	case len(r.row) < width && slices.ContainsFunc(r.names[len(r.row):], isFilled), len(r.row) > width && slices.ContainsFunc(r.row[width:], isFilled):
		return r.errorf(r.line, codeLog, "this row has %s, but the header has %d", printable.Count(len(r.row), "field"), width)
	}
	id, activity := r.field(r.id), r.field(r.activity)
	if r.optional(r.activity) == "" && r.activityID >= 0 {
		activity = r.field(r.activityID)
	}
	switch {
	case id == "":
		return r.errorf(r.line, codeLog, "this row has no case in the column %q", r.names[r.id])
	case activity == "":
		return r.errorf(r.line, codeLog, "this row has no activity in the column %q", r.names[r.activity])
	case !utf8.ValidString(id):
		return r.notText(r.line)
	}
	if err := r.checkUntimed(); err != nil {
		return err
	}
	c := r.caseOf(id)
	r.noteValues(c)
	transition := r.transition([]byte(r.optional(r.lifecycle)), r.line)
	if r.optional(r.start) != "" && transition == Complete {
		if err := r.addEvent(c, activity, Start, r.start); err != nil || r.optional(r.time) == "" {
			return err // without an end, the activity is still running
		}
	}
	if r.isCancelled() {
		transition = Other
	}
	return r.addEvent(c, activity, transition, r.time)
}

// isCancelled reports whether Camunda 7 interrupted the activity, which also gives it
// an end time. A task that acts has taken effect all the same, by starting.
func (r *csvReader) isCancelled() bool {
	return r.field(r.state) == "2" && !slices.Contains([]string{"serviceTask", "sendTask", "scriptTask", "businessRuleTask"}, r.field(r.kind))
}

// checkUntimed keeps a log whose column of times has an unusual name from being read in the order of its rows.
func (r *csvReader) checkUntimed() error {
	if r.time >= 0 || len(r.cases) > 0 {
		return nil
	}
	for i, field := range r.row[:min(len(r.row), len(r.names))] {
		_, err := (&dateReader{order: r.dates.order}).read([]byte(strings.TrimSpace(field)))
		if i != r.id && (err == nil || errors.Is(err, errAmbiguous)) {
			return r.errorf(r.line, codeColumn, "no column is known to hold the time; if %q does, name it with --time", r.names[i])
		}
	}
	r.Warnings = append(r.Warnings, "no column holds the time, so events are taken in the order of their rows")
	return nil
}

func (r *csvReader) caseOf(id string) *csvCase {
	c := r.byID[id]
	if c == nil {
		c = &csvCase{Case: Case{ID: strings.Clone(id), Line: r.line}}
		r.byID[c.ID], r.cases = c, append(r.cases, c)
	}
	return c
}

// noteValues keeps the wanted values of the row. Which is first shows when the case is sorted.
func (r *csvReader) noteValues(c *csvCase) {
	for column, places := range r.places[:min(len(r.places), len(r.row))] {
		for _, place := range places {
			if value := r.optional(column); value != "" {
				c.firsts = append(c.firsts, candidate{place, strings.Clone(value), len(c.Events)})
			}
		}
	}
}

func (r *csvReader) addEvent(c *csvCase, activity string, t Transition, column int) (err error) {
	e := Event{Line: r.line}
	e.Class, err = r.class([]byte(activity), t, r.line)
	if err != nil {
		return err
	}
	e.Resource, err = r.performer([]byte(r.optional(r.resource)), r.line)
	if err != nil {
		return err
	}
	c.Events = append(c.Events, e)
	if column < 0 {
		return nil
	}
	text := r.optional(column)
	if text == "" {
		return r.errorf(r.line, codeTime, "this row has no time in the column %q", r.names[column])
	}
	if r.day >= 0 && r.day != column && strings.IndexByte(text[:min(3, len(text))], ':') > 0 {
		text = r.field(r.day) + " " + text
	}
	u := undated{c, len(c.Events) - 1, column, text}
	err = r.date(u)
	if errors.Is(err, errAmbiguous) {
		u.text = strings.Clone(text)
		r.undated = append(r.undated, u)
		return nil
	}
	return r.dateError(u, err)
}

// date gives an event its time.
func (r *csvReader) date(u undated) (err error) {
	e := &u.in.Events[u.event]
	e.Time, err = r.dates.read([]byte(u.text))
	kind := 0
	if r.dates.hadZone {
		kind = 1
	}
	if err == nil && r.zoned[kind] == 0 {
		r.zoned[kind] = e.Line
	}
	return err
}

func (r *csvReader) dateError(u undated, err error) error {
	if err == nil {
		return nil
	}
	return r.errorf(u.in.Events[u.event].Line, codeTime, "%q in the column %q %v", u.text, r.names[u.column], err)
}

func (r *csvReader) finish() error {
	for _, u := range r.undated {
		if err := r.dateError(u, r.date(u)); err != nil {
			return err
		}
	}
	if r.zoned[0] > 0 && r.zoned[1] > 0 {
		r.Warnings = append(r.Warnings, "some times have a zone and others have none; those are taken as UTC")
	}
	for _, c := range r.cases {
		slices.SortStableFunc(c.firsts, func(a, b candidate) int { return c.Events[a.event].Time.Compare(c.Events[b.event].Time) })
		c.Values = make([]string, len(r.opts.Attributes))
		for _, first := range slices.Backward(c.firsts) {
			c.Values[first.place] = first.value
		}
		c.Events = slices.DeleteFunc(c.Events, func(e Event) bool { return r.Classes[e.Class].Transition == Other })
		slices.SortStableFunc(c.Events, func(a, b Event) int { return a.Time.Compare(b.Time) })
		if err := r.store(&c.Case); err != nil {
			return err
		}
	}
	return nil
}
