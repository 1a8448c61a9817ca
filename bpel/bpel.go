// Package bpel reads WS-BPEL 2.0, BPEL4WS 1.1 and the vendors' dialects of them,
// and gives a process its meaning as a transition system.
//
// To check processes against rules, use package check.
package bpel

import (
	"path/filepath"
	"strings"

	"github.com/bpelcheck/bpelcheck/bpel/internal/component"
	"github.com/bpelcheck/bpelcheck/bpel/internal/read"
	"github.com/bpelcheck/bpelcheck/bpel/internal/tree"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// Options say where the files that a process refers to are found.
type Options struct {
	// Map says in which folder the imports with a prefix lie.
	Map map[string]string
	// Root, unless empty, is a folder outside which nothing is read.
	Root string
	// Cache, unless nil, keeps WSDL files for other processes.
	Cache *Cache
}

// A Cache holds the WSDL files and descriptors read so far. It is safe for
// concurrent use, and does not notice changes on disk.
type Cache struct{ files }

type files = source.Handle

// NewCache returns an empty cache.
func NewCache() *Cache { return source.Lend(new(Cache), new(source.Cache)) }

func (o Options) internal() read.Options {
	opts := read.Options{Map: o.Map, Root: o.Root}
	if o.Cache != nil {
		opts.Cache = source.CacheOf(&o.Cache.files)
	}
	return opts
}

// A Process is a process as it was read. It is safe for concurrent use.
type Process struct {
	handle
	name string
}

// A handle lets the rest of this module get the model, with system.ModelOf.
type handle = system.Handle

// Read reads the process in a file, and what it can find of its WSDL. Nothing is
// fetched from the network. An error names the file and the line. The routing plan
// of an Oracle mediator, a .mplan file, is read as a process too.
func Read(path string, opts Options) (*Process, error) {
	if strings.EqualFold(filepath.Ext(path), ".mplan") {
		return newProcess(read.Mediator(path, opts.internal()))
	}
	return newProcess(read.File(path, opts.internal()))
}

// Parse is like [Read], but takes the file's contents.
func Parse(path string, data []byte, opts Options) (*Process, error) {
	return newProcess(read.Bytes(path, data, opts.internal()))
}

func newProcess(p *tree.Process, err error) (*Process, error) {
	if err != nil {
		return nil, err
	}
	return &Process{system.NewHandle(component.New(p)), p.Name}, nil
}

// Name returns the name of the process.
func (p *Process) Name() string { return p.name }
