package workbench

import (
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/system"
	"github.com/bpelcheck/bpelcheck/internal/view/scene"
)

// The types of this file are what the page is given of an event log.

type eventLog struct {
	Model    string   `json:"model,omitempty"`
	Cases    int      `json:"cases"`
	Open     int      `json:"open"`
	Events   int      `json:"events"`
	Variants int      `json:"variants"`
	First    string   `json:"first,omitempty"`
	Last     string   `json:"last,omitempty"`
	Periods  []period `json:"periods"`
}

type period struct {
	Name  string `json:"name"`
	Cases int    `json:"cases"`
}

type caseCounts struct {
	Violating int       `json:"violating"`
	Names     []string  `json:"names"`
	ByPeriod  []int     `json:"byPeriod"`
	Variants  []variant `json:"variants"`
}

type variant struct {
	Cases     int          `json:"cases"`
	Violating int          `json:"violating"`
	Example   string       `json:"example"`
	Scene     *scene.Scene `json:"scene"`
}

// maxNames violating cases are named. The JSON report has all.
const maxNames = 2000

func newEventLog(l *result.Log) *eventLog {
	if l == nil {
		return nil
	}
	view := &eventLog{l.Model, l.Cases, l.Open, l.Events, l.Variants, result.Moment(l.First), result.Moment(l.Last), []period{}}
	for _, p := range l.Periods {
		view.Periods = append(view.Periods, period(p))
	}
	return view
}

func newCaseCounts(info *system.Info, c *result.Cases) *caseCounts {
	if c == nil {
		return nil
	}
	n := len(c.Violating)
	view := &caseCounts{n, append([]string{}, c.Violating[:min(n, maxNames)]...), c.ByPeriod, []variant{}}
	for _, v := range c.Variants {
		view.Variants = append(view.Variants, variant{v.Cases, v.Violating, v.Example.Case, scene.New(info, v.Example, &result.Finding{})})
	}
	return view
}
