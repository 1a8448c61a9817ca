package document

import (
	"path/filepath"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/result"
)

func newLog(l *result.Log) *Log {
	if l == nil {
		return nil
	}
	return &Log{filepath.ToSlash(l.Model), l.Cases, l.Open, l.Events, l.Variants, timeText(l.First), timeText(l.Last)}
}

func newCaseCounts(c *result.Cases) *CaseCounts {
	if c == nil {
		return nil
	}
	counts := &CaseCounts{c.Total, c.Judged, len(c.Violating), c.Pending, c.Violating, nil}
	if c.Violating == nil {
		counts.ViolatingCaseIDs = []string{}
	}
	if d := c.Delay; d != nil {
		counts.Delay = &Delay{d.Cases, d.Least.Seconds(), d.Median.Seconds(), d.Most.Seconds()}
	}
	return counts
}

func timeText(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.RFC3339Nano)
}
