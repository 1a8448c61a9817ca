package result

import (
	"strconv"
	"strings"
	"time"
)

// A Log is what a Process adds if it is an event log.
type Log struct {
	// Model is the file that its cases are held against, or empty.
	Model  string
	SHA256 string
	// Open counts the cases that have not ended.
	Cases, Open, Events, Variants int
	// First and Last are the earliest and latest time, and zero if it has none.
	First, Last time.Time
	// Periods divide that time evenly. Each case belongs to the one in which it starts.
	Periods []Period
}

// A Period is an hour, day, week, month or year.
type Period struct {
	Name  string
	Cases int
}

// Cases is what a Result adds on an event log.
type Cases struct {
	// Total counts the cases of the log, and Judged those that the rule concerns.
	Total, Judged int
	// Violating names those that break it, in the order of the log.
	Violating []string
	// Pending counts the open cases that would break it if they ended here.
	Pending int
	// Delay is set if a deadline is missed.
	Delay *Delay
	// ByPeriod counts the violating cases in each of [Log.Periods].
	ByPeriod []int
	// Variants are the few with the most violating cases.
	Variants []Variant
}

// A Delay says by how much cases miss a deadline.
type Delay struct {
	// Cases counts those whose answer is late. Those without any answer are left out.
	Cases               int
	Least, Median, Most time.Duration
}

// A Variant is the cases that have the same activities in the same order.
type Variant struct {
	Cases, Violating int
	// Example is one of the violating cases.
	Example *Run
}

// An Entry is the event of a log that a Step shows.
type Entry struct {
	Location Location
	// Time is zero, and Resource empty, if the log does not have it.
	Time     time.Time
	Resource string
	// Starts says that the activity starts here. Otherwise it is completed.
	Starts bool
}

// Percent spells a share, and never rounds it to none or to all.
func Percent(part, whole int) string {
	switch share := 100 * float64(part) / float64(max(whole, 1)); {
	case part > 0 && share < 0.05:
		return "<0.1%"
	case part < whole && share >= 99.95:
		return ">99.9%"
	default:
		return strings.TrimSuffix(strconv.FormatFloat(share, 'f', 1, 64), ".0") + "%"
	}
}

// Moment spells a time as the log has it, to the second and without its zone. It is empty for none.
func Moment(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.Format(time.DateTime)
}

// String says who performed the event and when, as far as the log tells, in words that can follow [Step.Text].
func (e *Entry) String() (text string) {
	if e == nil {
		return ""
	}
	if e.Resource != "" {
		text += " by " + e.Resource
	}
	if !e.Time.IsZero() {
		text += " at " + Moment(e.Time)
	}
	return text
}
