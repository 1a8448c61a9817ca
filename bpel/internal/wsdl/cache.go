package wsdl

import (
	"errors"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// A cache has the files that were read last.
type cache struct {
	readings source.Recent[reading]
	schemas  source.Recent[schemaFile]
}

type reading struct {
	document *document
	err      error
}

var errNotWSDL = errors.New("it is not a WSDL 1.1 document")

func (c *cache) document(path string) (*document, error) {
	r := c.readings.Get(path, func() *reading {
		root, err := source.ReadXML(path, source.XMLOptions{Entities: true, Skip: []string{"/types", "/binding", "/service", "documentation"}})
		if err != nil {
			return &reading{err: err}
		}
		if root.Name != "definitions" {
			return &reading{err: errNotWSDL}
		}
		return &reading{document: parse(root)}
	})
	return r.document, r.err
}
