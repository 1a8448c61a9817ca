// Bpelcheck checks business processes against rules, and shows a run for each
// rule that is broken. See docs/commands.md.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/bpelcheck/bpelcheck/internal/graph"
	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
)

func main() {
	tuneMemory()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first Ctrl-C reports what was decided, and a second ends the program at once.
	context.AfterFunc(ctx, stop)
	os.Exit(run(ctx, os.Args[1:], os.Stdout, os.Stderr))
}

// commands make the subcommands.
var commands []func() *cobra.Command

// register adds a subcommand. Each file calls it from init.
func register(command func() *cobra.Command) { commands = append(commands, command) }

// An exitStatus ends a command that has already said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

// run runs a command line and returns its exit status.
func run(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use:   "bpelcheck",
		Short: "Check business processes against rules",
		Long: "bpelcheck checks every possible run of BPEL processes, BPMN diagrams and Petri nets against\n" +
			"your rules and its built-in checks, and shows a run for each rule that is broken.",
		Example:       "  bpelcheck check .\n  bpelcheck check orders/purchase.bpel -r rules.yaml\n  bpelcheck serve .",
		Version:       result.Version(),
		SilenceErrors: true,
		SilenceUsage:  true,

		PersistentPreRunE: protectInputs,
	}
	for _, command := range commands {
		root.AddCommand(command())
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see \"%s --help\"", err, cmd.CommandPath())
	})
	root.SetArgs(append([]string{}, args...))
	root.SetOut(stdout)
	root.SetErr(stderr)
	if len(args) == 0 {
		root.SetOut(stderr)
		root.InitDefaultHelpCmd()
		_ = root.Help() // the status says that something is wrong either way
		return result.ExitUnusable
	}
	return statusOf(execute(ctx, root), stderr)
}

func execute(ctx context.Context, root *cobra.Command) (err error) {
	defer source.Guard("", &err)
	return root.ExecuteContext(ctx)
}

func statusOf(err error, stderr io.Writer) int {
	if err == nil {
		return result.ExitClean
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	if _, ok := errors.AsType[*source.Diagnostic](err); ok {
		fmt.Fprint(stderr, source.Diagnostics("", err).Render())
	} else {
		fmt.Fprintln(stderr, "bpelcheck:", printable.Text(err.Error()))
	}
	if graph.IsLimit(err) {
		return result.ExitUndecided
	}
	return result.ExitUnusable
}
