// Package eventlog reads event logs in XES and CSV.
//
// What a name in a rule matches is known only once all the names of a log are,
// and a log may come from a pipe. So a log is parsed once, into tables of its
// names and variants, and into a few bytes for each event that go to a
// [source.Spool]. Its cases are then read from there, one at a time.
package eventlog

import (
	"bufio"
	"encoding/binary"
	"iter"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// A Log is an event log that has been read. It has to be closed.
type Log struct {
	Path string
	// Name is the log's own, or else that of its file.
	Name   string
	SHA256 string
	// Classes are the distinct pairs of activity and transition, in the order in which they first occur.
	Classes []Class
	// Resources are the distinct performers. The first is empty, and stands for one that is not recorded.
	Resources []string
	// Attributes names the attributes of its cases and events.
	Attributes []string
	// Cases and Events are counts. Events counts completions and starts.
	Cases, Events int
	// First and Last are the earliest and the latest time.
	First, Last Time
	Warnings    []string

	variants graph.Table
	spool    source.Spool
	values   int
}

// A Transition is the point in an activity's lifecycle that an event records.
type Transition uint8

// The transitions. Events with Other make their activity known, and are in no case.
const (
	Complete Transition = iota
	Start
	Other
)

// A Class is what the events have in common that rules cannot tell apart by name.
type Class struct {
	Activity   string
	Transition Transition
	// Line is where it first occurs.
	Line int
}

// An Event is one entry of a case.
type Event struct {
	// Class and Resource index the tables of the log.
	Class, Resource int32
	Line            int
	Time            Time
}

// A Case is one run of the process.
type Case struct {
	ID     string
	Line   int
	Events []Event
	// Variant is the same for cases with the same classes in the same order, and counts from 0.
	Variant int
	// Values has the first value of each of [Options.Attributes], or "" if the case has none.
	Values []string
	// Offset finds the case again, with [Log.At].
	Offset int64
}

// Variants returns how many there are.
func (l *Log) Variants() int { return l.variants.Len() }

// Close frees what the log holds outside memory.
func (l *Log) Close() error { return l.spool.Close() }

// All yields the cases in the order of the log. Each is valid until the next.
func (l *Log) All() iter.Seq2[*Case, error] {
	return func(yield func(*Case, error) bool) {
		in := &decoder{log: l, in: bufio.NewReaderSize(l.spool.From(0), 64<<10)}
		var c Case
		for range l.Cases {
			if err := in.next(&c); !yield(&c, err) || err != nil {
				return
			}
		}
	}
}

// At returns the case with an offset.
func (l *Log) At(offset int64) (*Case, error) {
	c := &Case{}
	return c, (&decoder{log: l, in: bufio.NewReader(l.spool.From(offset)), offset: offset}).next(c)
}

// add stores a case. buf is scratch space, and is returned for the next call.
func (l *Log) add(c *Case, buf []byte) ([]byte, error) {
	buf = buf[:0]
	for _, e := range c.Events {
		buf = binary.AppendUvarint(buf, uint64(e.Class))
		if e.Time.Known && (!l.First.Known || e.Time.Compare(l.First) < 0) {
			l.First = e.Time
		}
		if e.Time.Known && (!l.Last.Known || e.Time.Compare(l.Last) > 0) {
			l.Last = e.Time
		}
	}
	variant, _ := l.variants.Intern(buf)
	l.Cases, l.Events = l.Cases+1, l.Events+len(c.Events)
	buf = encode(buf[:0], c, int(variant))
	return buf, l.spool.Append(buf)
}
