package eventlog

import (
	"bytes"
	"cmp"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/orisano/gosax"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// A role is what an attribute or a column says.
type role uint8

const (
	isCase role = 1 << iota
	isActivity
	isTime
	isResource
	isLifecycle
)

type xesKey struct {
	roles  role
	wanted []int
}

// An xesReader reads the attributes that stand directly in a trace or an event.
// Those nested in others describe their parent. Global attributes are ignored,
// since tools fill them with placeholders such as UNKNOWN.
type xesReader struct {
	*builder
	line int
	// open holds the names of the open elements end to end, and starts where each begins.
	open   []byte
	starts []int
	rooted bool
	keys   map[string]*xesKey
	// seen has the roles that some attribute has had.
	seen role

	inTrace, inEvent bool
	trace            Case
	event            Event
	activity         []byte
	lifecycle        Transition
}

func (b *builder) readXES(text io.Reader) error {
	x := &xesReader{builder: b, line: 1, keys: map[string]*xesKey{}}
	x.trace.Values = make([]string, len(b.opts.Attributes))
	in := &limiter{in: text}
	tokens := gosax.NewReaderSize(in, source.StreamHead)
	for {
		token, err := tokens.Event()
		if err != nil {
			return x.failed(x.line, err)
		}
		in.since = 0
		lines := bytes.Count(token.Bytes, []byte{'\n'}) // before unescaping changes the bytes
		switch token.Type() {
		case gosax.EventStart:
			err = x.start(token.Bytes)
		case gosax.EventEnd:
			name, _ := gosax.Name(token.Bytes)
			err = x.end(name)
		case gosax.EventEOF:
			return x.finish()
		case gosax.EventText:
			if len(x.starts) <= 2 && len(bytes.TrimSpace(token.Bytes)) > 0 {
				err = x.malformed("text stands where XES has only elements")
			}
		case 0:
			err = x.failed(x.line, io.ErrUnexpectedEOF)
		}
		if err != nil {
			return err
		}
		x.line += lines
	}
}

func (x *xesReader) malformed(problem string) error {
	return x.errorf(x.line, source.CodeMalformed, "not well-formed XES: %s", problem)
}

func (x *xesReader) finish() error {
	if len(x.starts) > 0 || !x.rooted {
		return x.failed(x.line, io.ErrUnexpectedEOF)
	}
	for _, named := range []struct {
		role      role
		flag, key string
	}{{isCase, "case", x.opts.Case}, {isTime, "time", x.opts.Time}, {isResource, "resource", x.opts.Resource}, {isLifecycle, "lifecycle", x.opts.Lifecycle}} {
		if named.key != "" && x.seen&named.role == 0 {
			return x.errorf(0, codeColumn, "--%s: the log has no such attribute as %q; it has %s", named.flag, named.key, list(x.Attributes))
		}
	}
	return nil
}

func local(name []byte) []byte { return name[bytes.LastIndexByte(name, ':')+1:] }

func (x *xesReader) start(tag []byte) error {
	depth := len(x.starts)
	describes := depth == 2 && x.inTrace || depth == 3 && x.inEvent
	if key, value, ok := usualAttribute(tag); ok && describes {
		return x.attribute(key, value)
	}
	name, attributes := gosax.Name(tag)
	var err error
	switch element := local(name); {
	case depth == 0 && x.rooted:
		return x.malformed("a second element follows the log")
	case depth == 0 && string(element) != "log":
		return x.errorf(x.line, codeLog, "this XML is no XES log: it starts with <%s>, not with <log>", name)
	case depth == 0:
		x.rooted = true
	case depth >= source.MaxDepth:
		return x.errorf(x.line, source.CodeLimit, "elements are nested deeper than the limit of %d", source.MaxDepth)
	case string(element) == "trace" && depth == 1:
		x.inTrace, x.trace.ID, x.trace.Line, x.trace.Events = true, "", x.line, x.trace.Events[:0]
		clear(x.trace.Values)
	case string(element) == "event" && depth == 2 && x.inTrace:
		x.inEvent, x.event, x.activity, x.lifecycle = true, Event{Line: x.line}, x.activity[:0], Complete
	case string(element) == "trace", string(element) == "event":
		return x.errorf(x.line, codeLog, "this <%s> is out of place: a log holds traces, and a trace holds events", name)
	case describes:
		err = x.anyAttribute(attributes)
	}
	x.starts, x.open = append(x.starts, len(x.open)), append(x.open, name...)
	if err == nil && tag[len(tag)-2] == '/' {
		return x.end(name)
	}
	return err
}

func (x *xesReader) end(name []byte) error {
	depth := len(x.starts) - 1
	if depth < 0 || !bytes.Equal(x.open[x.starts[depth]:], name) {
		return x.malformed("</" + string(name) + "> closes an element that is not open here")
	}
	x.starts, x.open = x.starts[:depth], x.open[:x.starts[depth]]
	switch {
	case depth == 2 && x.inEvent:
		x.inEvent = false
		return x.endEvent()
	case depth == 1 && x.inTrace:
		x.inTrace = false
		if x.trace.ID == "" {
			x.trace.ID = "#" + strconv.Itoa(x.Cases+1)
		}
		return x.store(&x.trace)
	}
	return nil
}

func (x *xesReader) endEvent() (err error) {
	if len(x.activity) == 0 {
		return x.errorf(x.event.Line, codeLog, "this event has no %s; --activity names another attribute", cmp.Or(x.opts.Activity, "concept:name"))
	}
	x.event.Class, err = x.class(x.activity, x.lifecycle, x.event.Line)
	if x.lifecycle != Other {
		x.trace.Events = append(x.trace.Events, x.event)
	}
	return err
}

// usualAttribute takes apart a tag that is spelt exactly as <string key="K" value="V"/>
// is. Nearly all of a log is, and so is spared the general way.
func usualAttribute(tag []byte) (key, value []byte, ok bool) {
	const before, between, after = ` key="`, `" value="`, `"/>`
	space := bytes.IndexByte(tag, ' ')
	if space < 0 || !bytes.HasPrefix(tag[space:], []byte(before)) || string(tag[1:space]) == "event" {
		return nil, nil, false
	}
	rest := tag[space+len(before):]
	end := bytes.IndexByte(rest, '"')
	if end < 0 || !bytes.HasPrefix(rest[end:], []byte(between)) {
		return nil, nil, false
	}
	key, rest = rest[:end], rest[end+len(between):]
	end = bytes.IndexByte(rest, '"')
	if end < 0 || string(rest[end:]) != after {
		return nil, nil, false
	}
	return key, rest[:end], true
}

// anyAttribute reads the key and the value among the XML attributes of a tag.
func (x *xesReader) anyAttribute(rest []byte) (err error) {
	var key, value []byte
	for len(rest) > 0 {
		var a gosax.Attribute
		a, rest, err = gosax.NextAttribute(rest)
		switch {
		case err != nil, a.Key != nil && len(a.Value) < 2:
			return x.malformed("an attribute has no value in quotes")
		case bytes.IndexByte(a.Value, '<') >= 0:
			return x.malformed("a value holds a <; is a quote not closed?")
		case string(a.Key) == "key":
			key = a.Value[1 : len(a.Value)-1]
		case string(a.Key) == "value":
			value = a.Value[1 : len(a.Value)-1]
		}
	}
	return x.attribute(key, value)
}

// attribute takes a key and a value that are still escaped.
func (x *xesReader) attribute(key, value []byte) (err error) {
	k := x.keys[string(key)]
	if k == nil {
		k = x.newKey(string(key))
	}
	if k.roles == 0 && k.wanted == nil {
		return nil
	}
	if bytes.IndexByte(value, '&') >= 0 {
		value, err = gosax.Unescape(value)
	}
	if err != nil {
		return x.malformed("an & starts no known entity; write it as &amp;")
	}
	value = bytes.TrimSpace(value)
	for _, i := range k.wanted {
		if x.trace.Values[i] == "" {
			x.trace.Values[i] = string(value)
		}
	}
	if x.inEvent {
		return x.describeEvent(k.roles, value)
	}
	if k.roles&isCase != 0 {
		if !utf8.Valid(value) {
			return x.notText(x.line)
		}
		x.trace.ID, x.seen = string(value), x.seen|isCase
	}
	return nil
}

func (x *xesReader) describeEvent(roles role, value []byte) (err error) {
	x.seen |= roles &^ isCase
	if roles&isActivity != 0 {
		x.activity = append(x.activity[:0], value...)
	}
	if roles&isLifecycle != 0 {
		x.lifecycle = x.transition(value, x.line)
	}
	if roles&isTime != 0 && len(value) > 0 {
		x.event.Time, err = x.dates.read(value)
		if err != nil {
			return x.errorf(x.line, codeTime, "%q %v", value, err)
		}
	}
	if roles&isResource != 0 {
		x.event.Resource, err = x.performer(value, x.line)
	}
	return err
}

func (x *xesReader) newKey(written string) *xesKey {
	name := written
	if plain, err := gosax.Unescape([]byte(written)); err == nil {
		name = string(plain)
	}
	k := &xesKey{wanted: x.wanted(name)}
	for r, key := range map[role]string{
		isCase: cmp.Or(x.opts.Case, "concept:name"), isActivity: cmp.Or(x.opts.Activity, "concept:name"), isTime: cmp.Or(x.opts.Time, "time:timestamp"),
		isResource: cmp.Or(x.opts.Resource, "org:resource"), isLifecycle: cmp.Or(x.opts.Lifecycle, "lifecycle:transition"),
	} {
		if strings.EqualFold(name, key) {
			k.roles |= r
		}
	}
	x.keys[written] = k
	return k
}
