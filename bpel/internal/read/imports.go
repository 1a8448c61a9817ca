package read

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/bpel/internal/wsdl"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// missingSpace starts the key of a namespace whose absence has been reported.
const missingSpace = "missing namespace "

// imports loads the WSDL that a process or subprocess imports or embeds.
func (r *reader) imports(root *source.Element) {
	for _, definitions := range listed(root, "Types", "definitions") {
		r.library.Embed(definitions)
	}
	var failed []wsdl.Import
	for e := range root.All("import") {
		i := wsdl.ImportOf(e)
		if i.Location == "" || strings.TrimSuffix(attr(e, "importType"), "/")+"/" != wsdl.Namespace {
			continue
		}
		i.Err = r.library.Import(i)
		if i.Err != nil {
			failed = append(failed, i)
		}
	}
	for _, i := range failed {
		if !errors.Is(i.Err, fs.ErrNotExist) || !r.library.Defines(i.Namespace) {
			r.lacks(i, "import "+i.Location)
		}
	}
}

// lacks records that a WSDL could not be used. The words are the same for every
// process that needs it.
func (r *reader) lacks(i wsdl.Import, key string) {
	r.said[missingSpace+i.Namespace] = true
	gap := system.Gap{File: i.File, Line: i.Line, Key: key}
	gap.Message = fmt.Sprintf("the WSDL %q was not found, so the faults that it declares are not known; %s", i.Location, howToSupply(i.Location))
	if !errors.Is(i.Err, fs.ErrNotExist) {
		gap.Message = fmt.Sprintf("the WSDL %q cannot be read: %s", i.Location, source.Diagnostics(i.Location, i.Err)[0].Message)
	}
	if r.first(key) && r.first(gap.Message) {
		r.process.Gaps = append(r.process.Gaps, gap)
	}
}

// undeclared records that no WSDL has the operation of m, and blames the file
// that should have had it, if something names one.
func (r *reader) undeclared(e *source.Element, m *tree.Message) {
	key := "partner link " + m.Partner.Name
	for _, space := range []string{m.PortType.Space, m.Partner.Type.Space} {
		if r.said[missingSpace+space] {
			return
		}
	}
	if i, ok := r.library.Lacking(m.PortType.Space, m.Partner.Type.Space); ok {
		r.lacks(i, key)
		return
	}
	r.gap(e, key, "no WSDL was found for %s.%s, so the faults that it declares are not known; add the WSDL beside the process, or import it",
		m.Partner.Name, m.Operation)
}
