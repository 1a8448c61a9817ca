package project

import (
	"path/filepath"
	"regexp"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// A Module is a module of TIBCO BusinessWorks 6.
type Module struct {
	// Place is that of its manifest.
	Place
	Name, Folder string
	// Requires are the names of the shared modules that it uses.
	Requires []string
}

// Module returns the module that a file is in, or nil.
func (f *Finder) Module(file string) *Module {
	for _, path := range f.around(file, "META-INF/MANIFEST.MF", 2*maxLevels) {
		if m := f.module(path); m != nil {
			return m
		}
	}
	return nil
}

// Required lists the nearest copy of each module that m uses, directly or not,
// and the names of those that the repository does not hold.
func (f *Finder) Required(m *Module) (found []*Module, missing []string) {
	nearest := map[string]*Module{}
	for _, path := range f.Named(m.File, "MANIFEST.MF") {
		if other := f.module(path); other != nil && nearest[other.Name] == nil {
			nearest[other.Name] = other
		}
	}
	seen := map[string]bool{m.Name: true}
	found = []*Module{m}
	for i := 0; i < len(found); i++ {
		for _, name := range found[i].Requires {
			switch {
			case seen[name]:
			case nearest[name] != nil:
				found = append(found, nearest[name])
			default:
				missing = append(missing, name)
			}
			seen[name] = true
		}
	}
	return found[1:], missing
}

var (
	moduleName     = regexp.MustCompile(`(?m)^Bundle-SymbolicName:\s*([^;\s]+)`)
	requiredModule = regexp.MustCompile(`com\.tibco\.bw\.module;\s*filter:="[^"]*?\(name=([^)]+)\)`)
)

// module returns nil for a manifest that is not TIBCO's or cannot be read.
func (f *Finder) module(manifest string) *Module {
	return f.modules.get(manifest, func() *Module {
		data, err := source.ReadFile(manifest, source.MaxSize)
		if err != nil {
			return nil
		}
		file, err := source.Decode(manifest, data)
		if err != nil {
			return nil
		}
		text := strings.ReplaceAll(file.Text, "\n ", "") // a line that starts with a space continues the last
		name := moduleName.FindStringSubmatch(text)
		if name == nil || !strings.Contains(text, "TIBCO-BW-") {
			return nil
		}
		m := &Module{Place: Place{manifest, 1}, Name: name[1], Folder: filepath.Dir(filepath.Dir(manifest))}
		for _, match := range requiredModule.FindAllStringSubmatch(text, -1) {
			m.Requires = append(m.Requires, match[1])
		}
		return m
	})
}

// ModuleFolders lists the folder of the module that a process is in, and those
// of the modules that it uses. Without a manifest, it is the one above "Processes".
func (f *Finder) ModuleFolders(file string) (dirs []string) {
	m := f.Module(file)
	if m == nil {
		for _, dir := range f.above(file) {
			if filepath.Base(dir) == "Processes" {
				dirs = append(dirs, f.spell(filepath.Dir(dir)))
			}
		}
		return dirs
	}
	used, _ := f.Required(m)
	for _, each := range append([]*Module{m}, used...) {
		dirs = append(dirs, each.Folder)
	}
	return dirs
}
