package wsdl

import (
	"errors"
	"sync"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// A cache reads each file once; others who ask meanwhile wait for it.
type cache struct{ documents sync.Map }

var errNotWSDL = errors.New("it is not a WSDL 1.1 document")

func (c *cache) document(path string) (*document, error) {
	entry, _ := c.documents.LoadOrStore(path, sync.OnceValues(func() (*document, error) {
		root, err := source.ReadXML(path, source.XMLOptions{Entities: true, Skip: []string{"types"}})
		if err != nil {
			return nil, err
		}
		if root.Name != "definitions" {
			return nil, errNotWSDL
		}
		return parse(root), nil
	}))
	return entry.(func() (*document, error))() //nolint:forcetypeassert // nothing else is stored
}
