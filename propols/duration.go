package propols

import (
	"errors"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A Duration is a length of time, and how it was written.
type Duration struct {
	Value time.Duration
	Text  string
}

func (d Duration) String() string { return d.Text }

const day = 24 * time.Hour

// MaxDuration is the longest duration. It leaves room to add two of them.
const MaxDuration = 100 * 365 * day

// A notation has a group for each of its units.
type notation struct {
	*regexp.Regexp
	units []time.Duration
}

func newNotation(pattern string, units ...time.Duration) notation {
	return notation{regexp.MustCompile(strings.ReplaceAll(pattern, "#", `(\d+(?:[.,]\d+)?)`)), units}
}

// In the short notation m is a minute, so a capital, which may mean a month, is refused.
var notations = []notation{
	newNotation(`^(?:#w)?(?:#d)?(?:#h)?(?:#m)?(?:#s)?(?:#ms)?$`, 7*day, day, time.Hour, time.Minute, time.Second, time.Millisecond),
	newNotation(`(?i)^P(?:#Y)?(?:#M)?(?:#W)?(?:#D)?(?:T(?:#H)?(?:#M)?(?:#S)?)?$`, 365*day, 30*day, 7*day, day, time.Hour, time.Minute, time.Second),
}

// ParseDuration reads a duration such as 90s, 15m, 4h, 30d or 1h30m, or one in
// ISO 8601, such as PT15M. A month counts as 30 days, and a year as 365.
func ParseDuration(text string) (Duration, error) {
	for _, n := range notations {
		groups := n.FindStringSubmatch(text)
		if len(groups) == 0 || strings.Join(groups[1:], "") == "" {
			continue
		}
		d := Duration{Text: text}
		for i, number := range groups[1:] {
			count, _ := strconv.ParseFloat(strings.Replace(number, ",", ".", 1), 64) // 0 if absent, infinite if too large
			if count*float64(n.units[i]) > float64(MaxDuration-d.Value) {
				return Duration{}, errors.New("the duration is longer than the limit of 100 years")
			}
			whole, fraction := math.Modf(count)
			d.Value += time.Duration(whole)*n.units[i] + time.Duration(math.Round(fraction*float64(n.units[i])))
		}
		return d, nil
	}
	return Duration{}, errors.New(cite(text) + " is no duration; write it without spaces, as in 90s, 15m, 4h, 30d or PT1H30M")
}

func (r *reader) duration(t Text) Duration {
	d, err := ParseDuration(t.Value)
	if err != nil && t.Value != "" {
		r.fail(t.Pos, codeValue, "%v", err)
	}
	return d
}
