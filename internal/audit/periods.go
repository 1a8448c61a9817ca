package audit

import (
	"slices"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/eventlog"
	"github.com/bpelcheck/bpelcheck/internal/result"
)

// maxPeriods is about as many bars as a chart can label.
const maxPeriods = 60

// A calendar divides the time of a log into the shortest usual periods of which it has few enough.
type calendar struct {
	periods []result.Period
	starts  []int64
}

func newCalendar(first, last eventlog.Time) (c calendar) {
	if !first.Known {
		return c
	}
	from := first.Local()
	year, month, day := from.Date()
	date := func(year int, month time.Month, day, hour int) time.Time {
		return time.Date(year, month, day, hour, 0, 0, 0, from.Location())
	}
	monday := day - (int(from.Weekday())+6)%7
	for _, unit := range []struct {
		layout string
		start  func(i int) time.Time
	}{
		{"2006-01-02 15:04", func(i int) time.Time { return date(year, month, day, from.Hour()+i) }},
		{time.DateOnly, func(i int) time.Time { return date(year, month, day+i, 0) }},
		{"week of 2006-01-02", func(i int) time.Time { return date(year, month, monday+7*i, 0) }},
		{"2006-01", func(i int) time.Time { return date(year, month+time.Month(i), 1, 0) }},
		{"2006", func(i int) time.Time { return date(year+i, 1, 1, 0) }},
	} {
		if unit.start(maxPeriods).Unix() <= last.Seconds {
			continue
		}
		for i := 0; unit.start(i).Unix() <= last.Seconds; i++ {
			c.periods, c.starts = append(c.periods, result.Period{Name: unit.start(i).Format(unit.layout)}), append(c.starts, unit.start(i).Unix())
		}
		break
	}
	return c
}

// add counts a case in the period in which it starts, and returns that, or -1.
func (c calendar) add(events []eventlog.Event) int {
	i := slices.IndexFunc(events, func(e eventlog.Event) bool { return e.Time.Known })
	if i < 0 || len(c.periods) == 0 {
		return -1
	}
	after, _ := slices.BinarySearch(c.starts, events[i].Time.Seconds+1)
	c.periods[after-1].Cases++
	return after - 1
}
