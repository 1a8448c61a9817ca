package source

import (
	"os"
	"reflect"
	"sync"
)

// An Input is a file to read, with what a reader may need around it.
type Input struct {
	Path string
	// Root, unless empty, is a folder outside which nothing is read.
	Root string
	// Map says in which folder the imports with a prefix lie.
	Map map[string]string
	// Platform, unless empty, says whose semantics a diagram has, whatever the file says.
	Platform string
	// Cache is shared by the inputs of one check. It may be nil.
	Cache *Cache
}

// A Cache holds what readers keep from one file to the next, one value of each
// type. Its zero value is ready, and it is safe for concurrent use.
type Cache struct{ values sync.Map }

// Shared returns the cache's value of type T, which the first call creates.
func Shared[T any](c *Cache, create func() T) T {
	if c == nil {
		return create()
	}
	value, _ := c.values.LoadOrStore(reflect.TypeFor[T](), sync.OnceValue(create))
	return value.(func() T)() //nolint:forcetypeassert // the key is the type
}

// IsFile reports whether a path leads to a regular file. Reading anything else,
// such as a pipe or a device, could block.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
