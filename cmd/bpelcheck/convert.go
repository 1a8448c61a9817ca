package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/bpelcheck/bpelcheck/internal/checks"
	"github.com/bpelcheck/bpelcheck/propols"
)

func init() { register(newConvertCommand) }

func newConvertCommand() *cobra.Command {
	var to string
	cmd := &cobra.Command{
		Use:   "convert RULES --to yaml|owl",
		Short: "Convert a rules file between YAML and the PROPOLS ontology",
		Args:  cobra.ExactArgs(1),
	}
	cmd.Flags().Var(oneOf(&to, "yaml", "owl"), "to", "the form to write")
	file := outputFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if to == "" {
			return errors.New("say which form to write: --to yaml or --to owl")
		}
		rules, err := propols.Load(args[0], checks.Names()...)
		if err != nil {
			return err
		}
		if to == "yaml" {
			return emitBytes(cmd, *file, rules.YAML())
		}
		owl, err := rules.OWL()
		if err != nil {
			return err
		}
		return emitBytes(cmd, *file, owl)
	}
	return cmd
}
