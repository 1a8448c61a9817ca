package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/testkit/generate"
)

// A cost is what one run of a program took.
type cost struct {
	cpu, wall time.Duration
	bytes     int64
}

func measure(folder string, command ...string) (output []byte, c cost, err error) {
	cmd := exec.Command(command[0], command[1:]...)
	var stderr bytes.Buffer
	cmd.Dir, cmd.Stderr = folder, &stderr
	resetPeak()
	start := time.Now()
	output, err = cmd.Output()
	if s := cmd.ProcessState; s != nil {
		c = cost{s.UserTime() + s.SystemTime(), time.Since(start), peakBytes(s)}
	}
	if err != nil {
		err = fmt.Errorf("%s: %w: %s", command[0], err, stderr.Bytes())
	}
	return output, c, err
}

// repeats is how often bpelcheck is run; the median counts.
const repeats = 5

// runChecker times the whole command, and checks its verdicts.
func runChecker(binary, folder, file string, rules []generate.Rule, flags ...string) (cost, error) {
	costs := make([]cost, repeats)
	for i := range costs {
		output, c, err := measure(folder, append([]string{binary, "check", file, "-r", "rules.yaml", "--format", "json"}, flags...)...)
		if exit, ok := errors.AsType[*exec.ExitError](err); err != nil && (!ok || exit.ExitCode() != 1) {
			return c, err
		}
		if err := verify(output, rules); err != nil {
			return c, err
		}
		costs[i] = c
	}
	slices.SortFunc(costs, func(a, b cost) int { return cmp.Compare(a.cpu, b.cpu) })
	return costs[repeats/2], nil
}

func verify(output []byte, rules []generate.Rule) error {
	var report struct {
		Processes []struct {
			Results []struct{ Rule, Verdict string }
		}
	}
	if err := json.Unmarshal(output, &report); err != nil {
		return err
	}
	for i, r := range report.Processes[0].Results {
		if r.Verdict == "undecided" || i < len(rules) && (r.Verdict == "holds") != rules[i].Holds {
			return fmt.Errorf("the verdict of %s is %s", r.Rule, r.Verdict)
		}
	}
	return nil
}

// runSpin returns the CPU time to generate, compile and run the verifier, with
// whichever level of optimisation makes that least.
func runSpin(folder, model string, holds bool) (time.Duration, error) {
	if err := write(folder, "model.pml", model); err != nil {
		return 0, err
	}
	var totals []time.Duration
	for _, level := range [][2]string{{"-O0", "-w20"}, {"-O2", "-w26"}} {
		var total time.Duration
		var output []byte
		for _, command := range [][]string{
			{"spin", "-a", "model.pml"},
			{"gcc", level[0], "-DSAFETY", "-DVECTORSZ=4096", "-o", "pan", "pan.c"},
			{"./pan", "-n", "-m100000", level[1]},
		} {
			var c cost
			var err error
			output, c, err = measure(folder, command...)
			if err != nil {
				return 0, err
			}
			total += c.cpu
		}
		if text := string(output); strings.Contains(text, "errors: 0") != holds || strings.Contains(text, "too small") {
			return 0, fmt.Errorf("the verdict of Spin differs:\n%s", text)
		}
		totals = append(totals, total)
	}
	return slices.Min(totals), nil
}
