// Command bench runs bpelcheck and Spin side by side on generated processes, and
// prints their CPU times. It is for developers:
//
//	go run ./internal/testkit/bench [-spin=false] [-keep DIR] [FAMILY:SIZE[:RULE]...]
//
// bpelcheck runs the built-in checks and the rule named, or else all rules of the
// family. The ratio is that of the two tools on the named rule and nothing else.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/bpelcheck/bpelcheck/internal/testkit/generate"
)

var standard = []string{
	"wide:254:branch-in-order", "deep:1000:first-is-closed", "links:100:root-before-last", "saga:10:do-before-undo",
	"visible:12:all-in-order", "visible:11:some-ahead-of-next", "visible:10:ring-parity",
	"wide:1000", "wide:10000", "deep:1000", "deep:10000", "links:1024", "saga:100", "saga:1000", "saga:10000",
	"visible:2000:all-in-order", "visible:256:some-ahead-of-next", "visible:64:ring-parity", "mixed:18", "mixed-all:18", "flags:10", "flags:100",
	"rework:6", "rework:100", "complex:6", "complex:100", "reminders:4", "reminders:6", "flood:3", "flood:6",
}

// spinReach is the largest size of each family on which Spin is started.
var spinReach = map[string]int{"wide": 254, "deep": 1000, "links": 100, "saga": 11, "visible": 13}

var (
	withSpin = flag.Bool("spin", true, "run Spin too")
	keep     = flag.String("keep", "", "write the generated files to this `folder`")
)

func main() {
	flag.Parse()
	cases := flag.Args()
	if len(cases) == 0 {
		cases = standard
	}
	if err := run(cases); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(cases []string) error {
	scratch, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	binary, folder := filepath.Join(scratch, "bpelcheck"), scratch
	if _, _, err := measure(".", "go", "build", "-o", binary, "github.com/bpelcheck/bpelcheck/cmd/bpelcheck"); err != nil {
		return err
	}
	if *keep != "" {
		folder = *keep
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintln(table, "case\tCPU s\twall s\tMB\trule alone, CPU s\tSpin, CPU s\tratio")
	for _, name := range cases {
		row, err := compare(binary, filepath.Join(folder, strings.ReplaceAll(name, ":", "-")), name)
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		fmt.Fprintf(table, "%s\t%s\n", name, row)
	}
	return nil
}

func compare(binary, folder, name string) (string, error) {
	parts := append(strings.Split(name, ":"), "", "")
	size, err := strconv.Atoi(parts[1])
	family := generate.Families[parts[0]]
	if family == nil {
		family = generate.Diagrams[parts[0]]
	}
	if err != nil || family == nil || size < 3 {
		return "", errors.New("expected FAMILY:SIZE[:RULE], with a size of 3 or more")
	}
	b := family(size)
	if parts[2] != "" {
		b.Rules = slices.DeleteFunc(b.Rules, func(r generate.Rule) bool { return r.Name != parts[2] })
		if len(b.Rules) == 0 {
			return "", errors.New("the family has no such rule")
		}
	}
	file, text := b.File()
	if err := errors.Join(os.MkdirAll(folder, 0o755), write(folder, file, text), write(folder, "rules.yaml", b.YAML())); err != nil {
		return "", err
	}
	ours, err := runChecker(binary, folder, file, b.Rules)
	row := fmt.Sprintf("%.3f\t%.3f\t%d", ours.cpu.Seconds(), ours.wall.Seconds(), ours.bytes>>20)
	if err != nil || !*withSpin || parts[2] == "" || size > spinReach[parts[0]] {
		return row + "\t\t\t", err
	}
	alone, err := runChecker(binary, folder, file, b.Rules, "--no-builtins")
	if err != nil {
		return "", err
	}
	theirs, err := runSpin(folder, b.Promela(b.Rules[0]), b.Rules[0].Holds)
	return row + fmt.Sprintf("\t%.3f\t%.2f\t%.0f×", alone.cpu.Seconds(), theirs.Seconds(), float64(theirs)/float64(alone.cpu)), err
}

func write(folder, name, text string) error {
	return os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644)
}
