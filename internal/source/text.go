// Package source turns files into text and XML trees that know their
// positions, and says what is wrong with them in one form, the [Diagnostic].
package source

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the size in bytes of the largest model that is read. Generated
// models reach 10 MB; those that people draw stay below 2 MB.
const MaxSize = 64 << 20

// ReadFile returns the bytes of a file that holds at most limit of them. Its
// error is a *[Diagnostic] that wraps the cause, such as [fs.ErrNotExist].
func ReadFile(path string, limit int64) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, unreadable(path, err)
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return nil, unreadable(path, err)
	}
	if info.Size() > limit {
		return nil, tooLarge(path, limit)
	}
	// A pipe has no size, so the limit also applies to what is read.
	buf := bytes.NewBuffer(make([]byte, 0, info.Size()+bytes.MinRead))
	if _, err := buf.ReadFrom(io.LimitReader(f, limit+1)); err != nil {
		return nil, unreadable(path, err)
	}
	if int64(buf.Len()) > limit {
		return nil, tooLarge(path, limit)
	}
	return buf.Bytes(), nil
}

func unreadable(path string, err error) *Diagnostic {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &Diagnostic{File: path, Code: CodeUnreadable, Message: "cannot read the file: " + err.Error(), cause: err}
}

func tooLarge(path string, limit int64) *Diagnostic {
	size, unit := limit, "bytes"
	if limit%(1<<20) == 0 {
		size, unit = limit>>20, "MB"
	} else if limit%(1<<10) == 0 {
		size, unit = limit>>10, "KB"
	}
	return Errorf(path, 0, CodeLimit, "the file is larger than the limit of %d %s", size, unit)
}

// A File is decoded text: UTF-8 without a byte order mark, in which every line
// ends in "\n" alone.
type File struct {
	Path string
	Text string
}

// Decode returns the text of data, which is UTF-8 or has a byte order mark.
// Its error is a *[Diagnostic].
func Decode(path string, data []byte) (*File, error) {
	data, _, err := dropMark(path, data)
	if err != nil {
		return nil, err
	}
	f := newFile(path, data)
	if at := firstInvalid(f.Text); at >= 0 {
		return nil, f.errorAtOffset(at, CodeEncoding, "the text is not UTF-8; save the file as UTF-8, or as UTF-16 with a byte order mark")
	}
	return f, nil
}

// dropMark decodes data as its byte order mark says, if it has one.
func dropMark(path string, data []byte) (text []byte, marked bool, err error) {
	if len(data) == 0 || data[0] < utf8.RuneSelf {
		return data, false, nil // spares a copy
	}
	text, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return nil, false, Errorf(path, 0, CodeEncoding, "cannot decode the file: %v", err)
	}
	return text, !bytes.Equal(text, data), nil
}

func newFile(path string, data []byte) *File {
	text := strings.ReplaceAll(string(data), "\r\n", "\n")
	return &File{Path: path, Text: strings.ReplaceAll(text, "\r", "\n")}
}

// firstInvalid returns the offset of the first byte that is not UTF-8 text, or -1.
func firstInvalid(s string) int {
	if utf8.ValidString(s) {
		return strings.IndexByte(s, 0)
	}
	for i, r := range s {
		if r == utf8.RuneError && !strings.HasPrefix(s[i:], string(utf8.RuneError)) {
			return i
		}
	}
	return -1
}

// Line returns line n, counted from 1, or "" if there is none. It takes time
// in proportion to the text before that line.
func (f *File) Line(n int) string {
	for line := range strings.SplitSeq(f.Text, "\n") {
		n--
		if n == 0 {
			return line
		}
	}
	return ""
}

// Errorf returns a diagnostic that underlines length characters of the file.
// Lines and columns count from 1, and a column of 0 means the whole line.
func (f *File) Errorf(line, column, length int, code, format string, args ...any) *Diagnostic {
	d := Errorf(f.Path, line, code, format, args...)
	d.Column, d.Length, d.Source = column, length, f.Line(line)
	return d
}

func (f *File) errorAtOffset(offset int, code, format string, args ...any) *Diagnostic {
	c := cursor{text: f.Text}
	line, column := c.advance(offset)
	return f.Errorf(line, column, 1, code, format, args...)
}

// A cursor turns rising offsets into positions, in linear time overall.
type cursor struct {
	text                   string
	offset, lines, columns int
}

func (c *cursor) advance(offset int) (line, column int) {
	passed := c.text[c.offset:offset]
	if last := strings.LastIndexByte(passed, '\n'); last >= 0 {
		c.lines += strings.Count(passed, "\n")
		c.columns, passed = 0, passed[last+1:]
	}
	c.columns += utf8.RuneCountInString(passed)
	c.offset = offset
	return c.lines + 1, c.columns + 1
}
