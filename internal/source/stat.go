package source

import (
	"errors"
	"io/fs"
	"os"
)

// Exists reports whether a path leads to something.
func Exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// IsMissing reports whether a path is known to lead nowhere. One that cannot be
// looked at neither exists nor is missing.
func IsMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// HasEntry reports whether the name is taken, if only by a broken link.
func HasEntry(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// IsFolder reports whether a path leads to a folder.
func IsFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// IsBlank reports whether writing to a path would replace nothing.
func IsBlank(path string) bool {
	info, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 || IsStream(path)
}

// ReadFolder lists the names in a folder, in order.
func ReadFolder(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	names := make([]string, len(entries))
	for i, e := range entries {
		names[i] = e.Name()
	}
	return names, err
}
