package session

import (
	"maps"
	"reflect"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
)

// This file records what a report rests on, so that somebody else can make it again.

// inputsOf lists a subject's file, and the others that its activities are written in.
func inputsOf(s *rules.Subject) []result.Input {
	inputs, seen := []result.Input{result.NewInput(s.File)}, map[string]bool{s.File: true, "": true}
	for _, a := range s.Model.Info().Activities {
		if !seen[a.File] {
			seen[a.File], inputs = true, append(inputs, result.NewInput(a.File))
		}
	}
	return inputs
}

func (c *session) noteBaseline(s *rules.Subject) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s.Baseline != "" && !slices.Contains(c.baselines, s.Baseline) {
		c.baselines = append(c.baselines, s.Baseline)
	}
}

// attest gives the report its settings, rules files and baselines.
func (c *session) attest() {
	slices.Sort(c.baselines)
	for _, file := range slices.Concat(c.report.RulesFiles, c.baselines) {
		c.report.Inputs = append(c.report.Inputs, result.NewInput(file))
	}
	c.report.Settings = c.opts.settings()
}

// settings leaves out what is left to the rules files, and what changes no result, such as Jobs.
func (o *Options) settings() map[string]any {
	settings := map[string]any{
		"rule": o.Only, "allow_unknown_events": o.AllowUnknownEvents, "exclude": o.Exclude, "map": o.Map, "max_states": o.MaxStates,
		"max_instances": o.Bounds.Instances, "max_compensations": o.Bounds.Compensations, "max_buffer": o.Bounds.Buffer,
		"fail_on": string(o.FailOn), "fail_on_vacuous": o.FailOnVacuous, "baseline": o.Baseline, "write_baseline": o.WriteBaseline,
	}
	maps.DeleteFunc(settings, func(_ string, value any) bool {
		v := reflect.ValueOf(value)
		return v.IsZero() || v.Kind() == reflect.Map && v.Len() == 0
	})
	maps.Copy(settings, map[string]any{"compose": o.Compose, "no_builtins": o.NoBuiltins, "data": "on", "engine": "fast"})
	if o.NoData {
		settings["data"] = "off"
	}
	if o.Reference {
		settings["engine"] = "reference"
	}
	if o.Faults != nil {
		settings["faults"] = o.Faults.String()
	}
	if o.Shard.Count > 0 {
		settings["shard"] = o.Shard.String()
	}
	if o.Timeout > 0 {
		settings["timeout"] = o.Timeout.String()
	}
	return settings
}
