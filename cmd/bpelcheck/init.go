package main

import (
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/view/starter"
)

func init() { register(newInitCommand) }

func newInitCommand() *cobra.Command {
	opts := session.Options{NoDefaultRules: true}
	cmd := &cobra.Command{
		Use:   "init [PATH...]",
		Short: "Write a starter rules file from the orders that hold today",
		Long: "Find ordering rules that the processes (default .) keep without being vacuous, and write them to\n" +
			"bpelcheck.yaml in the working directory. An existing file is never overwritten.",
	}
	file := cmd.Flags().StringP("output", "o", rules.DefaultName, "the `FILE` to create, or - for standard output")
	folderFlags(cmd, &opts)
	modelFlags(cmd, &opts)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if source.HasEntry(*file) {
			return fmt.Errorf("%s exists already, and init never overwrites; name another file with -o", *file)
		}
		subjects, r := session.Load(cmd.Context(), paths, opts)
		unusable := complain(cmd, r)
		if len(subjects) == 0 {
			return unusable
		}
		processes, err := starter.ProposeAll(cmd.Context(), subjects, filepath.Dir(*file), opts.Timeout)
		if err != nil {
			return err
		}
		text, count := starter.Write(processes, cmd.Flag("faults").Value.String())
		switch {
		case count == 0:
			fmt.Fprintln(cmd.ErrOrStderr(), "No two messages or tasks always come in one order, so no file was written. The built-in checks need none.")
		case *file == "-":
			err = emitBytes(cmd, *file, text)
		default:
			err = source.CreateFile(*file, text)
			if err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s to %s. Keep those that matter, then run bpelcheck check.\n", printable.Count(count, "rule"), *file)
			}
		}
		if err != nil {
			return err
		}
		return unusable
	}
	return cmd
}
