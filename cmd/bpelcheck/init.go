package main

import (
	"cmp"
	"fmt"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/view/starter"
)

func init() { register(newInitCommand) }

const noOrders = "No two messages or tasks always come in one order, so no file was written. The built-in checks need none."

func newInitCommand() *cobra.Command {
	opts := session.Options{NoDefaultRules: true}
	cmd := &cobra.Command{
		Use:   "init [PATH...]",
		Short: "Write a starter rules file from what holds today",
		Long: "Write bpelcheck.yaml in the working directory. For three or more processes (default .) it has the conventions that\n" +
			"most of them keep, with today's exceptions in bpelcheck-baseline.json. For fewer, it has the orders that each keeps.\n" +
			"An existing file is never overwritten.",
	}
	file := cmd.Flags().StringP("output", "o", rules.DefaultName, "the `FILE` to create, or - for standard output")
	folderFlags(cmd, &opts)
	modelFlags(cmd, &opts)
	cmd.RunE = func(cmd *cobra.Command, paths []string) error {
		if err := refuseExisting(*file); err != nil {
			return err
		}
		subjects, r := session.Load(cmd.Context(), paths, opts)
		unusable := complain(cmd, r)
		switch {
		case len(subjects) == 0:
			return unusable
		case len(subjects) < starter.MinProcesses:
			return cmp.Or(initOrders(cmd, subjects, *file, opts), unusable)
		}
		repository := &starter.Repository{Paths: paths, Options: opts, Subjects: subjects, File: *file}
		for _, d := range r.Errors {
			repository.Unreadable = append(repository.Unreadable, d.File)
		}
		return cmp.Or(initRepository(cmd, repository), unusable)
	}
	return cmd
}

func refuseExisting(file string) error {
	if source.HasEntry(file) {
		return fmt.Errorf("%s exists already, and init never overwrites; name another file with -o", file)
	}
	return nil
}

func initOrders(cmd *cobra.Command, subjects []*rules.Subject, file string, opts session.Options) error {
	processes, err := starter.ProposeAll(cmd.Context(), subjects, filepath.Dir(file), opts.Timeout)
	if err != nil {
		return err
	}
	text, count := starter.Write(processes, cmd.Flag("faults").Value.String())
	switch {
	case count == 0:
		fmt.Fprintln(cmd.ErrOrStderr(), noOrders)
		return nil
	case file == "-":
		return emitBytes(cmd, file, text)
	}
	return createRules(cmd, file, text, count)
}

func createRules(cmd *cobra.Command, file string, text []byte, count int) error {
	err := source.CreateFile(file, text)
	if err == nil {
		fmt.Fprintf(cmd.OutOrStdout(), "Wrote %s to %s. Keep those that matter, then run bpelcheck check.\n", printable.Count(count, "rule"), file)
	}
	return err
}

func initRepository(cmd *cobra.Command, r *starter.Repository) error {
	if err := refuseExisting(r.Baseline()); err != nil {
		return err
	}
	headlines, err := r.FindRules(cmd.Context())
	switch {
	case err != nil:
		return err
	case r.Count() == 0:
		fmt.Fprintln(cmd.ErrOrStderr(), noOrders)
		return nil
	case r.File == "-":
		return emitBytes(cmd, r.File, r.Text())
	}
	today := r.WriteBaseline(cmd.Context())
	if len(today.Errors) > 0 || today.Interrupted {
		return complain(cmd, today)
	}
	if len(headlines) == 0 {
		headlines = []string{"The processes share no convention, so each rule is about one of them."}
	}
	for _, line := range headlines {
		fmt.Fprintln(cmd.OutOrStdout(), printable.Line(line))
	}
	findings := map[bool]int{}
	for _, p := range today.Processes {
		for _, res := range p.Results {
			findings[res.IsBuiltin()] += len(res.Findings)
		}
	}
	fmt.Fprintf(cmd.OutOrStdout(), "\n%s accepts what is found today: %s of these rules, and %d of the built-in checks.\n",
		r.Baseline(), printable.Count(findings[false], "finding"), findings[true])
	if today.ExitStatus() != result.ExitClean {
		fmt.Fprintln(cmd.OutOrStdout(), "Some results are undecided, which no baseline accepts. bpelcheck check says why.")
	}
	return createRules(cmd, r.File, r.Text(), r.Count())
}
