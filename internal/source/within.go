package source

import (
	"os"
	"path/filepath"
)

// Within reports whether a file exists in or below the folder root, once all
// symbolic links are followed. An empty root admits every path.
func Within(root, path string) bool {
	if root == "" {
		return true
	}
	root, errRoot := realPath(root)
	path, errPath := realPath(path)
	rel, errRel := filepath.Rel(root, path)
	return errRoot == nil && errPath == nil && errRel == nil && filepath.IsLocal(rel)
}

// realPath follows the links in the working folder before any ".." is applied to it.
func realPath(path string) (string, error) {
	if !filepath.IsAbs(path) {
		here, err := os.Getwd()
		if err != nil {
			return "", err
		}
		path = here + string(filepath.Separator) + path
	}
	return filepath.EvalSymlinks(path)
}
