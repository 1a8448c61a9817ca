package eventlog

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// The errors complete a sentence that starts with the text.
var (
	errAmbiguous = errors.New("could have the day or the month first, and no other date tells; say which with --time-format dd/MM/yyyy or --time-format MM/dd/yyyy")
	errNoDate    = errors.New("is no date; write it as in 2024-12-31 23:59:00, or see --time-format")
)

// An order spells how a date is written, such as "dmy". It is empty if that is not known.
type order string

// orderOf reads the order from a format in the style of Java, Excel, strftime or Go.
func orderOf(format string) (order, error) {
	if format == "" {
		return "", nil
	}
	letters := strings.NewReplacer("%F", "ymd", "%D", "mdy", "%b", "m", "%B", "m", "%e", "d", "MON", "m",
		"2006", "y", "15:04", "", "January", "m", "Jan", "m", "01", "m", "02", "d", "06", "y", "1", "m", "2", "d").Replace(format)
	const field, between = `(d+|m+|y+)`, `[^a-z:]*`
	if m := regexp.MustCompile(field + between + field + between + field).FindStringSubmatch(strings.ToLower(letters)); m != nil {
		if o := order(m[1][:1] + m[2][:1] + m[3][:1]); slices.Contains([]order{"dmy", "mdy", "ymd", "ydm"}, o) {
			return o, nil
		}
	}
	return "", fmt.Errorf("--time-format %s does not start with day, month and year in some order; write it as in dd/MM/yyyy", format)
}

// A dateReader reads the usual spellings of a time. It never guesses whether the
// day or the month is first: it is told, or learns it from a day above 12.
type dateReader struct {
	order order
	// proof is the date that the order was learnt from.
	proof string
	// hadZone says whether the last time had a zone.
	hadZone bool
	// last is the date that was read last, which most events share, and lastDay its meaning.
	last    []byte
	lastDay int64
}

// A part is one of the three numbers of a date. The width of a month's name is 0.
type part struct{ value, width int }

func (d *dateReader) read(text []byte) (Time, error) {
	s := scanner{text}
	if t, ok := s.count(); ok {
		d.hadZone = false
		return t, nil
	}
	midnight, err := d.day(&s)
	if err != nil {
		return Time{}, err
	}
	clock, ok := s.clock()
	if !ok {
		return Time{}, errNoDate
	}
	d.hadZone = len(s.rest) > 0
	offset, ok := s.zone()
	if !ok {
		return Time{}, errors.New("has a zone that is not understood; write it as in +01:00")
	}
	return Time{midnight + int64(clock/time.Second) - int64(offset)*60, int32(clock % time.Second), int16(offset), true}, nil
}

// day reads a date, and returns the seconds from 1970 to its start.
func (d *dateReader) day(s *scanner) (int64, error) {
	text := s.rest
	if rest, ok := bytes.CutPrefix(text, d.last); ok && len(d.last) > 0 && len(rest) > 0 && (rest[0] == 'T' || rest[0] == ' ') {
		s.rest = rest
		return d.lastDay, nil
	}
	parts, ok := s.date(d.order)
	if !ok {
		return 0, errNoDate
	}
	year, month, day, err := d.arrange(parts, text)
	if err != nil {
		return 0, err
	}
	midnight := time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC)
	switch exists := month >= 1 && month <= 12 && midnight.Day() == day; {
	case !exists && d.proof != "" && parts[0].width < 4:
		return 0, fmt.Errorf("is no date if day and month come as in %q", d.proof)
	case !exists:
		return 0, errNoDate
	}
	d.last, d.lastDay = append(d.last[:0], text[:len(text)-len(s.rest)]...), midnight.Unix()
	return d.lastDay, nil
}

func (d *dateReader) arrange(p [3]part, text []byte) (year, month, day int, err error) {
	o := d.order
	switch {
	case p[0].width == 4 && o != "ydm":
		o = "ymd"
	case p[0].width == 0:
		o = "mdy"
	case p[1].width == 0 && o != "ymd":
		o = "dmy"
	case o != "":
	case p[0].value == p[1].value:
		o = "dmy"
	case p[0].value > 12 && p[1].value > 12:
		return 0, 0, 0, errNoDate
	case p[0].value <= 12 && p[1].value <= 12:
		return 0, 0, 0, errAmbiguous
	case p[0].value > 12 && p[2].width == 2 && bytes.IndexByte(text[:3], '-') > 0:
		return 0, 0, 0, errors.New("could have the day or the year first; say which with --time-format dd-MM-yy or --time-format yy-MM-dd")
	case p[0].value > 12:
		o, d.order, d.proof = "dmy", "dmy", string(text)
	default:
		o, d.order, d.proof = "mdy", "mdy", string(text)
	}
	at := func(letter byte) part { return p[strings.IndexByte(string(o), letter)] }
	y := at('y')
	switch {
	case y.width == 2 && y.value < 69: // as POSIX has it
		y.value += 2000
	case y.width == 2:
		y.value += 1900
	case y.width != 4:
		return 0, 0, 0, errNoDate
	}
	return y.value, at('m').value, at('d').value, nil
}

// A scanner takes the pieces of a time from the front of a text.
type scanner struct{ rest []byte }

// number takes at most so many digits.
func (s *scanner) number(most int) (p part) {
	for p.width < most && p.width < len(s.rest) && s.rest[p.width]-'0' < 10 {
		p.value = p.value*10 + int(s.rest[p.width]-'0')
		p.width++
	}
	s.rest = s.rest[p.width:]
	return p
}

func (s *scanner) digits() int {
	n := 0
	for n < len(s.rest) && s.rest[n]-'0' < 10 {
		n++
	}
	return n
}

// take takes one of the characters, which are no digits, if it is next.
func (s *scanner) take(set string) bool {
	if len(s.rest) == 0 || s.rest[0]-'0' < 10 {
		return false
	}
	for i := range len(set) {
		if s.rest[0] == set[i] {
			s.rest = s.rest[1:]
			return true
		}
	}
	return false
}

func (s *scanner) skip(set string) {
	for s.take(set) { //nolint:revive // the test does the work
	}
}

// word takes the next word if it is one of the names or its first letters, at least three, and returns its place.
func (s *scanner) word(names []string) int {
	n := 0
	for n < len(s.rest) && s.rest[n]|0x20-'a' < 26 {
		n++
	}
	if n == 0 {
		return -1
	}
	for i, name := range names {
		if n >= min(3, len(name)) && n <= len(name) && strings.EqualFold(name[:n], string(s.rest[:n])) {
			s.rest = s.rest[n:]
			return i
		}
	}
	return -1
}

var (
	months   = strings.Fields("january february march april may june july august september october november december")
	weekdays = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")
	ordinals = strings.Fields("st nd rd th")
	halves   = strings.Fields("am pm")
	// zones are the abbreviations that stand for one offset only, and zoneHours those offsets.
	zones     = strings.Fields("z utc gmt cet cest eet eest est edt pst pdt")
	zoneHours = []int{0, 0, 0, 1, 2, 2, 3, -5, -4, -8, -7}
)

// count reads a time that is one number: seconds or milliseconds since 1970, or
// the days of a spreadsheet. Its length tells which, for any date in recent decades.
func (s *scanner) count() (Time, bool) {
	width := s.digits()
	if width != 5 && width != 10 && width != 13 {
		return Time{}, false
	}
	n, err := strconv.ParseFloat(strings.Replace(string(s.rest), ",", ".", 1), 64)
	switch {
	case err != nil, bytes.ContainsAny(s.rest, "eE"), width == 5 && (n < 25569 || n > 73050):
		return Time{}, false
	case width == 5:
		n = math.Round((n-25569)*86400) * 1000
	case width == 10:
		n *= 1000
	}
	millis := int64(math.Round(n))
	return Time{Seconds: millis / 1000, Nanos: int32(millis%1000) * 1e6, Known: true}, true
}

func (s *scanner) date(o order) (parts [3]part, ok bool) {
	if s.digits() == 0 && s.word(weekdays) >= 0 {
		s.skip(",. ")
	}
	if n := s.digits(); n == 8 || n == 12 || n == 14 {
		if o == "dmy" || o == "mdy" {
			return [3]part{s.number(2), s.number(2), s.number(4)}, true
		}
		return [3]part{s.number(4), s.number(2), s.number(2)}, true
	}
	for i := range parts {
		if i > 0 {
			s.skip("-/., ")
		}
		switch n := s.digits(); {
		case n > 4:
			return parts, false
		case n > 0:
			parts[i] = s.number(4)
			if len(s.rest) > 0 && s.rest[0] > 'Z' {
				s.word(ordinals)
			}
		default:
			parts[i].value = s.word(months) + 1
			if parts[i].value == 0 || i == 2 {
				return parts, false
			}
		}
	}
	return parts, true
}

// clock reads the time of day, which is midnight if there is none.
func (s *scanner) clock() (time.Duration, bool) {
	s.skip("Tt ,_:")
	if s.digits() == 0 {
		return 0, true
	}
	hour := s.number(2)
	s.take(":.")
	minute := s.number(2)
	s.take(":.")
	second := s.number(2)
	nanos := 0
	if second.width > 0 && s.take(".,:") {
		fraction := s.number(9)
		nanos = fraction.value * int(math.Pow10(9-fraction.width))
		s.rest = s.rest[s.digits():]
	}
	s.rest = bytes.TrimSpace(s.rest)
	if half := s.word(halves); half >= 0 {
		if hour.value > 12 {
			return 0, false
		}
		hour.value = hour.value%12 + 12*half
	} else if minute.width != 2 {
		return 0, false
	}
	seconds := (hour.value*60+minute.value)*60 + second.value
	return time.Duration(seconds)*time.Second + time.Duration(nanos), minute.value < 60 && second.value <= 60 && seconds <= 24*3600
}

// zone reads the rest, and returns its offset in minutes.
func (s *scanner) zone() (offset int, ok bool) {
	s.skip(" ")
	if len(s.rest) > 0 && s.rest[0] >= 'A' {
		named := s.word(zones)
		if named < 0 {
			return 0, false
		}
		offset = zoneHours[named] * 60
	}
	if sign := s.rest; s.take("+-") {
		hours := s.number(2)
		s.take(":")
		minutes := s.number(2)
		if hours.width == 0 || hours.value > 14 || minutes.value > 59 {
			return 0, false
		}
		offset = hours.value*60 + minutes.value
		if sign[0] == '-' {
			offset = -offset
		}
		s.skip(" ")
		if s.take("[(") { // Java and JavaScript add the zone's name
			return offset, true
		}
	}
	return offset, len(s.rest) == 0
}
