package main

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
	"github.com/bpelcheck/bpelcheck/internal/view/review"
)

func init() { register(newDiffCommand) }

func newDiffCommand() *cobra.Command {
	opts := session.Options{NoDefaultRules: true}
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Say whether an edit changes what a process does",
		Long: "Compare two versions of a process, or two folders of processes. Say what has changed, and show\n" +
			"a run that only one version allows, with the inputs that lead to it, in each direction.\n\n" +
			"Exit status: 0 there is no difference; 1 there is one; 2 unusable input; 3 undecided.",
		Args: cobra.ExactArgs(2),
	}
	file := outputFlag(cmd)
	cmd.Flags().BoolP("verbose", "v", false, "show every change and every step")
	folderFlags(cmd, &opts)
	modelFlags(cmd, &opts)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		r, err := review.Paths(cmd.Context(), [2]string(paths), opts)
		if err != nil {
			return err
		}
		for _, problem := range r.Problems {
			if err := report.Diagnostics(cmd.ErrOrStderr(), problem, report.Options{}); err != nil {
				return err
			}
		}
		if slices.ContainsFunc(r.Pairs, func(p *review.Pair) bool { return p.Bounded }) {
			fmt.Fprintln(cmd.ErrOrStderr(), boundedWarning)
		}
		if len(r.Pairs)+r.Unchanged > 0 {
			err = emit(cmd, *file, r.Write)
		}
		if err == nil && r.ExitStatus() != result.ExitClean {
			return exitStatus(r.ExitStatus())
		}
		return err
	}
	return cmd
}
