package main

import (
	"fmt"
	"net"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/view/workbench"
)

func init() { register(newServeCommand) }

const (
	defaultPort = 8377
	// serveTimeout keeps one hard search from holding up the page.
	serveTimeout = 10 * time.Second
)

func newServeCommand() *cobra.Command {
	opts, port := session.Options{Timeout: serveTimeout}, defaultPort
	cmd := &cobra.Command{
		Use:   "serve [PATH]",
		Short: "Step through violations and build rules in a browser",
		Long: "Serve the workbench for a folder (default .) on this machine only. New rules are saved in the\n" +
			"first file of -r, or else in bpelcheck.yaml in that folder. Each search gets 10s unless --timeout is given.",
		Args: cobra.MaximumNArgs(1),
	}
	cmd.Flags().Var(number(&port, 0, 65535), "port", "the port to listen on, or 0 for any (default 8377, or any if that is taken)")
	rulesFlags(cmd, &opts)
	judgingFlags(cmd, &opts)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		server, err := workbench.NewServer(append(args, ".")[0], opts)
		if err != nil {
			return err
		}
		listener, err := listen(port)
		if err != nil && !cmd.Flags().Changed("port") {
			listener, err = listen(0)
		}
		if err != nil {
			return err
		}
		fmt.Fprintf(cmd.OutOrStdout(), "The workbench is at %s\nNew rules are saved in %s. Ctrl-C stops it.\n", server.Address(listener.Addr()), server.RulesFile())
		return server.Serve(cmd.Context(), listener)
	}
	return cmd
}

func listen(port int) (net.Listener, error) {
	return net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
}
