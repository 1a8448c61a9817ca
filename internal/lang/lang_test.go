package lang_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/bpelcheck/bpelcheck/internal/lang"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

func TestTheExtensionSaysTheLanguage(t *testing.T) {
	for file, want := range map[string]string{"a.bpel.xml": "BPEL", "a.txt": "BPEL", "a.BPMN20.xml": "BPMN", "a.bpel/b.owfn": "Petri net"} {
		assert.Equal(t, want, lang.Of(file).Name, file)
	}
	assert.False(t, lang.IsProcess("fragment.sbpel"))
}

func TestEveryExtensionIsFoundAndProtected(t *testing.T) {
	for _, ext := range lang.Extensions() {
		assert.True(t, lang.IsProcess("a"+strings.ToUpper(ext)), ext)
		assert.True(t, source.IsInput("a"+ext), "package source would let a report replace a %s file", ext)
	}
}
