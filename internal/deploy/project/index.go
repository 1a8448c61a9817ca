package project

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// maxEntries ends the walk of a folder that is far larger than a repository.
// What lies beyond is not found, and so is reported as missing.
const maxEntries = 1_000_000

// An index lists the files of a repository by absolute path. Keys are in lower case.
type index struct{ byName, byExtension map[string][]string }

// Repository returns the folder that is searched on behalf of a file: the
// nearest around it that is under version control, else the widest that the
// user named, else the working folder if it holds the file, else the file's
// application or project.
func (f *Finder) Repository(file string) string {
	return f.tops.get(filepath.Dir(f.abs(file)), func() string {
		dirs := f.above(file)
		if len(dirs) == 0 {
			return ""
		}
		home, _ := os.UserHomeDir()
		if i := slices.Index(dirs, home); i > 0 {
			dirs = dirs[:i]
		}
		if last := len(dirs) - 1; last > 0 && dirs[last] == filepath.Dir(dirs[last]) {
			dirs = dirs[:last]
		}
		for _, dir := range dirs {
			if f.holds(dir, ".git", ".hg") {
				return f.spell(dir)
			}
		}
		for _, dir := range slices.Backward(dirs) {
			named := slices.ContainsFunc(f.opts.Paths, func(path string) bool { return f.abs(path) == dir })
			if named || dir == f.here || f.holds(dir, ".svn", ".adf", "composite.xml") {
				return f.spell(dir)
			}
		}
		return f.spell(dirs[0])
	})
}

func (f *Finder) holds(dir string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return f.lookUp(filepath.Join(dir, name)) == nil })
}

func (f *Finder) index(file string) *index { return f.indexOf(f.Repository(file)) }

func (f *Finder) indexOf(top string) *index {
	return f.indexes.get(top, func() *index {
		x := &index{map[string][]string{}, map[string][]string{}}
		if top != "" {
			x.walk(f.abs(top))
		}
		return x
	})
}

// walk leaves out hidden folders, and those that hold what a build has copied.
func (x *index) walk(top string) {
	entries := 0
	_ = fs.WalkDir(os.DirFS(top), ".", func(rel string, entry fs.DirEntry, _ error) error {
		entries++
		switch {
		case entries > maxEntries:
			return fs.SkipAll
		case entry == nil || rel == ".":
		case !entry.IsDir():
			name, path := strings.ToLower(entry.Name()), filepath.Join(top, rel)
			x.byName[name] = append(x.byName[name], path)
			x.byExtension[filepath.Ext(name)] = append(x.byExtension[filepath.Ext(name)], path)
		case strings.HasPrefix(entry.Name(), ".") || entry.Name() == "SCA-INF" || entry.Name() == "node_modules":
			return fs.SkipDir
		}
		return nil
	})
}

// Named lists the files in the repository of from that have a name, in any
// letter case, nearest first.
func (f *Finder) Named(from, name string) []string {
	return f.nearestFirst(from, f.index(from).byName[strings.ToLower(name)])
}

// WithExtension is like [Finder.Named] for an extension such as ".wsdl".
func (f *Finder) WithExtension(from, extension string) []string {
	return f.nearestFirst(from, f.index(from).byExtension[strings.ToLower(extension)])
}

func (f *Finder) nearestFirst(from string, paths []string) []string {
	var found []string
	for _, path := range paths {
		if name := f.existing(path); name != "" {
			found = append(found, name)
		}
	}
	SortByDistance(f, from, found, func(path string) string { return path })
	return found
}

// SortByDistance puts first the items whose files share the most folders with
// from, so that a file in a branch or tag gets the copy in that branch or tag.
// Among equals the shallower comes first, and then the order is kept.
func SortByDistance[T any](f *Finder, from string, items []T, file func(T) string) {
	const separator = string(filepath.Separator)
	own := strings.Split(filepath.Dir(f.abs(from)), separator)
	type distance struct{ up, down int }
	distances := make(map[string]distance, len(items))
	for _, item := range items {
		other, shared := strings.Split(f.abs(file(item)), separator), 0
		for shared < min(len(own), len(other)) && own[shared] == other[shared] {
			shared++
		}
		distances[file(item)] = distance{len(own) - shared, len(other) - shared}
	}
	slices.SortStableFunc(items, func(a, b T) int {
		x, y := distances[file(a)], distances[file(b)]
		return cmp.Or(x.up-y.up, x.down-y.down)
	})
}

// InFolder lists the files of one folder that have an extension, in any letter case.
func (f *Finder) InFolder(dir, extension string) []string {
	var found []string
	for _, name := range f.list(f.abs(dir)) {
		if !strings.EqualFold(filepath.Ext(name), extension) {
			continue
		}
		if path := f.existing(filepath.Join(dir, name)); path != "" {
			found = append(found, path)
		}
	}
	return found
}

// InProject lists the files with an extension below the nearest folder around a
// file that has a composite.xml or a JDeveloper project, or else below its own.
func (f *Finder) InProject(file, extension string) []string {
	top := first(f.above(file), func(dir string) bool { return f.holds(dir, "composite.xml") || len(f.InFolder(dir, ".jpr")) > 0 })
	return f.nearestFirst(file, f.indexOf(f.spell(cmp.Or(top, filepath.Dir(file)))).byExtension[strings.ToLower(extension)])
}
