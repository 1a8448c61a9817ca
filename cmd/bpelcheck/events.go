package main

import (
	"cmp"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
)

func init() { register(newEventsCommand) }

func newEventsCommand() *cobra.Command {
	opts, format := session.Options{NoDefaultRules: true}, "text"
	cmd := &cobra.Command{Use: "events [PATH...]", Short: "List the names that rules can use, with their source lines"}
	cmd.Flags().Var(oneOf(&format, "text", "json"), "format", "the format of the list")
	verbose := cmd.Flags().BoolP("verbose", "v", false, "list every name of every process in a folder, not a summary")
	file := outputFlag(cmd)
	folderFlags(cmd, &opts)
	mapFlag(cmd, &opts)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		subjects, r := session.Load(cmd.Context(), paths, opts)
		write := report.Events
		if format == "json" {
			write = report.EventsJSON
		} else if len(subjects) > 1 && !*verbose && (len(paths) == 0 || slices.ContainsFunc(paths, source.IsFolder)) {
			write = report.EventUsage
		}
		err := emit(cmd, *file, func(w io.Writer, opts report.Options) error { return write(w, subjects, opts) })
		return cmp.Or(err, complain(cmd, r))
	}
	return cmd
}
