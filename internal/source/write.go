package source

import (
	"crypto/rand"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// CodeUnwritable is the code of a diagnostic about an output.
const CodeUnwritable = "unwritable"

// WriteFile is [Write] for bytes that are already made.
func WriteFile(path string, data []byte) error {
	return Write(path, func(w io.Writer) error {
		_, err := w.Write(data)
		return err
	})
}

// Write leaves a file with either its old content or all of the new, whatever
// happens. It creates the folder, follows links and keeps the mode. A device or
// pipe is written to as it is. Callers ask [CheckOutput] before they start work.
func Write(path string, write func(io.Writer) error) error {
	if IsStream(path) {
		f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
		if err != nil {
			return unwritable(path, err)
		}
		return unwritable(path, errors.Join(write(f), f.Close()))
	}
	return unwritable(path, replace(target(path), write))
}

// Remove deletes a file.
func Remove(path string) error {
	if err := os.Remove(path); err != nil {
		return unwritable(path, err)
	}
	return nil
}

// CreateFile is [WriteFile] for a file that must not exist yet.
func CreateFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return unwritable(path, err)
	}
	// Taking the name first makes two writers at once safe.
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return unwritable(path, err)
	}
	if err := errors.Join(f.Close(), WriteFile(path, data)); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

func replace(path string, write func(io.Writer) error) error {
	old, err := writable(path)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if old != nil {
		mode = old.Mode().Perm()
	}
	temp, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".bpelcheck-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	if old != nil {
		_ = temp.Chmod(mode) // undoes the umask, on the file systems that have modes
	}
	if err := errors.Join(write(temp), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	return os.Rename(temp.Name(), path)
}

// writable returns the file that would be replaced, or nil if there is none.
func writable(path string) (fs.FileInfo, error) {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a folder")
	case info.Mode().Perm()&0o200 == 0:
		return nil, errors.New("it is read-only")
	default:
		return info, nil
	}
}

// IsStream reports whether a path names a device, a pipe, or a descriptor that
// is open already, which may lead to a file that the shell is writing.
func IsStream(path string) bool {
	if path == "/dev/stdout" || path == "/dev/stderr" || strings.HasPrefix(path, "/dev/fd/") || strings.HasPrefix(path, "/proc/self/fd/") {
		return true
	}
	info, err := os.Stat(path)
	return err == nil && !info.IsDir() && !info.Mode().IsRegular()
}

// maxLinks ends the walk along a circle of links, which os.Stat then reports.
const maxLinks = 64

// target returns the absolute path that a write goes to, which need not exist.
func target(path string) string {
	for range maxLinks {
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			path = resolved
			break
		}
		link, err := os.Readlink(path)
		if err != nil {
			break
		}
		if !filepath.IsAbs(link) {
			link = filepath.Join(realFolder(filepath.Dir(path)), link)
		}
		path = link
	}
	return filepath.Join(realFolder(filepath.Dir(path)), filepath.Base(path))
}

// realFolder follows the links in as much of a path as exists.
func realFolder(path string) string {
	if resolved, err := realPath(path); err == nil {
		return resolved
	}
	if filepath.Dir(path) == path {
		return path
	}
	return filepath.Join(realFolder(filepath.Dir(path)), filepath.Base(path))
}

// SameFile reports whether two paths lead to one file, which need not exist yet.
func SameFile(a, b string) bool {
	a, b = target(a), target(b)
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return a == b || errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

func unwritable(path string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return &Diagnostic{File: path, Code: CodeUnwritable, Message: "cannot write the file: " + err.Error(), cause: err}
}
