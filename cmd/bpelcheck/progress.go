package main

import (
	"fmt"
	"io"
	"path/filepath"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
)

// A progress bar appears only once a check has taken long enough to be waited for.
const (
	progressDelay    = 300 * time.Millisecond
	progressInterval = 100 * time.Millisecond
)

type progress struct {
	w    io.Writer
	next time.Time
	bar  *progressbar.ProgressBar
}

func newProgress(w io.Writer) *progress { return &progress{w: w, next: time.Now().Add(progressDelay)} }

func (p *progress) show(now session.Progress) {
	if time.Now().Before(p.next) {
		return
	}
	p.next = time.Now().Add(progressInterval)
	if p.bar == nil {
		p.bar = progressbar.NewOptions(now.Total, progressbar.OptionSetWriter(p.w), progressbar.OptionSetWidth(12),
			progressbar.OptionShowCount(), progressbar.OptionSetPredictTime(false), progressbar.OptionShowDescriptionAtLineEnd())
	}
	text := printable.Short(filepath.Base(now.File), 16)
	if now.Rule != "" {
		text = fmt.Sprintf("%s %s: %d states", text, printable.Short(now.Rule, 16), now.States)
	}
	p.bar.Describe(text)
	_ = p.bar.Set(min(now.Done, now.Total-1)) // a bar that cannot be drawn is no reason to stop
}

func (p *progress) clear() {
	if p.bar != nil {
		fmt.Fprint(p.w, "\r\x1b[2K")
	}
}
