package project

import (
	"cmp"
	"net/url"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Locate returns the file that a location written in from stands for, or "".
// It tries the options' map, a path, the metadata store, and the composite that
// a server's address names. It never goes by a file's name alone.
func (f *Finder) Locate(from, location string) string {
	location = slashed(location)
	if found := f.mapped(location); found != "" || location == "" {
		return found
	}
	if rest, ok := cutScheme(location, "oramds:"); ok {
		return f.inStore(from, path.Clean("/"+rest))
	}
	if address := ParseAddress(location); address.Composite != "" {
		return f.onServer(from, address)
	}
	rest, _ := cutScheme(location, "file:")
	switch {
	case strings.Contains(rest, ":") || strings.HasPrefix(rest, "//") && !strings.HasPrefix(rest, "///"):
		return "" // it lies on another machine
	case strings.HasPrefix(rest, "/"):
		return f.below("/", rest)
	default:
		return f.below(filepath.Dir(from), rest)
	}
}

// Namesakes lists the files in the repository of from that are named as the end
// of a location is: first those that share more of its path, then the nearer.
// They are guesses, to be confirmed by what is in them.
func (f *Finder) Namesakes(from, location string) []string {
	var found []string
	for _, spelling := range spellings(slashed(location)) {
		files := f.Named(from, path.Base(spelling))
		shared := make(map[string]int, len(files))
		for _, file := range files {
			shared[file] = sharedEnd(f.abs(file), spelling)
		}
		slices.SortStableFunc(files, func(a, b string) int { return shared[b] - shared[a] })
		found = append(found, files...)
	}
	return found
}

func cutScheme(location, scheme string) (rest string, ok bool) {
	if len(location) >= len(scheme) && strings.EqualFold(location[:len(scheme)], scheme) {
		return location[len(scheme):], true
	}
	return location, false
}

// sharedEnd counts the names at the end of a file's path that a location ends in too.
func sharedEnd(file, location string) int {
	a, b := strings.Split(filepath.ToSlash(file), "/"), strings.Split(location, "/")
	n := 0
	for n < min(len(a), len(b)) && strings.EqualFold(a[len(a)-1-n], b[len(b)-1-n]) {
		n++
	}
	return n
}

// spellings lists the paths under which the document at a URL may have been saved.
func spellings(location string) []string {
	all := []string{location}
	if plain, err := url.PathUnescape(location); err == nil && plain != location {
		all = append(all, plain)
	}
	if service, _, ok := strings.Cut(location, "?"); ok {
		all = append(all, service, service+".wsdl")
	}
	return all
}

func (f *Finder) below(dir, location string) string {
	for _, spelling := range spellings(location) {
		if found := f.existing(filepath.Join(dir, spelling)); found != "" {
			return found
		}
	}
	return ""
}

// mapped applies the longest prefix of the options' map.
func (f *Finder) mapped(location string) string {
	dir, longest := "", ""
	for prefix, folder := range f.opts.Map {
		if strings.HasPrefix(location, slashed(prefix)) && len(slashed(prefix)) > len(longest) {
			dir, longest = folder, slashed(prefix)
		}
	}
	if longest == "" {
		return ""
	}
	return f.below(cmp.Or(dir, "."), location[len(longest):])
}

// inStore finds a document of the metadata store. The folders that an
// application names mostly lie on somebody's desktop, so the repository is
// searched too: for the whole path, and then without "apps", which deployment
// puts in front of a folder that is shared.
func (f *Finder) inStore(from, name string) string {
	for _, config := range f.around(from, ".adf/META-INF/adf-config.xml", maxLevels) {
		for _, s := range f.stores.get(config, func() []store { return readStores(config) }) {
			if found := f.below(s.folder, name); found != "" && strings.HasPrefix(name, s.prefix) {
				return found
			}
		}
	}
	needed := strings.Count(name, "/")
	if strings.HasPrefix(name, "/apps/") && needed > 2 {
		needed--
	}
	for _, file := range f.Namesakes(from, name) {
		if slices.ContainsFunc(spellings(name), func(s string) bool { return sharedEnd(f.abs(file), s) >= needed }) {
			return file
		}
	}
	return ""
}

// A store is a folder that holds the documents whose names have a prefix.
type store struct{ prefix, folder string }

// readStores lists the stores of an adf-config.xml, longest prefix first. The
// file is only a hint, so one that cannot be read has none.
func readStores(config string) []store {
	root, _ := readXML(config)
	folders := map[string]string{}
	for usage := range root.Descendants() {
		if usage.Name != "metadata-store-usage" {
			continue
		}
		values := map[string]string{}
		for p := range usage.Child("metadata-store").All("property") {
			values[attr(p, "name")] = slashed(p.Attr("value"))
		}
		folder := values["metadata-path"]
		if folder == "" || strings.Contains(folder, "${") {
			continue
		}
		if !filepath.IsAbs(folder) {
			folder = filepath.Join(config, "../../..", folder)
		}
		folders[attr(usage, "id")] = filepath.Join(folder, values["partition-name"])
	}
	var stores []store
	for e := range root.Descendants() {
		if folder := folders[attr(e, "metadata-store-usage")]; e.Name == "namespace" && folder != "" {
			stores = append(stores, store{attr(e, "path"), folder})
		}
	}
	slices.SortStableFunc(stores, func(a, b store) int { return len(b.prefix) - len(a.prefix) })
	return stores
}

// onServer finds a document that a server publishes for a composite.
func (f *Finder) onServer(from string, address Address) string {
	for c := range f.CompositesNamed(from, address.Composite) {
		location := address.Document
		if service := c.Service(address.Service); service != nil {
			location = service.WSDL
		}
		// A service that names a server's address in its turn could lead in a circle.
		if ParseAddress(location).Composite != "" {
			continue
		}
		if found := f.Locate(c.File, location); found != "" {
			return found
		}
	}
	return ""
}

// SavedAs splits a URL into its folder and the name under which a copy of its
// document is looked for.
func SavedAs(location string) (prefix, name string) {
	location, _, query := strings.Cut(location, "?")
	prefix, name = path.Split(location)
	if query && path.Ext(name) != ".wsdl" {
		name += ".wsdl"
	}
	return prefix, name
}
