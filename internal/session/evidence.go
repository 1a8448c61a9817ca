package session

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/rules"
	"github.com/bpelcheck/bpelcheck/internal/source"
)

// This file records what a report rests on, so that somebody else can make it again.

// noteInputs remembers a subject's baseline, and the files that its activities and steps are written in.
func (c *session) noteInputs(s *rules.Subject) {
	files := map[string]bool{s.Baseline: true}
	info := s.Model.Info()
	for _, a := range info.Activities {
		files[a.File] = true
	}
	for i := range info.Steps {
		files[info.Steps[i].File] = true
	}
	delete(files, "")
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.Copy(c.inputs, files)
}

// attest gives the report its settings, and each input that is not among its processes.
func (c *session) attest() {
	for _, p := range c.report.Processes {
		delete(c.inputs, p.File)
	}
	for _, file := range slices.Concat(c.report.RulesFiles, slices.Sorted(maps.Keys(c.inputs))) {
		c.report.Inputs = append(c.report.Inputs, result.Input{File: file, SHA256: digest(file)})
	}
	c.report.Settings = c.opts.settings()
}

// digest is empty for what cannot be read again, such as a pipe.
func digest(file string) string {
	if !source.IsFile(file) {
		return ""
	}
	data, err := source.ReadFile(file, source.MaxSize)
	if err != nil {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(data))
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

// addSettings adds those that are given.
func (o *LogOptions) addSettings(settings map[string]any) {
	for name, value := range map[string]string{
		"model": o.Model, "case": o.Case, "activity": o.Activity, "time": o.Time, "resource": o.Resource, "lifecycle": o.Lifecycle, "time_format": o.TimeFormat,
	} {
		if value != "" {
			settings[name] = value
		}
	}
	if len(o.Ends) > 0 {
		settings["ends"] = o.Ends
	}
}
