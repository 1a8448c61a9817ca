package source

import "os"

// MakeFolder creates a folder for output, unless it exists.
func MakeFolder(path string) error { return unwritable(path, os.MkdirAll(path, 0o777)) }
