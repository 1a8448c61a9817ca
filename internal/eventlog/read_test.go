package eventlog

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

// spell prints a log as "case: activity@time/resource ...", with a "+" for a start.
func spell(t testing.TB, log *Log) string {
	t.Helper()
	var cases []string
	for c, err := range log.All() {
		require.NoError(t, err)
		text := c.ID + ":"
		for _, e := range c.Events {
			class := log.Classes[e.Class]
			text += " " + map[Transition]string{Start: "+"}[class.Transition] + class.Activity
			if e.Time.Known {
				text += "@" + e.Time.UTC().Format("01-02T15")
			}
			if e.Resource > 0 {
				text += "/" + log.Resources[e.Resource]
			}
		}
		cases = append(cases, strings.Join(append([]string{text}, c.Values...), " ="))
	}
	return strings.Join(cases, "; ")
}

func event(name, more string) string {
	return `<event><string key="concept:name" value="` + name + `"/>` + more + "</event>\n"
}

func xes(events ...string) string {
	return "<log>\n<trace><string key=\"concept:name\" value=\"1\"/>\n" + strings.Join(events, "") + "</trace></log>"
}

var good = []struct {
	name, text string
	opts       Options
	want       string
}{
	{"interleaved and unsorted", "case,activity,time\n1,B,2024-01-02\n2,A,2024-01-01\n1,A,2024-01-01\n", Options{}, "1: A@01-01T00 B@01-02T00; 2: A@01-01T00"},
	{"equal times keep their order", "case,activity,time\n1,B,2024-01-01\n1,A,2024-01-01\n", Options{}, "1: B@01-01T00 A@01-01T00"},
	{"zones decide the order", "case,activity,time\n1,B,2024-01-01 10:00Z\n1,A,2024-01-01 11:00+02:00\n", Options{}, "1: A@01-01T09 B@01-01T10"},
	{"a title, empty rows and semicolons", "Orders, by case\n\nsep=;\nCase ID;Activity;Resource;\n;;;\nNA;\"A;\nB\";Ann;\n\n", Options{}, "NA: A;\nB/Ann"},
	{"tabs and an unnamed column", "\tcase_id\tactivity\tuser\r\n0\t1\tA\t\r\n", Options{}, "1: A"},
	{"carriage returns", "Title\rcase,activity\r1,A\r1,B\r", Options{}, "1: A B"},
	{"joined exports", "case|activity\n1|A\ncase|activity\n1|B", Options{}, "1: A B"},
	{"named columns", "Nr,Step,At,Who\n1, \"A\",2024-01-01,NULL\n", Options{Case: "nr", Activity: "Step", Time: "At", Resource: "Who"}, "1: A@01-01T00"},
	{"a later day tells the order", "case,activity,time\n1,A,02/01/2024\n1,B,13/01/2024\n", Options{}, "1: A@01-02T00 B@01-13T00"},
	{"a later month tells the order", "case,activity,time\n1,A,02/01/2024\n1,B,01/13/2024\n", Options{}, "1: B@01-13T00 A@02-01T00"},
	{"the flag tells the order", "case,activity,time\n1,A,02/01/2024\n", Options{TimeFormat: "%m/%d/%Y"}, "1: A@02-01T00"},
	{"date and time apart", "case,activity,date,time\n1,A,2024-01-01,9:30\n", Options{}, "1: A@01-01T09"},
	{"lifecycles", "case,activity,lifecycle\n1,A,schedule\n1,A,START\n1,A,COMPLETE\n", Options{}, "1: +A A"},
	{
		"start and end", "case,activity,Start Timestamp,Complete Timestamp\n1,A,2024-01-01,2024-01-03\n1,B,2024-01-02,\n", Options{},
		"1: +A@01-01T00 +B@01-02T00 A@01-03T00",
	},
	{
		"Camunda's history", "PROC_INST_ID_,ACT_ID_,ACT_NAME_,ACT_TYPE_,ASSIGNEE_,END_TIME_,ACT_INST_STATE_\n" +
			"7,s,,startEvent,,2024-01-01,4\n7,a,Approve,userTask,ann,2024-01-02,2\n7,c,Charge,serviceTask,,2024-01-03,2\n", Options{},
		"7: s@01-01T00 Charge@01-03T00",
	},
	{
		"the first value is that of the earliest row", "case,activity,time,case:Age\n1,B,2024-01-03,9\n1,A,2024-01-02,70\n1,C,2024-01-01,\n",
		Options{Attributes: []string{"age"}}, "1: C@01-01T00 A@01-02T00 B@01-03T00 =70",
	},
	{
		"XES keeps its order", xes(event("B", `<date key="time:timestamp" value="2024-01-02T00:00:00.000+01:00"/>`),
			event("A", `<date value='2024-01-01T00:00:00' key='time:timestamp'></date><string key="org:resource" value="R&amp;D"/>`)),
		Options{}, "1: B@01-01T23 A@01-01T00/R&D",
	},
	{
		"nested and global attributes say nothing", `<log><global scope="event"><string key="lifecycle:transition" value="DEFAULT"/></global><trace>` +
			event("A > B", `<list key="x"><string key="concept:name" value="C"/></list><!-- <event> -->`) + "</trace><trace/></log>",
		Options{}, "#1: A > B; #2:",
	},
	{
		"other transitions keep their values", xes(event("A", `<string key="lifecycle:transition" value="schedule"/><int key="Age" value="3"/>`), event("A", `<int key="Age" value="4"/>`)),
		Options{Attributes: []string{"age"}}, "1: A =3",
	},
	{"a declared encoding", `<?xml version="1.0" encoding="ISO-8859-1"?>` + xes(event("Pr\xfcfen", "")), Options{}, "1: Prüfen"},
}

func TestRead(t *testing.T) {
	for _, c := range good {
		t.Run(c.name, func(t *testing.T) {
			var packed bytes.Buffer
			w := gzip.NewWriter(&packed)
			fmt.Fprint(w, c.text)
			require.NoError(t, w.Close())
			for _, text := range []string{c.text, packed.String()} {
				log, err := Parse("f", iotest.OneByteReader(strings.NewReader(text)), c.opts)
				require.NoError(t, err)
				assert.Equal(t, c.want, spell(t, log))
			}
		})
	}
}

func TestByteOrderMarks(t *testing.T) {
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("case\tactivity\r\n1\tPrüfen\r\n")
	require.NoError(t, err)
	for _, text := range []string{wide, "\ufeffcase,activity\n1,Prüfen", "\ufeff" + xes(event("Prüfen", ""))} {
		log, err := Parse("f", strings.NewReader(text), Options{})
		require.NoError(t, err)
		assert.Equal(t, "1: Prüfen", spell(t, log))
	}
}

var bad = [][2]string{
	{"", "f: the file is empty"},
	{"case,activity\n", "f: the log has no event"},
	{"id,activity\n1,A\n", `f:1: no column is known to hold the case; name one of "id", "activity" with --case`},
	{"case,activity,activity\n1,A,B\n", `f:1: two columns are called "activity"`},
	{"case,activity,Zeit\n1,A,2024-01-01\n", `f:2: no column is known to hold the time; if "Zeit" does`},
	{"Title\ncase,activity\n1,\"A\nB\"\n1,C,D\n", "f:5: this row has 3 fields, but the header has 2"},
	{"case,activity,time\n1,A\n", "f:2: this row has 2 fields"},
	{"case,activity\n1,\"A\n2,B\n", "f:2: this row has a stray or unclosed quote"},
	{"case,activity\n,A\n", "f:2: this row has no case"},
	{"case,activity\n1,\n", "f:2: this row has no activity"},
	{"case,activity\n1,Pr\xfcfen\n", "f:2: the text is not UTF-8"},
	{"case,activity,time\n1,A,\n", `f:2: this row has no time in the column "time"`},
	{"case,activity,time\n1,A,2024-02-30\n", `f:2: "2024-02-30" in the column "time" is no date`},
	{"case,activity,time\n1,A,01/02/2024\n", `f:2: "01/02/2024" in the column "time" could have the day or the month first, and no other date tells; say which with --time-format`},
	{"case,activity,time\n1,A,13/02/2024\n1,B,02/14/2024\n", `f:3: "02/14/2024" in the column "time" is no date if day and month come as in "13/02/2024"`},
	{"PK\x03\x04", "Excel workbook"},
	{"<process/>", "f:1: this XML is no XES log"},
	{"<log>\n<trace>\n</log>", "f:3: not well-formed XES: </log> closes"},
	{"<log>\n<trace>" + event("A", "") + "</trace>", "f:3: the file is cut short"},
	{"<log>\n" + event("A", "") + "</log>", "f:2: this <event> is out of place"},
	{xes("<event/>"), "f:3: this event has no concept:name"},
	{xes(event("A & B", "")), "f:3: not well-formed XES: an &"},
	{xes(event("A", `<date key="time:timestamp" value="soon"/>`)), `f:3: "soon" is no date`},
	{xes(event("A", "")) + "<log/>", "a second element follows the log"},
}

func TestMistakesHaveTheirLine(t *testing.T) {
	for _, c := range bad {
		_, err := Parse("f", strings.NewReader(c[0]), Options{})
		assert.ErrorContains(t, err, c[1], "%q", c[0])
	}
}

func TestAQuoteThatIsNeverClosedMeetsALimit(t *testing.T) {
	for _, start := range []string{"case,activity\n1,\"", `<log><trace a="`} {
		_, err := Parse("f", strings.NewReader(start+strings.Repeat("x", 3*maxToken)), Options{})
		assert.ErrorContains(t, err, "longer than the limit")
	}
}

func TestDates(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2014-10-22T11:15:41Z": {
			"2014/10/22 11:15:41.000", "2014-10-22T11:15:41Z", "2014-10-22 13:15:41+02", "2014-10-22T06:15:41-0500", "22.10.2014 11:15:41",
			"10/22/14 11:15:41 AM", "22-OCT-14 11.15.41.000000 AM", "Oct 22, 2014, 11:15:41", "Wed, 22 Oct 2014 11:15:41 GMT", "20141022T111541",
			"20141022111541", "1413976541", "1413976541000", "41934.46922454", "2014-10-22T13:15:41+02:00[Europe/Berlin]", "22nd October 2014 13:15:41 CEST",
		},
		"2014-10-22T00:05:00Z":     {"10/22/2014 12:05 am", "2014-10-22 0:05"},
		"2014-10-22T12:00:00Z":     {"10/22/2014 12:00 PM"},
		"2014-10-22T00:00:00Z":     {"2014-10-22", "20141022", "2014-10-21 24:00"},
		"2014-10-22T11:15:41.276Z": {"2014-10-22 11:15:41,276", "2014-10-22 11:15:41.2760000000"},
	} {
		for _, text := range spellings {
			got, ok := ParseTime(text)
			assert.True(t, ok, text)
			assert.Equal(t, want, got.UTC().Format(time.RFC3339Nano), text)
		}
	}
	for _, text := range []string{"7", "11:15", "2014-13-01", "2014-10-22 25:00", "2014-10-22 11:15 IST", "01.02.2014", "14-10-22", "2014-10-22 11", "2014-10"} {
		_, ok := ParseTime(text)
		assert.False(t, ok, text)
	}
}

func TestTimeFormats(t *testing.T) {
	for format, want := range map[string]order{
		"dd/MM/yyyy HH:mm": "dmy", "%m/%d/%Y %H:%M": "mdy", "02.01.2006 15:04": "dmy", "1/2/06": "mdy", "DD-MON-YY": "dmy", "mdy": "mdy", "%F %T": "ymd", "HH:mm": "",
	} {
		got, err := orderOf(format)
		assert.Equal(t, want, got, format)
		assert.Equal(t, want == "", err != nil, format)
	}
}

func TestALongLogIsReadBackFromItsFile(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	const cases = 300
	long := strings.Repeat("x", 40<<10)
	var text strings.Builder
	for i := range cases {
		fmt.Fprintf(&text, `<trace><string key="concept:name" value="%d%s"/>%s</trace>`, i, long, event("A", ""))
	}
	log, err := Parse("f", strings.NewReader("<log>"+text.String()+"</log>"), Options{})
	require.NoError(t, err)
	seen := 0
	for c, err := range log.All() {
		require.NoError(t, err)
		again, err := log.At(c.Offset)
		require.NoError(t, err)
		require.True(t, c.ID == fmt.Sprint(seen, long) && again.ID == c.ID, "case %d", seen)
		seen++
	}
	assert.Equal(t, []int{cases, 1}, []int{seen, log.Variants()})
	require.NoError(t, log.Close())
	left, _ := os.ReadDir(os.TempDir())
	assert.Empty(t, left)
}

func TestReadingEndsWithItsContext(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log.csv")
	require.NoError(t, os.WriteFile(path, []byte("case,activity\n1,A\n"), 0o600))
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := Read(ctx, path, Options{})
	assert.ErrorIs(t, err, context.Canceled)
}

func fuzz(f *testing.F, xml bool) {
	for _, c := range good {
		f.Add(c.text)
	}
	for _, c := range bad {
		f.Add(c[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		if isXML([]byte(text)) != xml {
			return
		}
		log, err := Parse("f", strings.NewReader(text), Options{Attributes: []string{"age"}})
		if err != nil {
			require.NotContains(t, err.Error(), "[internal]")
			return
		}
		events := 0
		for c, err := range log.All() {
			require.NoError(t, err)
			events += len(c.Events)
		}
		require.Equal(t, log.Events, events)
	})
}

func FuzzXES(f *testing.F) { fuzz(f, true) }
func FuzzCSV(f *testing.F) { fuzz(f, false) }

// FuzzTime holds the reader of dates to the standard library's.
func FuzzTime(f *testing.F) {
	f.Add("2014-10-22T11:15:41.5+02:00")
	f.Add("22-OCT-14 11.15.41 PM")
	f.Fuzz(func(t *testing.T, text string) {
		got, ok := ParseTime(text)
		if want, err := time.Parse(time.RFC3339Nano, text); ok && err == nil {
			require.True(t, want.Equal(got.UTC()), "%v is not %v", got.UTC(), want)
		}
	})
}
