package wsdl

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// A Cache reads each file and folder once. Its zero value is ready, and it is
// safe for concurrent use. It does not notice changes on disk.
type Cache struct {
	documents memo[*document]
	folders   memo[[]string]
	trees     memo[[]string]
}

// A memo computes one value for each key; others who ask meanwhile wait for it.
type memo[T any] struct{ entries sync.Map }

func (m *memo[T]) get(key string, compute func() (T, error)) (T, error) {
	entry, ok := m.entries.Load(key)
	if !ok {
		entry, _ = m.entries.LoadOrStore(key, sync.OnceValues(compute))
	}
	return entry.(func() (T, error))() //nolint:forcetypeassert // nothing else is stored
}

var errNotWSDL = errors.New("it is not a WSDL 1.1 document")

func (c *Cache) document(path string) (*document, error) {
	return c.documents.get(path, func() (*document, error) {
		// The path comes from an input, and reading a pipe or device could block.
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return nil, fs.ErrNotExist
		}
		root, err := source.ReadXML(path, source.XMLOptions{Entities: true})
		if err != nil {
			return nil, err
		}
		if root.Name != "definitions" {
			return nil, errNotWSDL
		}
		return parse(root), nil
	})
}

// files lists the regular files of a folder that have an extension, in any
// letter case, sorted by name.
func (c *Cache) files(dir, extension string) []string {
	paths, _ := c.folders.get(dir+"\x00"+extension, func() ([]string, error) {
		entries, err := os.ReadDir(dir)
		var paths []string
		for _, entry := range entries {
			if !strings.EqualFold(filepath.Ext(entry.Name()), extension) {
				continue
			}
			path := filepath.Join(dir, entry.Name())
			if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() {
				paths = append(paths, path)
			}
		}
		return paths, err
	})
	return paths
}

// below is like files for a folder and all below it, but for those that are
// hidden or hold what a build has copied.
func (c *Cache) below(top, extension string) []string {
	paths, _ := c.trees.get(top+"\x00"+extension, func() (paths []string, _ error) {
		err := filepath.WalkDir(top, func(path string, entry fs.DirEntry, _ error) error {
			switch {
			case entry == nil || !entry.IsDir():
			case path != top && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "SCA-INF"):
				return fs.SkipDir
			default:
				paths = append(paths, c.files(path, extension)...)
			}
			return nil
		})
		return paths, err
	})
	return paths
}
