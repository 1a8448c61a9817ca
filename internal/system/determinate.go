package system

// A Determinate is a Model in which the steps of a run settle every value, so that
// values can be shown beside a run that somebody chooses step by step.
type Determinate interface {
	// ValuesAlong gives [Run.Values] for the beginning of a run.
	ValuesAlong(steps []StepID) []Value
}
