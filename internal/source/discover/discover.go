// Package discover finds the process files among files and folders.
package discover

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A Failure is a path that could not be looked at.
type Failure struct {
	Path string
	Err  error
}

// Find lists the wanted files in the order of paths, and within a folder by
// name. A file that is named in paths is listed whether it is wanted or not. Links
// are followed, and what can be reached in several ways is listed once.
func Find(paths []string, exclude Excludes, wanted func(file string) bool) ([]string, []Failure) {
	w := walker{wanted: wanted, exclude: exclude, seen: map[string]bool{}}
	for _, path := range paths {
		w.root = filepath.Clean(path)
		from := len(w.files)
		w.links = []string{w.root}
		// Links come last, so that a file is listed under its own name if it can be.
		for i := 0; i < len(w.links); i++ {
			w.follow(w.links[i])
		}
		slices.SortFunc(w.files[from:], byElement)
	}
	return w.files, w.failures
}

// byElement orders paths so that the files of a folder stay together.
func byElement(a, b string) int {
	sep := string(filepath.Separator)
	return strings.Compare(strings.ReplaceAll(a, sep, "\x00"), strings.ReplaceAll(b, sep, "\x00"))
}

type walker struct {
	wanted   func(file string) bool
	exclude  Excludes
	root     string
	links    []string
	seen     map[string]bool // by real path
	files    []string
	failures []Failure
}

// follow visits the root or a link.
func (w *walker) follow(path string) {
	if w.exclude.Covers(w.root, path) {
		return
	}
	wanted := path == w.root || w.wanted(path)
	info, err := os.Stat(path)
	switch {
	case err != nil && wanted:
		w.fail(path, err)
	case err != nil:
	case info.IsDir():
		w.folder(path, Real(path))
	case path == w.root || wanted && info.Mode().IsRegular():
		w.file(path, Real(path))
	}
}

func (w *walker) folder(path, resolved string) {
	if !w.first(resolved) {
		return
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		w.fail(path, err)
	}
	for _, e := range entries {
		child := filepath.Join(path, e.Name())
		switch {
		case e.Type()&fs.ModeSymlink != 0:
			w.links = append(w.links, child)
		case e.IsDir() && !isVersionControl(e.Name()) && !w.exclude.Covers(w.root, child):
			w.folder(child, filepath.Join(resolved, e.Name()))
		case e.Type().IsRegular() && w.wanted(child) && !w.exclude.Covers(w.root, child):
			w.file(child, filepath.Join(resolved, e.Name()))
		}
	}
}

func (w *walker) file(path, resolved string) {
	if w.first(resolved) {
		w.files = append(w.files, path)
	}
}

func (w *walker) first(resolved string) bool {
	seen := w.seen[resolved]
	w.seen[resolved] = true
	return !seen
}

func (w *walker) fail(path string, err error) {
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	w.failures = append(w.failures, Failure{path, err})
}

func isVersionControl(folder string) bool {
	return folder == ".git" || folder == ".svn" || folder == ".hg"
}
