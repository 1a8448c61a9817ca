package eventlog

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// The codes of this package's diagnostics.
const (
	codeLog    = "log"
	codeColumn = "log-column"
	codeTime   = "log-time"
)

// maxToken is the size in bytes of the largest XML tag or CSV row. It keeps a
// quote that is never closed from drawing a whole log into memory.
const maxToken = 16 << 20

// Options say where a log keeps what.
type Options struct {
	// Case, Activity, Time, Resource and Lifecycle name columns, or the keys of
	// XES attributes. Those that are empty are found by their usual names.
	Case, Activity, Time, Resource, Lifecycle string
	// TimeFormat shows in which order day, month and year come, as dd/MM/yyyy does.
	TimeFormat string
	// Attributes are those whose values are wanted, each as a [Key].
	Attributes []string
	// Progress, unless nil, is told now and then how many bytes of the file
	// have been read, and how many it has. That is 0 for a pipe.
	Progress func(done, total int64)
}

// Key returns what the spellings of a column or attribute have in common: its
// letters and digits, in lower case.
func Key(name string) string {
	return strings.Map(func(c rune) rune {
		if unicode.IsLetter(c) || unicode.IsDigit(c) {
			return unicode.ToLower(c)
		}
		return -1
	}, name)
}

// Keys lists the keys under which an attribute is found. An export to CSV puts
// "case:" or "(case)" in front of those of a case, which need not be repeated.
func Keys(name string) []string {
	for _, prefix := range []string{"case:", "(case)"} {
		if rest, ok := strings.CutPrefix(name, prefix); ok {
			return []string{Key(name), Key(rest)}
		}
	}
	return []string{Key(name), "case" + Key(name)}
}

// Read reads a file. It is XES if it starts with "<", and otherwise CSV.
func Read(ctx context.Context, path string, opts Options) (*Log, error) {
	file, size, err := source.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	sum := sha256.New()
	log, err := Parse(path, &meter{ctx: ctx, in: io.TeeReader(file, sum), size: size, tell: opts.Progress}, opts)
	if err != nil {
		return nil, err
	}
	log.SHA256 = hex.EncodeToString(sum.Sum(nil))
	return log, nil
}

// Parse is [Read] for bytes that path names in messages.
func Parse(path string, in io.Reader, opts Options) (*Log, error) {
	b := newBuilder(path, opts)
	if err := b.parse(in); err != nil {
		return nil, errors.Join(err, b.Close())
	}
	return b.Log, nil
}

// IsLog reports whether a file starts as a log does, whether or not the rest can be read.
func IsLog(path string, opts Options) bool {
	file, _, err := source.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	text, err := source.Stream(path, file)
	if err != nil {
		return false
	}
	head, _ := text.Peek(source.StreamHead)
	if isXML(head) {
		return bytes.Contains(head, []byte("<log"))
	}
	h, _ := newBuilder(path, opts).findHeader(head)
	return h != nil
}

func isXML(head []byte) bool { return bytes.HasPrefix(bytes.TrimSpace(head), []byte("<")) }

// A meter tells of progress, and ends the reading with its context.
type meter struct {
	ctx        context.Context
	in         io.Reader
	done, size int64
	tell       func(done, total int64)
}

func (m *meter) Read(p []byte) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.in.Read(p)
	m.done += int64(n)
	if m.tell != nil {
		m.tell(m.done, m.size)
	}
	return n, err
}

var errTooLong = fmt.Errorf("a tag or row is longer than the limit of %d MB; is a quote not closed?", maxToken>>20)

// A limiter fills every buffer that it can, and fails if more than maxToken bytes are read between two resets.
type limiter struct {
	in    io.Reader
	since int
}

func (l *limiter) Read(p []byte) (n int, err error) {
	if l.since > maxToken {
		return 0, errTooLong
	}
	for n < len(p) && err == nil {
		var more int
		more, err = l.in.Read(p[n:])
		n += more
	}
	l.since += n
	return n, err
}

// A builder is what the readers of both formats fill.
type builder struct {
	*Log
	opts        Options
	dates       dateReader
	classes     [Other + 1]map[string]int32
	resources   map[string]int32
	transitions map[string]Transition
	buf         []byte
}

func newBuilder(path string, opts Options) *builder {
	name, _, _ := strings.Cut(filepath.Base(path), ".")
	return &builder{
		Log:  &Log{Path: path, Name: cmp.Or(name, filepath.Base(path)), Resources: []string{""}, values: len(opts.Attributes)},
		opts: opts, classes: [...]map[string]int32{{}, {}, {}}, resources: map[string]int32{"": 0}, transitions: map[string]Transition{},
	}
}

func (b *builder) parse(in io.Reader) (err error) {
	defer source.Guard(b.Path, &err)
	b.dates.order, err = orderOf(b.opts.TimeFormat)
	if err != nil {
		return source.Errorf("", 0, "usage", "%v", err)
	}
	text, err := source.Stream(b.Path, in)
	if err != nil {
		return err
	}
	head, err := text.Peek(source.StreamHead)
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return b.failed(0, err)
	case bytes.HasPrefix(head, []byte("PK\x03\x04")):
		return b.errorf(0, codeLog, "this is a ZIP archive or an Excel workbook; unpack it, or save it as CSV")
	case bytes.IndexByte(head, 0) >= 0:
		return b.notText(1)
	case isXML(head):
		err = b.readXES(text)
	default:
		err = b.readCSV(text, head)
	}
	if err == nil && !slices.ContainsFunc(b.Classes, func(c Class) bool { return c.Transition == Complete }) {
		return b.errorf(0, codeLog, "the log has no event that completes an activity")
	}
	return err
}

func (b *builder) errorf(line int, code, format string, args ...any) error {
	return source.Errorf(b.Path, line, code, format, args...)
}

func (b *builder) notText(line int) error {
	return b.errorf(line, source.CodeEncoding, "the text is not UTF-8; save the file as UTF-8, or as UTF-16 with a byte order mark")
}

// failed words an error of the stream.
func (b *builder) failed(line int, err error) error {
	switch {
	case errors.Is(err, errTooLong):
		return b.errorf(line, source.CodeLimit, "%v", err)
	case errors.Is(err, io.ErrUnexpectedEOF), errors.Is(err, io.EOF):
		return b.errorf(line, codeLog, "the file is cut short")
	}
	return source.Unreadable(b.Path, err)
}

func (b *builder) store(c *Case) (err error) {
	b.buf, err = b.add(c, b.buf)
	return err
}

func (b *builder) class(activity []byte, t Transition, line int) (int32, error) {
	id, ok := b.classes[t][string(activity)]
	if !ok {
		if !utf8.Valid(activity) {
			return 0, b.notText(line)
		}
		name := string(activity)
		id = int32(len(b.Classes))
		b.classes[t][name], b.Classes = id, append(b.Classes, Class{name, t, line})
	}
	return id, nil
}

func (b *builder) performer(name []byte, line int) (int32, error) {
	id, ok := b.resources[string(name)]
	if !ok {
		if !utf8.Valid(name) {
			return 0, b.notText(line)
		}
		id = int32(len(b.Resources))
		b.Resources = append(b.Resources, string(name))
		b.resources[b.Resources[id]] = id
	}
	return id, nil
}

// otherTransitions are the rest of the standard lifecycle of XES (IEEE 1849).
var otherTransitions = strings.Fields("schedule assign withdraw reassign suspend resume piabort ateabort autoskip manualskip")

const maxWarnings = 10

func (b *builder) transition(word []byte, line int) Transition {
	t, ok := b.transitions[string(word)]
	if ok {
		return t
	}
	switch key := Key(string(word)); key {
	case "", "complete", "completed":
		t = Complete
	case "start", "started":
		t = Start
	default:
		t = Other
		if !slices.Contains(otherTransitions, key) && len(b.Warnings) < maxWarnings {
			b.Warnings = append(b.Warnings, fmt.Sprintf("events with the lifecycle transition %q, as on line %d, are neither starts nor completions, so no rule sees them", word, line))
		}
	}
	b.transitions[string(word)] = t
	return t
}

// wanted notes an attribute, and lists the places in [Options.Attributes] that ask for it.
func (b *builder) wanted(name string) (places []int) {
	b.Attributes = append(b.Attributes, name)
	keys := Keys(name)
	for i, key := range b.opts.Attributes {
		if slices.Contains(keys, key) {
			places = append(places, i)
		}
	}
	return places
}
