package discover

import (
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// Excludes are globs for paths to leave out, together with all that is below
// them. A glob is tried on the path from the working directory and on the path
// from the folder being searched. One without a slash is also tried on each
// element of the latter.
type Excludes []string

// NewExcludes checks and normalises the globs.
func NewExcludes(globs []string) (Excludes, error) {
	var list Excludes
	for _, glob := range globs {
		clean := path.Clean(filepath.ToSlash(glob))
		if glob == "" || !doublestar.ValidatePattern(clean) {
			return nil, fmt.Errorf("cannot exclude %q: it is not a valid glob", glob)
		}
		list = append(list, clean)
	}
	return list, nil
}

// Covers reports whether file, which was found under root, is left out.
func (x Excludes) Covers(root, file string) bool {
	if len(x) == 0 {
		return false
	}
	abs := absolute(file)
	fromHere, fromRoot := Relative(".", abs), Relative(root, abs)
	if fromRoot == "." && source.IsFile(file) {
		fromRoot = fromHere
	}
	for _, glob := range x {
		if filepath.IsAbs(glob) && Matches(glob, filepath.ToSlash(abs)) ||
			Matches(glob, fromHere) || Matches(glob, fromRoot) ||
			!strings.Contains(glob, "/") && Matches("**/"+glob, fromRoot) {
			return true
		}
	}
	return false
}

// Under is Covers for globs that are written from a folder, wherever the check is started.
func (x Excludes) Under(folder, file string) bool {
	for _, glob := range x {
		for _, rel := range []string{Relative(folder, file), Relative(Real(folder), Real(file))} {
			inside := !strings.HasPrefix(rel+"/", "../")
			if (inside || strings.HasPrefix(glob, "../")) && Matches(glob, rel) || inside && !strings.Contains(glob, "/") && Matches("**/"+glob, rel) {
				return true
			}
		}
		if filepath.IsAbs(glob) && Matches(glob, filepath.ToSlash(absolute(file))) {
			return true
		}
	}
	return false
}

// Matches reports whether the glob matches the slash-separated path or a folder on it.
func Matches(glob, file string) bool {
	for ; file != "." && file != "/" && path.Base(file) != ".."; file = path.Dir(file) {
		if glob == file || doublestar.MatchUnvalidated(glob, file) {
			return true
		}
	}
	return false
}
