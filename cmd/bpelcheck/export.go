package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/view/export"
)

func init() { register(newExportCommand) }

var exporters = map[string]func(context.Context, *export.Job) (*export.Result, error){
	"promela": export.Promela, "smv": export.SMV, "pnml": export.PNML,
}

func newExportCommand() *cobra.Command {
	opts, target := session.Options{NoDefaultRules: true}, ""
	cmd := &cobra.Command{
		Use:     "export FILE --to promela|smv|pnml",
		Short:   "Write a process, with the rules of -r, for another checker",
		Example: "  bpelcheck export order.bpel --to promela -r rules.yaml --rule paid-before-work -o m.pml\n  spin -a m.pml && gcc -o pan pan.c && ./pan -a",
		Args:    cobra.MinimumNArgs(1),
	}
	cmd.Flags().Var(oneOf(&target, "promela", "smv", "pnml"), "to", "the language to write")
	file := outputFlag(cmd)
	rulesFlags(cmd, &opts)
	folderFlags(cmd, &opts)
	modelFlags(cmd, &opts)
	engineFlag(cmd, &opts)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if target == "" {
			return errors.New("say which language to write: --to promela, smv or pnml")
		}
		opts.NoDefaultRules = len(opts.Only) == 0
		s, err := loadOne(cmd, paths, opts)
		if err != nil {
			return err
		}
		ctx, cancel := searchContext(cmd, opts)
		defer cancel()
		job := export.Of(s)
		result, err := exporters[target](ctx, job)
		if err != nil {
			return fmt.Errorf("%s: %w", s.File, err)
		}
		if result.Bounded {
			fmt.Fprintln(cmd.ErrOrStderr(), boundedWarning)
		}
		for _, why := range job.LeftOut {
			fmt.Fprintln(cmd.ErrOrStderr(), "warning:", why)
		}
		for _, name := range result.Omitted {
			fmt.Fprintf(cmd.ErrOrStderr(), "warning: the rule %q is left out, because %s cannot hold it\n", name, target)
		}
		return emitBytes(cmd, *file, result.Text)
	}
	return cmd
}
