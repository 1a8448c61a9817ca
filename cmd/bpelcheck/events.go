package main

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
)

func init() { register(newEventsCommand) }

func newEventsCommand() *cobra.Command {
	opts, format := session.Options{NoDefaultRules: true}, "text"
	cmd := &cobra.Command{Use: "events [PATH...]", Short: "List the names that rules can use, with their source lines"}
	cmd.Flags().Var(oneOf(&format, "text", "json"), "format", "the format of the list")
	file := outputFlag(cmd)
	folderFlags(cmd, &opts)
	mapFlag(cmd, &opts)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		subjects, r := session.Load(cmd.Context(), paths, opts)
		write := report.Events
		if format == "json" {
			write = report.EventsJSON
		}
		err := emit(cmd, *file, func(w io.Writer, opts report.Options) error { return write(w, subjects, opts) })
		return cmp.Or(err, complain(cmd, r))
	}
	return cmd
}
