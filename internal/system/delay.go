package system

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A Clocked is a State that says how long its moves take, as in a time Petri net: a
// clock starts when a move becomes possible, and runs for as long as it stays so.
// The move can be taken once its least time has passed, and time cannot go beyond
// its greatest.
//
// So a move that need not be taken at all must not have a greatest time, unless
// another one, which has to be taken, rules it out by then. The System has to be
// asked to watch all steps at the activities that take time.
type Clocked interface {
	// Delay describes one of the state's moves.
	Delay(m Move) Delay
}

// A Delay says when a move can be taken. The zero value means at once.
type Delay struct {
	Span
	// Call, unless nil, is the call that the move ends. Its duration replaces Span.
	Call *Activity
	// Clock is the same from state to state. Moves that share it have one Max.
	Clock int64
	// Again, unless nil, replaces Span once the move has been taken and is still possible.
	Again *Span
	// Tokens, if above one, says how many wait on the one clock, which is that of the oldest.
	Tokens int
}

// A Span is the least and the greatest time that something takes.
type Span struct{ Min, Max time.Duration }

// Forever is the Max of what need never happen.
const Forever time.Duration = math.MaxInt64

// AnyTime is the span of what the model cannot time.
var AnyTime = Span{Max: Forever}

// LongestSpan is the longest time that is counted. Anything longer is any time.
const LongestSpan = 200 * 365 * day

const day = 24 * time.Hour

var (
	durationCall = regexp.MustCompile(`^(?:\w+:)?(?:duration|dayTimeDuration|string)\((.*)\)$`)
	isoDuration  = regexp.MustCompile(`^P(?:(\d+)Y)?(?:(\d+)M)?(?:(\d+)W)?(?:(\d+)D)?(?:T(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?)?$`)
	isoUnits     = [...]Span{
		{365 * day, 366 * day}, {28 * day, 31 * day}, {7 * day, 7 * day}, {day, day},
		{time.Hour, time.Hour}, {time.Minute, time.Minute}, {time.Second, time.Second},
	}
)

// SpanOf reads an expression that is a literal ISO 8601 duration, bare or in quotes.
// Months and years vary in length. Any other expression gives [AnyTime].
func SpanOf(expression string) Span {
	text := strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(expression), "="))
	if call := durationCall.FindStringSubmatch(text); call != nil {
		text = call[1]
	}
	numbers := isoDuration.FindStringSubmatch(strings.Trim(text, `'" `))
	if numbers == nil || strings.Join(numbers[1:], "") == "" {
		return AnyTime
	}
	var sum Span
	for i, unit := range isoUnits {
		n, _ := strconv.ParseFloat(numbers[i+1], 64) // 0 if it is absent, and infinite if too large
		if float64(sum.Max)+n*float64(unit.Max) > float64(LongestSpan) {
			return AnyTime
		}
		sum.Min += time.Duration(math.Round(n*float64(unit.Min/time.Microsecond))) * time.Microsecond
		sum.Max += time.Duration(math.Round(n*float64(unit.Max/time.Microsecond))) * time.Microsecond
	}
	return sum
}

// Spell writes a time as a rule would, such as 2d4h or 1m30s.
func Spell(d time.Duration) string {
	var text string
	for i, unit := range []time.Duration{day, time.Hour, time.Minute} {
		if d >= unit {
			text += strconv.Itoa(int(d/unit)) + "dhm"[i:i+1]
		}
		d %= unit
	}
	if d > 0 || text == "" {
		text += strconv.FormatFloat(d.Seconds(), 'f', -1, 64) + "s"
	}
	return text
}
