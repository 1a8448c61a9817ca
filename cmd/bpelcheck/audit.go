package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bpelcheck/bpelcheck/internal/eventlog"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

func init() { register(newAuditCommand) }

func newAuditCommand() *cobra.Command {
	c := &checkCommand{format: "text"}
	var logs session.LogOptions
	cmd := &cobra.Command{
		Use:   "audit LOG...",
		Short: "Check what really happened, as event logs tell it, against rules",
		Long: "Judge each case of event logs in XES or CSV, gzipped or not, by the rules that check proves of models.\n" +
			"With --model, events are named through the model's activities, and each case has to be one of its runs.\n\n" +
			"Reports and exit status are those of check.",
		Example: "  bpelcheck audit orders.csv -r rules.yaml\n  bpelcheck audit orders.xes.gz --model orders.bpmn --ends Ship --report html=audit.html",
		Args:    cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := protectLogs(cmd, logs.Options); err != nil {
				return err
			}
			return c.report(cmd, func() *result.Report { return session.Audit(cmd.Context(), paths, c.opts, logs) })
		},
	}
	f := cmd.Flags()
	f.SortFlags = false
	rulesFlags(cmd, &c.opts)
	f.StringVar(&logs.Model, "model", "", "the process, diagram or net in `FILE` that the cases should be runs of")
	f.StringArrayVar(&logs.Ends, "ends", nil, "a case without this `EVENT` is still open (repeatable)")
	f.StringVar(&logs.Case, "case", "", "the `COLUMN` or attribute that names the case")
	f.StringVar(&logs.Activity, "activity", "", "the `COLUMN` or attribute that names the activity")
	f.StringVar(&logs.Time, "time", "", "the `COLUMN` or attribute with the time")
	f.StringVar(&logs.Resource, "resource", "", "the `COLUMN` or attribute that names the performer")
	f.StringVar(&logs.Lifecycle, "lifecycle", "", "the `COLUMN` or attribute that says start or complete")
	f.StringVar(&logs.TimeFormat, "time-format", "", "the `FORMAT` of dates, such as dd/MM/yyyy, where day and month could be either")
	c.reportFlags(cmd)
	f.StringVar(&c.opts.Baseline, "baseline", "", "accept the violating cases recorded in `FILE`")
	f.BoolVar(&c.opts.NoBuiltins, "no-builtins", false, "do not ask whether the cases fit the model")
	modelFlags(cmd, &c.opts)
	return cmd
}

// protectLogs refuses an output that would replace a log, as "-o *.csv" asks for.
func protectLogs(cmd *cobra.Command, opts eventlog.Options) error {
	outputs, _ := destinations(cmd) // their mistakes have been reported
	for _, o := range outputs {
		if source.IsFile(o.path) && eventlog.IsLog(o.path, opts) {
			return fmt.Errorf("%s is an event log, so nothing was written; name another file, or delete this one first", o.path)
		}
	}
	return nil
}
