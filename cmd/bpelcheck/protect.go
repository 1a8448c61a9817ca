package main

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bpelcheck/bpelcheck/internal/source"
)

// A destination is a file that a command line asks to have written.
type destination struct {
	path string
	kind source.Output
}

// protectInputs runs before every command, and refuses outputs that would replace an input or each other.
func protectInputs(cmd *cobra.Command, args []string) error {
	outputs, err := destinations(cmd)
	if err != nil {
		return err
	}
	for i, o := range outputs {
		same := func(path string) bool { return path != "" && source.SameFile(path, o.path) }
		if err := source.CheckOutput(o.path, o.kind); err != nil {
			return err
		}
		switch {
		case slices.ContainsFunc(args, same) || same(flagText(cmd, "rules")) || o.kind != source.Baseline && same(flagText(cmd, "baseline")):
			return fmt.Errorf("%s is both an input and an output, so nothing was written", o.path)
		case same(flagText(cmd, "dot")) || slices.ContainsFunc(outputs[:i], func(other destination) bool { return same(other.path) }):
			return fmt.Errorf("two outputs go to %s, so nothing was written", o.path)
		}
	}
	return checkPictures(flagText(cmd, "dot"))
}

func destinations(cmd *cobra.Command) ([]destination, error) {
	all := []destination{{flagText(cmd, "write-baseline"), source.Baseline}}
	if cmd.Name() != "init" { // which replaces nothing at all
		all = append(all, destination{flagText(cmd, "output"), outputKind(cmd)})
	}
	reports, err := furtherReports(cmd)
	for _, r := range reports {
		all = append(all, destination{r.file, source.Report})
	}
	return slices.DeleteFunc(all, func(d destination) bool { return d.path == "" || d.path == "-" || source.IsStream(d.path) }), err
}

// outputKind says what the command writes to the file of -o.
func outputKind(cmd *cobra.Command) source.Output {
	kind := source.Output(cmd.Name() + " --to " + flagText(cmd, "to"))
	if kind == source.RulesInYAML || kind == source.RulesInOWL || kind == source.ExportedPNML {
		return kind
	}
	return source.Report
}

// checkPictures looks at every file that a picture could replace, because their names depend on the results.
func checkPictures(folder string) error {
	if source.Exists(folder) && !source.IsFolder(folder) {
		return fmt.Errorf("--dot needs a folder, but %s is a file, so nothing was written", folder)
	}
	entries, _ := source.ReadFolder(folder) // it need not exist yet
	for _, name := range entries {
		if !strings.EqualFold(filepath.Ext(name), ".dot") {
			continue
		}
		if err := source.CheckOutput(filepath.Join(folder, name), source.Report); err != nil {
			return err
		}
	}
	return nil
}

// flagText returns "" for a flag that the command does not have.
func flagText(cmd *cobra.Command, name string) string {
	if flag := cmd.Flags().Lookup(name); flag != nil {
		return flag.Value.String()
	}
	return ""
}
