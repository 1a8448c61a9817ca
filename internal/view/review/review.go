// Package review compares the processes in two files or folders, and writes what it finds.
package review

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/lang"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/search/diff"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A Review is the comparison of two files, or of two folders.
type Review struct {
	// Pairs leaves out the processes of a folder that have not changed.
	Pairs     []*Pair
	Unchanged int
	// Others are the changed files that are no process, but can affect one.
	Others []string
	// Problems are the reports of the inputs that could not be used.
	Problems []*result.Report

	folders bool
	opts    session.Options
}

// A Pair is the two versions of a process. One that is added or removed lacks a path.
type Pair struct {
	Paths [2]string
	*diff.Result
	subjects [2]*rules.Subject
}

// Paths compares two files, two folders process by process, or with
// opts.Compose two compositions. opts.Timeout applies to each pair.
func Paths(ctx context.Context, paths [2]string, opts session.Options) (*Review, error) {
	r := &Review{opts: opts, folders: source.IsFolder(paths[0]) && source.IsFolder(paths[1]) && !opts.Compose}
	if !r.folders {
		return r, r.compare(ctx, paths)
	}
	excludes, err := discover.NewExcludes(opts.Exclude)
	if err != nil {
		return nil, err
	}
	var processes, others [2]map[string]string
	for i, folder := range paths {
		processes[i], others[i], err = list(folder, excludes)
		if err != nil {
			return nil, err
		}
	}
	if len(processes[0])+len(processes[1]) == 0 {
		return nil, fmt.Errorf("no process found in %s or %s; folders are searched for %s", paths[0], paths[1], strings.Join(lang.Extensions(), " "))
	}
	for _, files := range match(others) {
		if !identical(files) {
			r.Others = append(r.Others, files[min(1, len(files[1]))])
		}
	}
	pairs := match(processes)
	if len(processes[0]) == 1 && len(processes[1]) == 1 && len(pairs) == 2 { // the only process, whatever its file is called
		pairs = [][2]string{{pairs[0][0], pairs[1][1]}}
	}
	for _, files := range pairs {
		switch {
		case files[0] == "" || files[1] == "":
			r.Pairs = append(r.Pairs, &Pair{Paths: files, Result: &diff.Result{Verdict: diff.Different}})
		case len(r.Others) == 0 && identical(files):
			r.Unchanged++
		default:
			if err := r.compare(ctx, files); err != nil {
				return nil, err
			}
		}
	}
	return r, nil
}

func (r *Review) compare(ctx context.Context, paths [2]string) error {
	p := &Pair{Paths: paths}
	for i, path := range paths {
		subjects, report := session.Load(ctx, []string{path}, r.opts)
		switch {
		case ctx.Err() != nil:
			p.Result, r.Pairs = &diff.Result{Verdict: diff.Undecided, Doubt: "the comparison was interrupted"}, append(r.Pairs, p)
			return nil //nolint:nilerr // the result says so
		case report.ExitStatus() != result.ExitClean && r.folders && identical(paths):
			r.Unchanged++
			return nil
		case report.ExitStatus() != result.ExitClean:
			r.Problems = append(r.Problems, report)
			return nil
		case len(subjects) != 1:
			return errors.New("diff needs two files or two folders")
		}
		p.subjects[i] = subjects[0]
	}
	if r.opts.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.opts.Timeout)
		defer cancel()
	}
	var err error
	p.Result, err = diff.Compare(ctx, [2]system.Model{p.subjects[0].Model, p.subjects[1].Model}, p.subjects[0].Config)
	if err != nil {
		return fmt.Errorf("%s: %w", paths[1], err)
	}
	if r.folders && p.Verdict == diff.Same && identical(paths) {
		r.Unchanged++
	} else {
		r.Pairs = append(r.Pairs, p)
	}
	return nil
}

// ExitStatus is that of the command.
func (r *Review) ExitStatus() int {
	has := func(v diff.Verdict) bool {
		return slices.ContainsFunc(r.Pairs, func(p *Pair) bool { return p.Verdict == v })
	}
	switch {
	case len(r.Problems) > 0:
		return result.ExitUnusable
	case has(diff.Different):
		return result.ExitViolated
	case has(diff.Undecided) || len(r.Others) > 0:
		return result.ExitUndecided
	}
	return result.ExitClean
}

func identical(files [2]string) bool {
	a, errA := source.ReadFile(files[0], source.MaxSize)
	b, errB := source.ReadFile(files[1], source.MaxSize)
	return errA == nil && errB == nil && bytes.Equal(a, b)
}

// companions end the names of the files that processes are deployed with.
var companions = strings.Fields(`.sbpel .bpelex .wsdl .xsd .xsl .xslt .xq .xqy .dvm .jca .task .rules .dmn .mplan .edl
	.componenttype composite.xml deploy.xml bpel.xml fault-policies.xml fault-bindings.xml`)

// list returns the processes of a folder and their companions, by their paths within it.
func list(folder string, excludes discover.Excludes) (processes, others map[string]string, err error) {
	files, failures := lang.Files([]string{folder}, excludes)
	if len(failures) > 0 {
		return nil, nil, fmt.Errorf("%s: %w", failures[0].Path, failures[0].Err)
	}
	processes, others = map[string]string{}, map[string]string{}
	for _, file := range files {
		processes[discover.Relative(folder, file)] = file
	}
	err = fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		file := filepath.Join(folder, name)
		if err != nil || name == "." {
			return err
		}
		skipped := strings.HasPrefix(entry.Name(), ".") || slices.ContainsFunc(excludes, func(glob string) bool {
			return discover.Matches(glob, name) || discover.Matches(glob, entry.Name()) || discover.Matches(glob, discover.Relative(".", file))
		})
		if skipped && entry.IsDir() {
			return fs.SkipDir
		}
		if !skipped && !entry.IsDir() && slices.ContainsFunc(companions, func(end string) bool { return strings.HasSuffix(strings.ToLower(name), end) }) {
			others[name] = file
		}
		return nil
	})
	return processes, others, err
}

// match pairs files by their paths, and the rest by their names where that is
// clear. The old files come first, and "" stands for one that a version lacks.
func match(files [2]map[string]string) (pairs [][2]string) {
	var loose [2]map[string][]string
	for i := range files {
		loose[i] = map[string][]string{}
		for name, file := range files[i] {
			if files[1-i][name] == "" {
				loose[i][filepath.Base(name)] = append(loose[i][filepath.Base(name)], file)
			}
		}
	}
	moved := func(name string) bool {
		return len(loose[0][filepath.Base(name)]) == 1 && len(loose[1][filepath.Base(name)]) == 1
	}
	for _, name := range slices.Sorted(maps.Keys(files[0])) {
		pair := [2]string{files[0][name], files[1][name]}
		if pair[1] == "" && moved(name) {
			pair[1] = loose[1][filepath.Base(name)][0]
		}
		pairs = append(pairs, pair)
	}
	for _, name := range slices.Sorted(maps.Keys(files[1])) {
		if files[0][name] == "" && !moved(name) {
			pairs = append(pairs, [2]string{"", files[1][name]})
		}
	}
	return pairs
}
