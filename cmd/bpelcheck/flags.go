package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/system"
)

// A value is a flag that checks its text as it is set.
type value struct {
	kind, text string
	set        func(string) error
}

func (v *value) String() string { return v.text }
func (v *value) Type() string   { return v.kind }

func (v *value) Set(text string) error {
	v.text = text
	return v.set(text)
}

// choice is a flag that takes one of a few words.
func choice(initial string, words []string, set func(string)) *value {
	return &value{strings.Join(words, "|"), initial, func(word string) error {
		if !slices.Contains(words, word) {
			return fmt.Errorf("it must be one of %s", strings.Join(words, ", "))
		}
		set(word)
		return nil
	}}
}

// oneOf is a choice that is kept as it is spelt.
func oneOf(word *string, words ...string) *value {
	return choice(*word, words, func(w string) { *word = w })
}

// number is a flag that takes a whole number within a range.
func number(n *int, least, most int) *value {
	return &value{"N", "", func(text string) (err error) {
		*n, err = strconv.Atoi(text)
		if err != nil || *n < least || *n > most {
			if most == math.MaxInt {
				return fmt.Errorf("it must be a whole number, at least %d", least)
			}
			return fmt.Errorf("it must be a whole number from %d to %d", least, most)
		}
		return nil
	}}
}

// maxBound is far above any bound whose states could be searched.
const maxBound = 100

// mapFlag says where imports lie.
func mapFlag(cmd *cobra.Command, opts *session.Options) {
	cmd.Flags().Var(&value{"PREFIX=DIR", "", func(text string) error {
		prefix, dir, ok := strings.Cut(text, "=")
		if !ok || prefix == "" {
			return errors.New("write it as PREFIX=DIR, such as oramds:/apps=../mds/apps")
		}
		if !source.IsFolder(dir) {
			return fmt.Errorf("%q is not a folder", dir)
		}
		if opts.Map == nil {
			opts.Map = map[string]string{}
		}
		opts.Map[prefix] = dir
		return nil
	}}, "map", "the folder that holds the imports whose location starts with PREFIX (repeatable)")
}

// modelFlags say which runs a model has, and how long a search of them may take.
func modelFlags(cmd *cobra.Command, opts *session.Options) {
	mapFlag(cmd, opts)
	f := cmd.Flags()
	f.Var(choice("", system.FaultsWords, func(word string) {
		mode, _ := system.ParseFaults(word)
		opts.Faults = &mode
	}), "faults", "which faults can happen (default auto, or what the rules file says)")
	f.Var(choice("on", []string{"on", "off"}, func(word string) { opts.NoData = word == "off" }),
		"data", "follow the values that steer the process; off makes every condition a free choice")
	defaults := system.Bounds{}.OrDefault()
	bound := func(n *int, name, usage string, initial int) {
		f.Var(number(n, 1, maxBound), name, fmt.Sprintf("%s (default %d)", usage, initial))
	}
	bound(&opts.Bounds.Instances, "max-instances", "concurrent instances of a handler, loop body or process", defaults.Instances)
	bound(&opts.Bounds.Compensations, "max-compensations", "completed instances of a scope that are remembered one by one", defaults.Compensations)
	bound(&opts.Bounds.Buffer, "max-buffer", "messages in transit on one wire of a composition", defaults.Buffer)
	f.Var(number(&opts.MaxStates, 0, math.MaxInt), "max-states", "give up a search after so many states")
	f.Var(&value{"D", "", func(text string) (err error) {
		opts.Timeout, err = time.ParseDuration(text)
		if err != nil || opts.Timeout < 0 {
			return errors.New("write it with a unit, such as 3s or 2m")
		}
		return nil
	}}, "timeout", "give up a search after so long, such as 3s")
}

// folderFlags say which files are read, and whether they form one system.
func folderFlags(cmd *cobra.Command, opts *session.Options) {
	cmd.Flags().StringArrayVar(&opts.Exclude, "exclude", nil, "leave out the files and folders that match `GLOB` (repeatable)")
	cmd.Flags().BoolVar(&opts.Compose, "compose", false, "take the processes as one system whose partners exchange messages")
}

func shardFlag(cmd *cobra.Command, opts *session.Options) {
	cmd.Flags().Var(&value{"K/N", "", func(text string) error {
		k, n, _ := strings.Cut(text, "/")
		if number(&opts.Shard.Count, 1, math.MaxInt).Set(n) != nil || number(&opts.Shard.Number, 1, opts.Shard.Count).Set(k) != nil {
			return errors.New("write it as K/N with K from 1 to N, such as 2/4")
		}
		return nil
	}}, "shard", "check only part K of N of the processes, as one of N jobs")
}

// rulesFlags say which rules are used.
func rulesFlags(cmd *cobra.Command, opts *session.Options) {
	f := cmd.Flags()
	f.VarP(&value{"FILE", "", func(path string) error {
		opts.Rules = append(opts.Rules, rules.Source{Path: path})
		return nil
	}}, "rules", "r", "a rules file, in YAML or OWL (repeatable)")
	f.StringArrayVar(&opts.Only, "rule", nil, "use only the rule with this `NAME` (repeatable)")
	f.BoolVar(&opts.AllowUnknownEvents, "allow-unknown-events", false, "accept names in rules that match nothing")
}

// outputFlag returns the file to write to, which is empty for standard output.
func outputFlag(cmd *cobra.Command) *string {
	return cmd.Flags().StringP("output", "o", "", "write to `FILE` instead of standard output")
}

func engineFlag(cmd *cobra.Command, opts *session.Options) {
	cmd.Flags().Var(choice("fast", []string{"fast", "reference"}, func(word string) { opts.Reference = word == "reference" }),
		"engine", "reference builds the whole state space, with no reductions")
}
