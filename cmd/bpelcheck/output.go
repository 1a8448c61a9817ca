package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
)

// emit writes to a file, whose folder it creates, or for "" and "-" to standard output.
func emit(cmd *cobra.Command, path string, write func(io.Writer, report.Options) error) error {
	opts := report.Options{Version: result.Version(), Verbose: flagText(cmd, "verbose") == "true", Source: report.Source(flagText(cmd, "source"))}
	if path == "" || path == "-" {
		opts.Color = isTerminal(cmd.OutOrStdout()) && os.Getenv("NO_COLOR") == ""
		return buffered(cmd.OutOrStdout(), opts, write)
	}
	return source.Write(path, func(w io.Writer) error { return buffered(w, opts, write) })
}

func buffered(w io.Writer, opts report.Options, write func(io.Writer, report.Options) error) error {
	b := bufio.NewWriterSize(w, 64<<10)
	if err := write(b, opts); err != nil {
		return err
	}
	return b.Flush()
}

// emitBytes is emit for what is already made.
func emitBytes(cmd *cobra.Command, path string, data []byte) error {
	return emit(cmd, path, func(w io.Writer, _ report.Options) error {
		_, err := w.Write(source.Stamp(data, outputKind(cmd)))
		return err
	})
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// complain shows a report's errors and warnings, and returns its status unless that is 0.
func complain(cmd *cobra.Command, r *result.Report) error {
	if err := report.Diagnostics(cmd.ErrOrStderr(), r, report.Options{}); err != nil {
		return err
	}
	if status := r.ExitStatus(); status != result.ExitClean {
		return exitStatus(status)
	}
	return nil
}

// loadOne reads the one process, or the composition, that a command is about.
func loadOne(cmd *cobra.Command, paths []string, opts session.Options) (*rules.Subject, error) {
	subjects, r := session.Load(cmd.Context(), paths, opts)
	if err := complain(cmd, r); err != nil {
		return nil, err
	}
	if len(subjects) != 1 {
		return nil, fmt.Errorf("%s needs one process, but there are %d; name a single file, or add --compose", cmd.Name(), len(subjects))
	}
	return subjects[0], nil
}

// searchContext ends when the time of --timeout is up.
func searchContext(cmd *cobra.Command, opts session.Options) (context.Context, context.CancelFunc) {
	if opts.Timeout == 0 {
		return context.WithCancel(cmd.Context())
	}
	return context.WithTimeout(cmd.Context(), opts.Timeout)
}
