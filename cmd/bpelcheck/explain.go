package main

import (
	"cmp"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
)

func init() { register(newExplainCommand) }

var errNoRules = errors.New("there is no " + rules.DefaultName + " here or above; name a rules file with -r")

func newExplainCommand() *cobra.Command {
	var opts session.Options
	cmd := &cobra.Command{
		Use:   "explain -r RULES",
		Short: "Say each rule in plain English, with a run that keeps it and one that breaks it",
	}
	rulesFlags(cmd, &opts)
	cmd.Flags().BoolP("verbose", "v", false, "do not shorten long rules")
	file := outputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		for _, path := range paths {
			opts.Rules = append(opts.Rules, rules.Source{Path: path})
		}
		rules, r := session.LoadRules(opts)
		if len(r.RulesFiles) == 0 {
			return errNoRules
		}
		err := emit(cmd, *file, func(w io.Writer, opts report.Options) error { return report.Explanations(w, rules, opts) })
		return cmp.Or(err, complain(cmd, r))
	}
	return cmd
}
