package eventlog

import (
	"bufio"
	"encoding/binary"
	"io"
	"slices"
)

// A case is spooled as its length in four bytes, and then as numbers of varying
// length. Lines and seconds are differences from the event before. The classes
// are in the table of variants.

func encode(buf []byte, c *Case, variant int) []byte {
	buf = append(buf, 0, 0, 0, 0)
	buf = binary.AppendVarint(binary.AppendVarint(buf, int64(variant)), int64(c.Line))
	buf = appendText(buf, c.ID)
	for _, value := range c.Values {
		buf = appendText(buf, value)
	}
	before := Event{Line: c.Line}
	for _, e := range c.Events {
		zone := int64(e.Time.Offset) * 2
		if e.Time.Known {
			zone++
		}
		for _, n := range [...]int64{int64(e.Resource), int64(e.Line - before.Line), e.Time.Seconds - before.Time.Seconds, int64(e.Time.Nanos), zone} {
			buf = binary.AppendVarint(buf, n)
		}
		before = e
	}
	binary.LittleEndian.PutUint32(buf, uint32(len(buf)-4))
	return buf
}

func appendText(buf []byte, text string) []byte {
	return append(binary.AppendVarint(buf, int64(len(text))), text...)
}

type decoder struct {
	log          *Log
	in           *bufio.Reader
	offset       int64
	record, rest []byte
}

func (d *decoder) fill(n int) error {
	d.record = slices.Grow(d.record[:0], n)[:n]
	d.rest, d.offset = d.record, d.offset+int64(n)
	_, err := io.ReadFull(d.in, d.record)
	return err
}

func (d *decoder) next(c *Case) error {
	c.Offset = d.offset
	if err := d.fill(4); err != nil {
		return err
	}
	if err := d.fill(int(binary.LittleEndian.Uint32(d.record))); err != nil {
		return err
	}
	c.Variant, c.Line, c.ID = int(d.number()), int(d.number()), d.text()
	c.Values, c.Events = c.Values[:0], c.Events[:0]
	for range d.log.values {
		c.Values = append(c.Values, d.text())
	}
	e := Event{Line: c.Line}
	for classes := d.log.variants.Key(int32(c.Variant)); len(classes) > 0; {
		class, width := binary.Uvarint(classes)
		classes = classes[width:]
		e.Class, e.Resource = int32(class), int32(d.number())
		e.Line += int(d.number())
		e.Time.Seconds += d.number()
		e.Time.Nanos = int32(d.number())
		zone := d.number()
		e.Time.Offset, e.Time.Known = int16(zone>>1), zone&1 == 1
		c.Events = append(c.Events, e)
	}
	return nil
}

func (d *decoder) number() int64 {
	n, width := binary.Varint(d.rest)
	d.rest = d.rest[width:]
	return n
}

func (d *decoder) text() string {
	n := d.number()
	text := string(d.rest[:n])
	d.rest = d.rest[n:]
	return text
}
