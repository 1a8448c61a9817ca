package source

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
)

func parse(t *testing.T, text string) *Element {
	t.Helper()
	root, err := ParseXML("a.xml", []byte(text), XMLOptions{Entities: true})
	require.NoError(t, err)
	return root
}

const tricky = `<?xml version = "1.1"?>
<!DOCTYPE a [ <!-- it's > --> <!ENTITY x "<no/>"> ]>
<!-- <no/> --><?pi <no/> ?>

<a xmlns="urn:a" xmlns:p="urn:p"
   q='>"' p:q="/>">é<b/><![CDATA[<no/>]]><p:c
   xmlns:p="urn:inner">
     text &lt;
   </p:c
>
</a>`

func TestPositions(t *testing.T) {
	for _, end := range []string{"\n", "\r\n", "\r"} {
		root := parse(t, strings.ReplaceAll(tricky, "\n", end))
		var got []string
		for _, e := range append([]*Element{root}, root.Children...) {
			got = append(got, fmt.Sprintf("%s %s %d:%d-%d %q", e.Space, e.Name, e.Line, e.Column, e.EndLine, e.Value()))
		}
		assert.Equal(t, []string{`urn:a a 5:1-11 "é<no/>"`, `urn:a b 6:21-6 ""`, `urn:inner c 6:42-10 "text <"`}, got)
	}
}

func TestNames(t *testing.T) {
	root := parse(t, tricky)
	assert.Equal(t, []Attr{{"", "q", `>"`}, {"urn:p", "q", "/>"}}, root.Attrs)
	assert.Equal(t, "/>", root.AttrNS("urn:p", "q"))
	assert.Empty(t, root.Child("none").Child("deeper").Attr("q"))
	for _, c := range [][3]string{
		{"b", "p:x", "urn:p x true"}, {"c", " p:x ", "urn:inner x true"}, {"c", "x", "urn:a x true"}, {"c", "z:x", " x false"},
	} {
		assert.Equal(t, c[2]+"\n", fmt.Sprintln(root.Child(c[0]).Resolve(c[1])))
	}
}

func TestEncodings(t *testing.T) {
	for _, c := range []struct {
		declared, name string
		enc            encoding.Encoding
	}{
		{"UTF-8", "é", unicode.UTF8BOM},
		{"ISO-8859-1", "é", unicode.UTF8BOM},
		{"UTF-16", "é", unicode.UTF8},
		{"UTF-16", "é", unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)},
		{"UTF-8", "é", unicode.UTF16(unicode.BigEndian, unicode.UseBOM)},
		{"ISO-8859-1", "é", charmap.ISO8859_1},
		{"windows-1252", "€", charmap.Windows1252},
		{"Shift_JIS", "注", japanese.ShiftJIS},
	} {
		text, err := c.enc.NewEncoder().String(fmt.Sprintf("<?xml version = '1.0' encoding = '%s' ?>\n<a n='%s'><b/></a>", c.declared, c.name))
		require.NoError(t, err)
		root := parse(t, text)
		assert.Equal(t, c.name, root.Attr("n"), c)
		assert.Equal(t, 10, root.Child("b").Column, c)
	}
}

func TestMalformed(t *testing.T) {
	bomb := "<!DOCTYPE a [<!ENTITY e0 'ha'>"
	for i := range 12 {
		bomb += fmt.Sprintf("<!ENTITY e%d '%s'>", i+1, strings.Repeat(fmt.Sprintf("&e%d;", i), 10))
	}
	for _, c := range [][2]string{
		{"", "a.xml:1: the file holds no XML element"},
		{"<!-- -->", "a.xml:1: the file holds no XML element"},
		{"<?xml\nversion='1.0'?>\n<a><b></a>", "a.xml:3: not well-formed XML: element <b> closed by </a>"},
		{"<a>\n<b>", "a.xml:2: not well-formed XML: unexpected EOF"},
		{"<a/>\n<a/>", "a.xml:2:1: not well-formed XML: a second root"},
		{"<a/>\n x", "a.xml:2:2: not well-formed XML: text outside"},
		{"<a>\n<p:b/></a>", `a.xml:2:1: not well-formed XML: the prefix "p" is not declared`},
		{"<a>\n<b x='1' x='2'/></a>", `a.xml:2:1: not well-formed XML: the attribute "x" is given twice`},
		{"<a>\n\xe9</a>", "a.xml:2:1: the text is not UTF-8"},
		{"<?xml version='1.0' encoding='runes'?><a/>", `a.xml:1: the encoding "runes" is not supported`},
		{"<!DOCTYPE a [<!ENTITY x SYSTEM 'other.xml'>]><a>&x;</a>", "invalid character entity &x;"},
		{"<!DOCTYPE a [<!ENTITY x '&x;&x;'>]><a/>", "[limit]"},
		{bomb + "]><a/>", "[limit]"},
		{strings.Repeat("<a>", MaxDepth+1), "nested deeper than the limit"},
		{"<a>" + strings.Repeat("<b/>", MaxElements), "more elements than the limit"},
		{"<a>" + strings.Repeat("<!---->", MaxElements), "more elements than the limit"},
		{"<a>" + strings.Repeat("<?b?>", MaxElements), "more elements than the limit"},
		{"<a" + strings.Repeat(" b=''", MaxAttributes+1) + "/>", "more attributes than the limit"},
	} {
		_, err := ParseXML("a.xml", []byte(c[0]), XMLOptions{Entities: true})
		assert.ErrorContains(t, err, c[1])
	}
}

func TestEntities(t *testing.T) {
	const text = `<!DOCTYPE a [<!-- <!ENTITY x "no"> --><!ENTITY x "&base;x&#35;"><!ENTITY base 'urn:'>]><a xmlns="&x;" b="&x;b"/>`
	root := parse(t, text)
	assert.Equal(t, "urn:x#", root.Space)
	assert.Equal(t, "urn:x#b", root.Attr("b"))
	_, err := ParseXML("a.xml", []byte(text), XMLOptions{})
	assert.ErrorContains(t, err, "&x;")
}

// FuzzParseXML holds the scanner's positions against those of encoding/xml.
func FuzzParseXML(f *testing.F) {
	f.Add(tricky)
	f.Add("<a>\n<b c='d'/><e>f</e></a>")
	f.Fuzz(func(t *testing.T, text string) {
		root, err := ParseXML("a.xml", []byte(text), XMLOptions{Entities: true})
		if err != nil {
			require.NotEmpty(t, Diagnostics("", err).Render())
			return
		}
		got := []int{root.Line}
		for e := range root.Descendants() {
			got = append(got, e.Line)
		}
		head := declaration(root.File.Text)
		d := xml.NewDecoder(strings.NewReader(root.File.Text[len(head):]))
		d.Strict = false
		var want []int
		for {
			line, _ := d.InputPos()
			token, err := d.RawToken()
			if err != nil {
				break
			}
			if _, ok := token.(xml.StartElement); ok {
				want = append(want, line+strings.Count(head, "\n"))
			}
		}
		require.Equal(t, want, got)
	})
}

func TestSkippedElements(t *testing.T) {
	skip := XMLOptions{Skip: []string{"a", "x"}}
	root, err := ParseXML("f.xml", []byte("<a xmlns:p='u'><p:x>\n<b/><x/></p:x><x/>\n<xy/></a>"), skip)
	require.NoError(t, err)
	require.Len(t, root.Children, 1)
	assert.Equal(t, []any{"xy", 3}, []any{root.Children[0].Name, root.Children[0].Line})

	for _, text := range []string{"<a><x>\n</x>\n<b></c></a>", "<a><x>\n<b>\n</a>"} {
		_, err = ParseXML("f.xml", []byte(text), skip)
		assert.ErrorContains(t, err, "f.xml:3")
	}
}

func TestSkippedPaths(t *testing.T) {
	root, err := ParseXML("f.xml", []byte("<r><x/><t><x/><s><k/></s></t><s/><u><t><s/></t></u><ax/></r>"), XMLOptions{Skip: []string{"/x", "/t/s"}})
	require.NoError(t, err)
	var names []string
	for e := range root.Descendants() {
		names = append(names, e.Name)
	}
	assert.Equal(t, []string{"t", "x", "s", "u", "t", "s", "ax"}, names)
}

func TestWhiteSpaceCountsOnlyWithoutChildren(t *testing.T) {
	root, err := ParseXML("f.xml", []byte("<r> <a> </a>\n<b> <!-- c --> <![CDATA[x]]> </b> y <c/> </r>"), XMLOptions{})
	require.NoError(t, err)
	assert.Equal(t, []string{" y ", " ", "  x "}, []string{root.Text, root.Children[0].Text, root.Children[1].Text})
}

func TestCommentsAreCheckedAndCutNoText(t *testing.T) {
	root, err := ParseXML("f.xml", []byte("<!----><r>a<!-- <b> -->c<!--\n--><d/></r><!-- - -->"), XMLOptions{})
	require.NoError(t, err)
	assert.Equal(t, []any{"ac", 2}, []any{root.Text, root.Children[0].Line})

	_, err = ParseXML("f.xml", []byte("<r><!--\n-->\n<!-- a -- b --></r>"), XMLOptions{})
	assert.ErrorContains(t, err, "f.xml:3")
}
