package discover

import (
	"os"
	"path/filepath"
)

// Real returns the absolute path without links, as far as the path exists.
func Real(path string) string {
	abs := absolute(path)
	if resolved, err := filepath.EvalSymlinks(abs); err == nil {
		return resolved
	}
	if parent := filepath.Dir(abs); parent != abs {
		return filepath.Join(Real(parent), filepath.Base(abs))
	}
	return abs
}

// Relative returns the slash-separated path of file as seen from folder.
func Relative(folder, file string) string {
	rel, err := filepath.Rel(absolute(folder), absolute(file))
	if err != nil {
		rel = absolute(file)
	}
	return filepath.ToSlash(rel)
}

// Project returns the root of the Git repository that holds all the paths or,
// if there is none, the working directory.
func Project(paths []string) string {
	if len(paths) == 0 {
		return Real(".")
	}
	for dir := Real(paths[0]); ; dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil && holdsAll(dir, paths) {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return Real(".")
		}
	}
}

func holdsAll(folder string, paths []string) bool {
	for _, path := range paths {
		if !Holds(folder, Real(path)) {
			return false
		}
	}
	return true
}

func absolute(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		return abs
	}
	return path
}
