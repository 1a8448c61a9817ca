package project

import (
	"fmt"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// finders are those of one check: one for each root and map that it uses.
type finders struct {
	paths []string
	memo[*Finder]
}

// NewCache returns the cache for a check of some files and folders. See [Options.Paths].
func NewCache(paths []string) *source.Cache {
	cache := new(source.Cache)
	source.Shared(cache, func() *finders { return &finders{paths: paths} })
	return cache
}

// For returns the finder that an input shares with the others of its check.
func For(in source.Input) *Finder {
	all := source.Shared(in.Cache, func() *finders { return new(finders) })
	return all.get(fmt.Sprintf("%q %q", in.Root, in.Map), func() *Finder {
		return NewFinder(Options{Map: in.Map, Root: in.Root, Paths: all.paths})
	})
}
