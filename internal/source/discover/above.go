package discover

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Above lists, by their real paths, a folder and those that hold it, up to the
// root of its repository. Outside a repository, as in an unpacked archive, that
// is the root of the file system. A folder that is reached through a link lies
// both where the link is and where it leads.
func Above(folder string) []string {
	var list []string
	resolved := Real(folder)
	for _, start := range slices.Compact([]string{absolute(folder), resolved}) {
		for dir := start; ; dir = filepath.Dir(dir) {
			if start == resolved { // so are the folders around it
				list = append(list, dir)
			} else {
				list = append(list, Real(dir))
			}
			if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil || dir == filepath.Dir(dir) {
				break
			}
		}
	}
	return list
}

// Holds reports whether path is the folder or is written as lying under it.
func Holds(folder, path string) bool { return !strings.HasPrefix(Relative(folder, path)+"/", "../") }
