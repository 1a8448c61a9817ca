package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
)

// spoolMemory is how many bytes a Spool holds before it turns to a file.
const spoolMemory = 4 << 20

// A Spool keeps bytes that are written once and then read, in memory while they
// are few, and else in a temporary file that only the user can read.
type Spool struct {
	recent []byte
	file   *os.File
	filed  int64
}

// Len returns the number of bytes written.
func (s *Spool) Len() int64 { return s.filed + int64(len(s.recent)) }

// Append adds bytes at the end.
func (s *Spool) Append(data []byte) (err error) {
	if len(s.recent)+len(data) > cap(s.recent) {
		s.recent = slices.Grow(s.recent, len(s.recent)+len(data)) // append would copy it far more often
	}
	s.recent = append(s.recent, data...)
	if len(s.recent) < spoolMemory {
		return nil
	}
	if s.file == nil {
		s.file, err = os.CreateTemp("", "bpelcheck-")
		if err != nil {
			return fmt.Errorf("cannot create a temporary file: %w", err)
		}
		_ = os.Remove(s.file.Name()) // where an open file can be removed, not even a crash leaves it behind
	}
	if _, err := s.file.Write(s.recent); err != nil {
		return fmt.Errorf("cannot write a temporary file: %w", err)
	}
	s.filed, s.recent = s.Len(), s.recent[:0]
	return nil
}

// From returns a reader of the bytes from an offset on.
func (s *Spool) From(offset int64) io.Reader {
	if offset >= s.filed {
		return bytes.NewReader(s.recent[offset-s.filed:])
	}
	return io.MultiReader(io.NewSectionReader(s.file, offset, s.filed-offset), bytes.NewReader(s.recent))
}

// Close frees the temporary file.
func (s *Spool) Close() error {
	if s.file == nil {
		return nil
	}
	err := s.file.Close()
	if HasEntry(s.file.Name()) {
		err = errors.Join(err, os.Remove(s.file.Name()))
	}
	return err
}
