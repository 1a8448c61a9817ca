package source

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// StreamHead is how many bytes the text of a stream lets one peek at.
const StreamHead = 256 << 10

// Open opens a file that is too large to be held, and returns its size, which is 0 for a pipe.
func Open(path string) (io.ReadCloser, int64, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, 0, unreadable(path, err)
	}
	info, err := f.Stat()
	if err != nil {
		_ = f.Close() // nothing was written
		return nil, 0, unreadable(path, err)
	}
	return f, info.Size(), nil
}

// Stream unpacks r if it is gzipped, and decodes it as its byte order mark or
// its XML declaration says. The caller has to check that what it keeps is UTF-8.
func Stream(path string, r io.Reader) (*bufio.Reader, error) {
	packed := bufio.NewReaderSize(r, 64<<10)
	r = packed
	if magic, _ := packed.Peek(2); bytes.Equal(magic, []byte{0x1f, 0x8b}) {
		unpacked, err := gzip.NewReader(packed)
		if err != nil {
			return nil, unreadable(path, err)
		}
		r = unpacked
	}
	raw := bufio.NewReader(r)
	head, _ := raw.Peek(256) // a later read meets the error again
	var declared transform.Transformer = transform.Nop
	if m := declaredEncoding.FindStringSubmatch(declaration(string(head))); m != nil {
		enc, name := charset.Lookup(m[1])
		if enc == nil {
			return nil, Errorf(path, 1, CodeEncoding, "the encoding %q is not supported; save the file as UTF-8", m[1])
		}
		if !strings.HasPrefix(name, "utf-") {
			declared = enc.NewDecoder()
		}
	}
	return bufio.NewReaderSize(transform.NewReader(raw, unicode.BOMOverride(declared)), StreamHead), nil
}

// Unreadable words an error that reading a stream has met.
func Unreadable(path string, err error) *Diagnostic { return unreadable(path, err) }
