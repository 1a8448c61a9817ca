package rules

import (
	"cmp"
	_ "embed" // for the recommended pack
	"maps"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/propols"
)

// recommended names the pack inside the program.
const recommended = "recommended"

//go:embed recommended.yaml
var recommendedRules []byte

// Recommended returns a rule of that pack, as it is written.
func Recommended(name string) *propols.Rule {
	pack, err := propols.ParsePack(recommended, recommendedRules)
	if err != nil {
		panic(err)
	}
	return pack.Rules[slices.IndexFunc(pack.Rules, func(r *propols.Rule) bool { return r.Name == name })]
}

// maxPacks is how many packs one rules file may take in, however indirectly.
const maxPacks = 100

// readPacks reads what a file extends into host.packs, each pack once and after
// those that it extends. open are the files on the way here.
func (f *File) readPacks(host *File, open []string, root string, checks []string) error {
	open = append(slices.Clip(open), f.identity())
	for _, entry := range f.Extends {
		src, pack := Source{Path: f.resolve(entry.Value)}, newFile(f.resolve(entry.Value), f.finder)
		pack.host = host
		if entry.Value == recommended {
			src, pack.Folder, pack.builtIn = Source{recommended, recommendedRules}, host.Folder, &place{f, entry.Pos}
		} else {
			src.Text = f.finder.draft(src.Path)
		}
		switch {
		case strings.Contains(entry.Value, "://"):
			return f.Errorf(entry.Pos, "extends", "nothing is fetched from the network; save the pack and give its path")
		case src.Text == nil && (!source.Exists(src.Path) || source.IsFolder(src.Path)):
			return f.Errorf(entry.Pos, "extends", "there is no pack %s; write %s, or a path from this file's folder", src.Path, recommended)
		case slices.Contains(open, pack.identity()):
			return f.Errorf(entry.Pos, "cycle", "%s extends this file, so this file cannot extend it", src.Path)
		case slices.ContainsFunc(host.packs, func(other *File) bool { return other.identity() == pack.identity() }):
			continue
		case len(host.packs)+len(open) > maxPacks:
			return f.Errorf(entry.Pos, source.CodeLimit, "there are more packs than the limit of %d", maxPacks)
		}
		if err := pack.read(src, root, checks); err != nil {
			return err
		}
		if err := pack.readPacks(host, open, root, checks); err != nil {
			return err
		}
		host.packs = append(host.packs, pack)
	}
	return nil
}

func (f *File) identity() string {
	if f.builtIn != nil {
		return recommended
	}
	return discover.Real(f.Path)
}

// home is the folder of the processes that the file is for.
func (f *File) home() string { return cmp.Or(f.host, f).Folder }

// A place is a position in a rules file.
type place struct {
	file *File
	pos  propols.Pos
}

// family lists the packs of a file and then the file itself: the later wins.
func (f *File) family() []*File { return append(slices.Clip(f.packs), f) }

// joinPacks makes one vocabulary of those of a file and its packs, and drops the
// rules that a later one replaces or leaves out.
func (f *File) joinPacks() error {
	aliases, origins := map[string]propols.Event{}, map[propols.Selector]*File{}
	var absent []propols.Selector
	for _, member := range f.family() {
		maps.Copy(aliases, member.aliases)
		absent = append(absent, member.MayBeAbsent...)
		for _, alias := range member.Events {
			for s := range alias.Event.Simple() {
				origins[origin(s)] = member
			}
		}
	}
	taken := map[string]bool{}
	for _, member := range slices.Backward(f.family()) {
		member.aliases, member.origins, member.mayLack = aliases, origins, absent
		for _, r := range member.Rules {
			if !taken[r.Name] && (member.builtIn == nil || !member.lacksAlias(r)) {
				member.active = append(member.active, r)
			}
			taken[r.Name] = true
		}
		for _, name := range member.Without {
			if !slices.ContainsFunc(f.packs, func(p *File) bool {
				return slices.ContainsFunc(p.Rules, func(r *propols.Rule) bool { return r.Name == name.Value })
			}) {
				return member.Errorf(name.Pos, "unknown-rule", "no pack has a rule named %q", name.Value)
			}
			taken[name.Value] = true
		}
	}
	return f.rejectAliasCycles()
}

// origin is the key of a selector in [File.origins].
func origin(s propols.Selector) propols.Selector {
	s.Process = ""
	return s
}

// lacksAlias reports whether a rule of the built-in pack has a name that the user has not supplied.
func (f *File) lacksAlias(r *propols.Rule) bool {
	for p := range r.Expr.Patterns() {
		for s := range slices.Concat(p.Events()...).Simple() {
			if s.Kind == propols.Bare && f.aliases[s.Name] == nil && !strings.Contains(s.Name, "${") {
				return true
			}
		}
	}
	return false
}

// rejectAliasCycles finds those that pass through several files.
func (f *File) rejectAliasCycles() error {
	open, done := map[string]bool{}, map[string]bool{}
	var visit func(name string) error
	visit = func(name string) error {
		open[name], done[name] = true, true
		defer delete(open, name)
		for s := range f.aliases[name].Simple() {
			if s.Kind != propols.Bare {
				continue
			}
			if open[s.Name] {
				return cmp.Or(f.origins[origin(s)], f).Errorf(s.Pos, "cycle", "the alias %q stands for itself", s.Name)
			}
			if !done[s.Name] {
				if err := visit(s.Name); err != nil {
					return err
				}
			}
		}
		return nil
	}
	for _, name := range slices.Sorted(maps.Keys(f.aliases)) {
		if err := visit(name); err != nil {
			return err
		}
	}
	return nil
}

// inherited returns the settings that a file gives its rules, and the file whose
// applies-to that is. A pack takes what it does not say from the file that extends it,
// and all of them share what they take for granted.
func (f *File) inherited() (propols.Settings, *File) {
	host := cmp.Or(f.host, f)
	settings, scope := f.Settings, f
	if len(f.AppliesTo) == 0 {
		scope = host
	}
	for _, member := range slices.Backward(host.family()) {
		switch member {
		case f:
		case host:
			settings = inherit(settings, member.Settings)
		default:
			settings = inherit(settings, propols.Settings{NeverFails: member.NeverFails, Assume: member.Assume, Durations: member.Durations})
		}
	}
	return settings, scope
}
