package eventlog

import (
	"cmp"
	"time"
)

// A Time is a moment as a log gives it. One without a zone is taken as UTC.
// Unlike a [time.Time] it holds no pointer, so millions cost the collector nothing.
type Time struct {
	// Seconds count from 1970 in UTC.
	Seconds int64
	Nanos   int32
	// Offset is that of its zone, in minutes.
	Offset int16
	// Known is false for an event without a time.
	Known bool
}

// Compare orders two moments.
func (t Time) Compare(u Time) int {
	return cmp.Or(cmp.Compare(t.Seconds, u.Seconds), cmp.Compare(t.Nanos, u.Nanos))
}

// UTC returns the moment, or the zero time if it is not known.
func (t Time) UTC() time.Time {
	if !t.Known {
		return time.Time{}
	}
	return time.Unix(t.Seconds, int64(t.Nanos)).UTC()
}

// Local is UTC in the zone that the log gives.
func (t Time) Local() time.Time { return t.UTC().In(time.FixedZone("", int(t.Offset)*60)) }

// ParseTime reads a time whose year comes first, or whose month is a word.
func ParseTime(text string) (Time, bool) {
	t, err := new(dateReader).read([]byte(text))
	return t, err == nil
}
