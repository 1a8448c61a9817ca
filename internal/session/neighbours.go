package session

import (
	"context"
	"path/filepath"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/lang"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// askNeighbours reads the other processes under the rules file's folder, until
// all its names have matched. One that cannot be read is not being checked, so it is no error.
// Neither an excluded file nor a copy of a checked process is asked: it may be
// stale, and have a name that the real process has lost.
func (c *session) askNeighbours(ctx context.Context, f *rules.File, checked []string) []*system.Info {
	done, originals := map[string]bool{}, map[rules.Member]bool{}
	for _, file := range checked {
		done[discover.Real(file)] = true
	}
	for _, info := range c.infos() {
		originals[rules.Member{File: filepath.Base(info.File), Name: info.Name}] = true
	}
	files, _ := lang.Files(f.Neighbourhood(), nil)
	files = slices.DeleteFunc(files, func(file string) bool { return c.isOutside(file) || done[discover.Real(file)] })
	for _, file := range files {
		c.rules.NoteProcess(f, rules.Member{File: file})
	}
	files = slices.DeleteFunc(files, func(file string) bool { return c.isExcluded(file) || c.exclude.Covers(f.Folder, file) })
	infos := make([]*system.Info, len(files))
	c.each(ctx, len(files), func(i int) {
		if !c.rules.HasUnmatched(f) {
			return
		}
		s, err := c.read(files[i])
		if err != nil || originals[rules.Member{File: filepath.Base(files[i]), Name: s.Members[0].Name}] {
			return
		}
		if c.rules.NoteNames(f, s) {
			infos[i] = s.Model.Info()
		}
	})
	return slices.DeleteFunc(infos, func(info *system.Info) bool { return info == nil })
}
