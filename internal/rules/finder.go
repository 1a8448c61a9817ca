package rules

import (
	"cmp"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
)

var rulesNames = []string{DefaultName, "bpelcheck.yml"}

// FileIn returns the rules file that a folder has, or else would have.
func FileIn(folder string) string {
	return filepath.Join(folder, append(rulesIn(folder), DefaultName)[0])
}

// rulesIn lists the names of a folder's rules files. Letter case does not count,
// so that they are the same on every system. A broken link is among them, to be reported.
func rulesIn(folder string) []string {
	entries, err := source.ReadFolder(folder)
	if err != nil { // it may still be entered
		return slices.DeleteFunc(slices.Clone(rulesNames), func(name string) bool { return !source.HasEntry(filepath.Join(folder, name)) })
	}
	var found []string
	for _, name := range entries {
		if slices.Contains(rulesNames, strings.ToLower(name)) {
			found = append(found, name)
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
	// named are the files of Options.Named. If there are any, no others are looked for.
	named []*File
	// here is the real path of the working folder.
	here string

	mu       sync.Mutex
	above    map[string][]string // by named path
	byFolder map[string][]*File
	own      map[string][]*File  // those in a folder itself, by its real path
	byPath   map[[2]string]*File // by real folder and real path
}

func newFinder(opts *Options, paths []string) *finder {
	f := &finder{
		opts: opts, paths: paths, here: discover.Real("."),
		above: map[string][]string{}, byFolder: map[string][]*File{}, own: map[string][]*File{}, byPath: map[[2]string]*File{},
	}
	for _, file := range opts.Named {
		f.named = append(f.named, f.open(file, opts.Root).family()...)
	}
	f.named = distinct(f.named)
	return f
}

func (f *finder) searches() bool { return len(f.named) == 0 && !f.opts.NoSearch }

// of lists the rules files of a process, the nearest last.
func (f *finder) of(file string) []*File { return f.in(filepath.Dir(file)) }

// in lists the rules files for the processes in a folder, the nearest last.
func (f *finder) in(folder string) []*File {
	if !f.searches() {
		return f.named
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	files, ok := f.byFolder[folder]
	if !ok {
		for _, dir := range f.folders(folder) {
			files = append(files, f.openAll(dir)...)
		}
		f.byFolder[folder] = files
	}
	return files
}

// folders lists where rules files are looked for, the nearest last. The rules
// of a folder that was named reach into the repositories under it.
func (f *finder) folders(folder string) []string {
	dirs := discover.Above(folder)
	for _, path := range f.paths {
		if discover.Holds(path, folder) {
			if f.above[path] == nil {
				f.above[path] = discover.Above(path)
			}
			dirs = append(dirs, f.above[path]...)
		}
	}
	dirs = distinct(append(dirs, f.here))
	slices.Reverse(dirs)
	return dirs
}

func (f *finder) openAll(dir string) []*File {
	if files, ok := f.own[dir]; ok {
		return files
	}
	root := f.opts.Root
	if root != "" && !discover.Holds(discover.Real(root), dir) {
		root = "" // the rules above the root are those of its processes too
	}
	folder, list := filepath.FromSlash(discover.Relative(f.here, dir)), rulesIn(dir)
	if f.draft(filepath.Join(dir, DefaultName)) != nil {
		list = append(list, DefaultName)
	}
	var files []*File
	for _, name := range list {
		files = append(files, f.open(Source{Path: filepath.Join(folder, name)}, root).family()...)
	}
	f.own[dir] = distinct(files)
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

func (f *finder) open(file Source, root string) *File {
	key := [2]string{discover.Real(filepath.Dir(file.Path)), discover.Real(file.Path)}
	if f.byPath[key] == nil {
		if text := f.draft(file.Path); text != nil {
			file.Text = text
		}
		rf := newFile(file.Path, f)
		rf.err = rf.readWithPacks(file, root, f.opts.Checks)
		f.byPath[key] = rf
	}
	return f.byPath[key]
}

// excluder returns the farthest rules file that leaves out a process, or nil.
// What is excluded is checked all the same if it was named itself.
func (f *finder) excluder(file string) *File {
	for _, rf := range f.of(file) {
		named := func(path string) bool { return discover.Holds(path, file) && rf.exclude.Under(rf.Folder, path) }
		if rf.exclude.Under(rf.Folder, file) && !slices.ContainsFunc(f.paths, named) {
			return rf
		}
	}
	return nil
}

// imports says where the imports of a process lie: for each prefix, the option
// wins, and then the nearest file.
func (f *finder) imports(file string) map[string]string {
	all := map[string]string{}
	for _, rf := range f.of(file) {
		for _, m := range rf.Map {
			all[m.Prefix] = rf.resolve(m.Folder.Value)
		}
	}
	maps.Copy(all, f.opts.Map)
	return all
}

// platform is that of the nearest file that names one.
func (f *finder) platform(file string) (name string) {
	for _, rf := range f.of(file) {
		name = cmp.Or(rf.Platform, name)
	}
	return name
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
