package eventlog

import (
	"bytes"
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
)

// The usual names of columns, each as a [Key], the likeliest first. They are those
// of pm4py, Disco, ProM, bupaR and Celonis, and of the history of Camunda 7 and Flowable.
var (
	caseNames = strings.Fields(`caseconceptname caseid case casekey casenumber caseno caseidentifier traceid trace
		procinstid processinstanceid processinstancekey processinstance instanceid`)
	activityNames = strings.Fields("conceptname activity activityname activityen actname taskname task eventname event activityid actid elementid name")
	timeNames     = strings.Fields(`timetimestamp completetimestamp completetime completiontime endtimestamp endtime timestamp
		eventtimestamp eventtime datetime completedat complete enddate end time date`)
	startNames     = strings.Fields("starttimestamp starttime startedat startdate start")
	resourceNames  = strings.Fields("orgresource resource resourceid resourcename performer assignee originator user username userid employee")
	lifecycleNames = strings.Fields("lifecycletransition lifecycle lifecycleid")
)

// A header says what the columns of a CSV log are. One that it lacks is -1.
type header struct {
	names     []string
	separator rune
	// offset and lines measure what stands above it.
	offset, lines int

	id, activity, time, resource, lifecycle int
	// start has the time at which the activity began, and day the date for a time that has none.
	start, day int
	// activityID names an element that has no name, and state and kind say what an engine did with it.
	activityID, state, kind int
}

// maxTitleLines is how far down a header is looked for.
const maxTitleLines = 100

func newCSV(in io.Reader, separator rune) *csv.Reader {
	r := csv.NewReader(in)
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace, r.ReuseRecord = separator, -1, separator != '\t', true
	return r
}

// findHeader takes the first line that, with some separator, has columns for the case and the activity.
func (b *builder) findHeader(head []byte) (*header, error) {
	var widest *header
	offset, lines := 0, 0
	for line := range bytes.Lines(head) {
		for _, separator := range ",;\t|" {
			names, err := newCSV(bytes.NewReader(head[offset:]), separator).Read()
			if err != nil || len(bytes.TrimSpace(line)) == 0 {
				continue
			}
			h := &header{names: names, separator: separator, offset: offset, lines: lines}
			h.id, h.activity = h.find(b.opts.Case, caseNames), h.find(b.opts.Activity, activityNames)
			if h.id >= 0 && h.activity >= 0 {
				return h, b.completeHeader(h)
			}
			if widest == nil || len(names) > len(widest.names) {
				widest = h
			}
		}
		offset, lines = offset+len(line), lines+1
		if lines == maxTitleLines {
			break
		}
	}
	switch {
	case widest == nil:
		return nil, b.errorf(0, codeLog, "the file is empty, or is neither XES nor CSV")
	case widest.id < 0:
		return nil, b.noColumn(widest, "case", b.opts.Case)
	}
	return nil, b.noColumn(widest, "activity", b.opts.Activity)
}

func (b *builder) noColumn(h *header, flag, named string) error {
	if named != "" {
		return b.errorf(h.lines+1, codeColumn, "--%s: there is no column %q; the columns are %s", flag, named, list(h.names))
	}
	return b.errorf(h.lines+1, codeColumn, "no column is known to hold the %s; name one of %s with --%s", flag, list(h.names), flag)
}

// find returns the column that the user has named, or else the first with a usual name.
func (h *header) find(named string, usual []string) int {
	if named != "" {
		if i := slices.Index(h.names, named); i >= 0 {
			return i
		}
		usual = []string{Key(named)}
	}
	keys := make([]string, len(h.names))
	for i, name := range h.names {
		keys[i] = Key(name)
	}
	for _, key := range usual {
		if i := slices.Index(keys, key); i >= 0 && key != "" {
			return i
		}
	}
	return -1
}

func (b *builder) completeHeader(h *header) error {
	o := &b.opts
	h.time, h.start, h.day = h.find(o.Time, timeNames), h.find("", startNames), h.find("", []string{"date"})
	h.resource, h.lifecycle = h.find(o.Resource, resourceNames), h.find(o.Lifecycle, lifecycleNames)
	h.activityID, h.state, h.kind = h.find("", []string{"actid", "activityid"}), h.find("", []string{"actinststate"}), h.find("", []string{"acttype"})
	if h.time < 0 && o.Time == "" {
		h.time = h.start
	}
	if h.start == h.time || h.time < 0 || h.start >= 0 && !isInterval(Key(h.names[h.start]), Key(h.names[h.time])) {
		h.start = -1 // beside a plain timestamp, it is as likely to be the start of the case
	}
	for _, c := range []struct {
		flag, named string
		column      int
	}{{"case", o.Case, h.id}, {"activity", o.Activity, h.activity}, {"time", o.Time, h.time}, {"resource", o.Resource, h.resource}, {"lifecycle", o.Lifecycle, h.lifecycle}} {
		switch {
		case c.column < 0 && c.named != "":
			return b.noColumn(h, c.flag, c.named)
		case c.column >= 0 && slices.Contains(h.names[c.column+1:], h.names[c.column]):
			return b.errorf(h.lines+1, codeColumn, "two columns are called %q; rename the one that does not hold the %s", h.names[c.column], c.flag)
		}
	}
	return nil
}

// isInterval reports whether two columns are named as the start and the end of an activity are.
func isInterval(start, end string) bool {
	return strings.HasPrefix(end, "end") || strings.HasPrefix(end, "complet") || start == "starttimestamp" && end == "timetimestamp"
}

// list quotes the first few names.
func list(names []string) string {
	const shown, longest = 20, 40
	var quoted []string
	for _, name := range names[:min(len(names), shown)] {
		quoted = append(quoted, strconv.Quote(name[:min(len(name), longest)]))
	}
	if len(names) > shown {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, ", ")
}
