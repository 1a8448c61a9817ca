package main

import (
	"fmt"
	"io"
	"math"

	"github.com/spf13/cobra"

	"github.com/bpelcheck/bpelcheck/internal/search/engine"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
)

func init() { register(newRunsCommand) }

const boundedWarning = "warning: this covers the runs within the bounds of the model; --max-instances and its like raise them"

func newRunsCommand() *cobra.Command {
	opts, maxLength := session.Options{NoDefaultRules: true}, -1
	cmd := &cobra.Command{
		Use:   "runs FILE",
		Short: "List the runs of a process that end",
		Long:  "List the runs that end, sorted, one a line: the messages and calls, then \" => \" and the outcome.",
		Args:  cobra.MinimumNArgs(1),
	}
	cmd.Flags().Var(number(&maxLength, 0, math.MaxInt), "max-length", "list only runs with at most so many listed steps")
	file := outputFlag(cmd)
	folderFlags(cmd, &opts)
	modelFlags(cmd, &opts)
	engineFlag(cmd, &opts)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		s, err := loadOne(cmd, paths, opts)
		if err != nil {
			return err
		}
		ctx, cancel := searchContext(cmd, opts)
		defer cancel()
		lines, bounded, err := engine.Runs(ctx, s.Model, s.Config, maxLength)
		if err != nil {
			return fmt.Errorf("%s: %w", s.File, err)
		}
		if bounded {
			fmt.Fprintln(cmd.ErrOrStderr(), boundedWarning)
		}
		return emit(cmd, *file, func(w io.Writer, _ report.Options) error {
			for _, line := range lines {
				if _, err := fmt.Fprintln(w, printable.Line(line)); err != nil {
					return err
				}
			}
			return nil
		})
	}
	return cmd
}
