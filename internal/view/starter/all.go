package starter

import (
	"context"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/discover"
)

// ProposeAll proposes rules for each subject, with its path from the folder.
// The timeout, unless zero, is for each of them.
func ProposeAll(ctx context.Context, subjects []*rules.Subject, folder string, timeout time.Duration) ([]Process, error) {
	processes := make([]Process, len(subjects))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, s := range subjects {
		group.Go(func() (err error) {
			defer source.Guard(s.File, &err)
			limited, cancel := ctx, func() {}
			if timeout != 0 {
				limited, cancel = context.WithTimeout(ctx, timeout)
			}
			defer cancel()
			processes[i] = Process{Path: discover.Relative(folder, s.File), Proposals: Propose(limited, s.Model, s.Config)}
			return ctx.Err()
		})
	}
	return processes, group.Wait()
}
