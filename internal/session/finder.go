package session

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
)

var rulesNames = []string{DefaultRules, "bpelcheck.yml"}

// RulesFileIn returns the rules file that a folder has, or else would have.
func RulesFileIn(folder string) string {
	return filepath.Join(folder, append(rulesIn(folder), DefaultRules)[0])
}

// rulesIn lists the names of a folder's rules files. Letter case does not count,
// so that they are the same on every system. A broken link is among them, to be reported.
func rulesIn(folder string) []string {
	entries, err := os.ReadDir(folder)
	if err != nil { // it may still be entered
		return slices.DeleteFunc(slices.Clone(rulesNames), func(name string) bool {
			_, err := os.Lstat(filepath.Join(folder, name))
			return err != nil
		})
	}
	var found []string
	for _, e := range entries {
		if slices.Contains(rulesNames, strings.ToLower(e.Name())) {
			found = append(found, e.Name())
		}
	}
	return found
}

// A finder knows which rules files govern a process, and reads each once. It
// is safe for concurrent use.
type finder struct {
	opts *Options
	// paths are the files and folders that were named to be checked.
	paths []string
	// named are the files of Options.Rules. If there are any, no others are looked for.
	named []*book

	mu       sync.Mutex
	byFolder map[string][]*book
	own      map[string][]*book  // those in a folder itself, by its real path
	byPath   map[[2]string]*book // by real folder and real path
}

func newFinder(opts *Options, paths []string) *finder {
	f := &finder{opts: opts, paths: paths, byFolder: map[string][]*book{}, own: map[string][]*book{}, byPath: map[[2]string]*book{}}
	for _, file := range opts.Rules {
		f.named = append(f.named, f.open(file, opts.Root))
	}
	f.named = distinct(f.named)
	return f
}

func (f *finder) searches() bool { return len(f.named) == 0 && !f.opts.NoSearch }

// of lists the rules files of a process, the nearest last.
func (f *finder) of(file string) []*book { return f.in(filepath.Dir(file)) }

// in lists the rules files for the processes in a folder, the nearest last.
func (f *finder) in(folder string) []*book {
	if !f.searches() {
		return f.named
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	books, ok := f.byFolder[folder]
	if !ok {
		for _, dir := range f.folders(folder) {
			books = append(books, f.openAll(dir)...)
		}
		f.byFolder[folder] = books
	}
	return books
}

// folders lists where rules files are looked for, the nearest last. The rules
// of a folder that was named reach into the repositories under it.
func (f *finder) folders(folder string) []string {
	dirs := discover.Above(folder)
	for _, path := range f.paths {
		if discover.Holds(path, folder) {
			dirs = append(dirs, discover.Above(path)...)
		}
	}
	dirs = distinct(append(dirs, discover.Real(".")))
	slices.Reverse(dirs)
	return dirs
}

func (f *finder) openAll(dir string) []*book {
	if books, ok := f.own[dir]; ok {
		return books
	}
	root := f.opts.Root
	if root != "" && !discover.Holds(discover.Real(root), dir) {
		root = "" // the rules above the root are those of its processes too
	}
	folder, list := filepath.FromSlash(discover.Relative(discover.Real("."), dir)), rulesIn(dir)
	if f.draft(filepath.Join(dir, DefaultRules)) != nil {
		list = append(list, DefaultRules)
	}
	var books []*book
	for _, name := range list {
		books = append(books, f.open(RulesFile{Path: filepath.Join(folder, name)}, root))
	}
	f.own[dir] = distinct(books)
	return f.own[dir]
}

func (f *finder) draft(path string) []byte {
	for _, d := range f.opts.Drafts {
		if discover.Real(d.Path) == discover.Real(path) {
			return d.Text
		}
	}
	return nil
}

func (f *finder) open(file RulesFile, root string) *book {
	key := [2]string{discover.Real(filepath.Dir(file.Path)), discover.Real(file.Path)}
	if f.byPath[key] == nil {
		if text := f.draft(file.Path); text != nil {
			file.Text = text
		}
		b := newBook(file.Path, f)
		b.err = b.read(file, root)
		f.byPath[key] = b
	}
	return f.byPath[key]
}

// excluder returns the farthest rules file that leaves out a process, or nil.
// What is excluded is checked all the same if it was named itself.
func (f *finder) excluder(file string) *book {
	for _, b := range f.of(file) {
		named := func(path string) bool { return discover.Holds(path, file) && b.exclude.Under(b.folder, path) }
		if b.exclude.Under(b.folder, file) && !slices.ContainsFunc(f.paths, named) {
			return b
		}
	}
	return nil
}

// imports says where the imports of a process lie: for each prefix, the option
// wins, and then the nearest file.
func (f *finder) imports(file string) map[string]string {
	all := map[string]string{}
	for _, b := range f.of(file) {
		for _, m := range b.Map {
			all[m.Prefix] = b.resolve(m.Folder.Value)
		}
	}
	maps.Copy(all, f.opts.Map)
	return all
}

// governs reports whether this is one of the rules files of a process.
func (b *book) governs(file string) bool { return slices.Contains(b.finder.of(file), b) }

// resolve returns where a path that is written in the file leads. None stays none.
func (b *book) resolve(path string) string {
	path = filepath.FromSlash(path)
	if path == "" || filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(b.folder, path)
}

func (b *book) baseline() string { return b.resolve(b.Baseline.Value) }

// readPaths checks exclude: and map:.
func (b *book) readPaths() error {
	var mistakes source.List
	for _, glob := range b.Exclude {
		list, err := discover.NewExcludes([]string{glob.Value})
		if err != nil {
			mistakes = append(mistakes, b.errorf(glob.Pos, "exclude", "%v", err))
		}
		b.exclude = append(b.exclude, list...)
	}
	for _, m := range b.Map {
		if info, err := os.Stat(b.resolve(m.Folder.Value)); err != nil || !info.IsDir() {
			mistakes = append(mistakes, b.errorf(m.Folder.Pos, "map", "%q is not a folder, as seen from this file", m.Folder.Value))
		}
	}
	return mistakes.Err()
}

// use reports the mistakes of the rules files that were found, and prepares the rest.
func (c *session) use(found []*book) {
	onlyPaths := c.opts.NoDefaultRules && c.finder.searches()
	for _, b := range distinct(found) {
		if onlyPaths {
			if b.err != nil {
				c.report.Warnings = append(c.report.Warnings, *source.Errorf(b.Path, 0, "rules-file",
					`this file has mistakes, so its exclude and map may be left out; "bpelcheck explain" lists them`))
			}
			continue
		}
		c.report.RulesFiles = append(c.report.RulesFiles, b.Path)
		c.report.AddError(b.Path, b.err)
		if b.err == nil {
			c.books = append(c.books, b)
		}
	}
	if len(c.books) == len(c.report.RulesFiles) {
		checkSelection(c.books, c.opts.Only, c.report)
	}
	for _, b := range c.books {
		b.prepare(c.opts.Only, c.report)
		b.relateConcepts()
	}
}

// booksOf lists the usable rules files of the members, the nearest last.
func (c *session) booksOf(members []member) []*book {
	var books []*book
	for _, m := range members {
		books = append(books, c.finder.of(m.file)...)
	}
	books = slices.DeleteFunc(distinct(books), func(b *book) bool { return !slices.Contains(c.books, b) })
	if len(members) > 1 && c.finder.searches() {
		slices.SortStableFunc(books, func(a, b *book) int { return cmp.Compare(len(discover.Real(a.folder)), len(discover.Real(b.folder))) })
	}
	return books
}

// distinct keeps the first of equal items.
func distinct[T comparable](list []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}
