package outputs

import (
	"sync"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// Files reads each file once. Its zero value is ready, and it is safe for concurrent use.
type Files struct{ read sync.Map }

// A file has the fields of its decisions or of its form, by id. It is nil if it cannot be read.
type file map[string][]Field

// Decision returns the columns of a decision in some DMN files. If several have it, any may be deployed.
func (fs *Files) Decision(paths []string, id string) []Field {
	return fs.find(paths, id, func(path string) file {
		root, err := source.ReadXML(path, source.XMLOptions{Skip: []string{"DMNDI"}})
		if err != nil {
			return nil
		}
		return Decisions(root)
	})
}

// Form is like [Files.Decision] for forms. An empty id stands for any.
func (fs *Files) Form(paths []string, id string) []Field {
	return fs.find(paths, id, func(path string) file {
		data, err := source.ReadFile(path, source.MaxSize)
		if err != nil {
			return nil
		}
		decoded, err := source.Decode(path, data)
		if err != nil {
			return nil
		}
		id, fields, err := Form([]byte(decoded.Text))
		if err != nil {
			return nil
		}
		return file{id: fields, "": fields}
	})
}

func (fs *Files) find(paths []string, id string, read func(path string) file) (fields []Field) {
	first := true
	for _, path := range paths {
		once, _ := fs.read.LoadOrStore(path, sync.OnceValue(func() file { return read(path) }))
		switch found, ok := once.(func() file)()[id]; { //nolint:forcetypeassert // nothing else is stored
		case ok && first:
			fields, first = found, false
		case ok:
			fields = Merge(fields, found)
		}
	}
	return fields
}
