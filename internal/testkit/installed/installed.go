// Package installed finds the programs that tests compare against.
package installed

import (
	"os"
	"os/exec"
	"testing"
)

// Program returns the path of a program. Without it the test is skipped, or with
// CI=true fails, so that a pipeline cannot pass by testing less.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	switch {
	case err == nil:
	case os.Getenv("CI") == "true":
		t.Fatal(err)
	default:
		t.Skip(err)
	}
	return path
}
