package turtle

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestParse(t *testing.T) {
	_, prefixes, err := Parse("@prefix : <urn:t:> .\nPREFIX e.x: <http://e/#>", Standard())
	require.NoError(t, err)
	for text, want := range map[string]string{
		"# nothing\r\n":                                "",
		":a :b :c.":                                    ":a :b :c",
		":a a :T;;\n :b 1, +2.50, -1e2 ; .":            ":a a :T ; :b 1 ; :b 2.5 ; :b -100",
		":a :b 1.:c.d :e true":                         ":a :b 1 . :c.d :e true",
		`:a :b "5"^^xsd:int, 'x'^^xsd:string`:          `:a :b 5 ; :b "x"`,
		`:a :b "é\u00e9\"#"@DE, """a"b` + "\n" + `"""`: `:a :b "éé\"#"@de ; :b "a\"b\n"`,
		"<http://e/#a> rdf:type <urn:o>":               "e.x:a a <urn:o>",
		"@base <http://e/> . <#a> <b> <>":              "e.x:a <http://e/b> <http://e/>",
		"?s $p [ :b [] ] . [ :c _:d ] .":               "_:#1 :b _:#2 . ?s $p _:#1 . _:#3 :c _:d",
		":a :b ( 1 )":                                  "_:#1 rdf:first 1 ; rdf:rest rdf:nil . :a :b _:#1",
		`:a :b "2026-01-01"^^xsd:date`:                 `:a :b "2026-01-01"^^xsd:date`,
	} {
		triples, _, err := Parse(text, prefixes)
		require.NoError(t, err, text)
		assert.Equal(t, want, prefixes.SpellGraph(triples), text)
	}
	for _, text := range []string{":a :b", ":a :b :c :d", `:a :b "open`, ":a :b ( 1", "a b c", "@prefix x <y>"} {
		_, _, err := Parse(text, prefixes)
		assert.Error(t, err, text)
	}
}
