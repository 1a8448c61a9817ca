package document

// A Report is everything that a check found out.
type Report struct {
	Version    int      `json:"version"`
	Tool       Tool     `json:"tool"`
	RulesFiles []string `json:"rules_files"`
	// Inputs are the rules files, the baselines, and the other files in which steps of the processes are written.
	Inputs []Input `json:"inputs"`
	// Settings are the options that can change a result, by the names of their flags with "_" for "-".
	Settings    map[string]any `json:"settings"`
	Processes   []Process      `json:"processes"`
	Errors      []Diagnostic   `json:"errors"`
	Warnings    []Diagnostic   `json:"warnings"`
	Stale       []Stale        `json:"stale"`
	Interrupted bool           `json:"interrupted"`
	// ExitStatus is that of the command.
	ExitStatus int `json:"exit_status"`
}

// A Tool is the program that made a report.
type Tool struct {
	Name    string `json:"name"`
	Version string `json:"version"`
}

// An Input is a file that verdicts rest on, with the digest of its bytes in hexadecimal.
type Input struct {
	File   string `json:"file"`
	SHA256 string `json:"sha256"`
}

// A Process is a process, diagram, net or composition with its results.
type Process struct {
	File string `json:"file"`
	Name string `json:"name"`
	// SHA256 is that of File.
	SHA256   string   `json:"sha256"`
	Warnings []string `json:"warnings"`
	// Wiring describes the wires of a composition.
	Wiring    []string `json:"wiring,omitempty"`
	LTSStates int      `json:"lts_states,omitempty"`
	Results   []Result `json:"results"`
	// Log is set if the file is an event log.
	Log *Log `json:"log,omitempty"`
}

// A Log describes an event log.
type Log struct {
	// Model is the file that its cases were held against.
	Model     string `json:"model,omitempty"`
	Cases     int    `json:"cases"`
	OpenCases int    `json:"open_cases"`
	Events    int    `json:"events"`
	Variants  int    `json:"variants"`
	// First and Last are its earliest and latest time.
	First string `json:"first,omitempty"`
	Last  string `json:"last,omitempty"`
}

// CaseCounts are what a Result adds on an event log.
type CaseCounts struct {
	// Cases counts those of the log, and JudgedCases those that the rule concerns.
	Cases          int `json:"cases"`
	JudgedCases    int `json:"judged_cases"`
	ViolatingCases int `json:"violating_cases"`
	// PendingCases counts the open ones that still owe something.
	PendingCases int `json:"pending_cases"`
	// ViolatingCaseIDs are in the order of the log.
	ViolatingCaseIDs []string `json:"violating_case_ids"`
	// Delay is set if a deadline is missed.
	Delay *Delay `json:"delay,omitempty"`
}

// A Delay says by how many seconds the late cases miss a deadline.
type Delay struct {
	Cases  int     `json:"cases"`
	Least  float64 `json:"least_seconds"`
	Median float64 `json:"median_seconds"`
	Most   float64 `json:"most_seconds"`
}

// A Result is the verdict of one rule or built-in check on one process.
type Result struct {
	Rule        string `json:"rule"`
	Description string `json:"description,omitempty"`
	English     string `json:"english"`
	// Severity is "error", "warning" or "note".
	Severity string `json:"severity"`
	// Verdict is "holds", "violated" or "undecided".
	Verdict    string     `json:"verdict"`
	Message    string     `json:"message"`
	Locations  []Location `json:"locations"`
	Findings   []Finding  `json:"findings"`
	Suppressed bool       `json:"suppressed"`
	Vacuous    bool       `json:"vacuous"`
	Bounded    bool       `json:"bounded"`
	States     int        `json:"states"`
	Faults     string     `json:"faults"`
	// Standing is "proved", "assuming", "bounded", "vacuous", "undecided", "baselined", "waived" or "violated".
	Standing string `json:"standing"`
	// Assumes says in sentences what a result that holds rests on.
	Assumes []string `json:"assumes"`
	// Limit says which limit stopped the search, if one did.
	Limit          string `json:"limit,omitempty"`
	Counterexample *Run   `json:"counterexample,omitempty"`
	Witness        *Run   `json:"witness,omitempty"`
	// Longest is the longest that an answer can take where a deadline is kept, such as "1m30s".
	Longest        string   `json:"longest,omitempty"`
	LongestSeconds *float64 `json:"longest_seconds,omitempty"`
	// CaseCounts is nil unless the file is an event log.
	*CaseCounts
}

// A Location is a line of a file.
type Location struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// A Finding is one offending activity. File and Line repeat its Location.
type Finding struct {
	File        string   `json:"file"`
	Line        int      `json:"line"`
	Location    Location `json:"location"`
	Activity    string   `json:"activity,omitempty"`
	Message     string   `json:"message"`
	Severity    string   `json:"severity"`
	Fingerprint string   `json:"fingerprint"`
	Suppressed  bool     `json:"suppressed"`
	// Reason says why it is suppressed.
	Reason string `json:"reason,omitempty"`
	// MissedBy is how late the answer comes in the run of a missed deadline. It is "forever", without seconds, if there is no bound.
	MissedBy        string   `json:"missed_by,omitempty"`
	MissedBySeconds *float64 `json:"missed_by_seconds,omitempty"`
	// Cases counts those of a log that have the finding.
	Cases int `json:"cases,omitempty"`
}

// A Run is a run of the unreduced process.
type Run struct {
	// Case names the case of a log that the run is.
	Case string `json:"case,omitempty"`
	// Outcome is "partial" for a path that stops where its point is made, and "open" for a case that has not ended.
	Outcome    string   `json:"outcome"`
	NeedsFault bool     `json:"needs_fault"`
	Assumed    []string `json:"assumed"`
	// Inputs are values from outside that lead to the run, such as "$order.amount = 12000".
	Inputs []string `json:"inputs,omitempty"`
	// Loop is the index of the step from which the run repeats for ever.
	Loop  *int   `json:"loop,omitempty"`
	Steps []Step `json:"steps"`
}

// A Step is one step of a Run.
type Step struct {
	Event    string `json:"event"`
	Activity string `json:"activity"`
	// ID is the activity's other name, such as the id of a BPMN element.
	ID       string  `json:"id,omitempty"`
	Process  string  `json:"process,omitempty"`
	File     string  `json:"file"`
	Line     int     `json:"line"`
	Remark   string  `json:"remark,omitempty"`
	Decisive bool    `json:"decisive,omitempty"`
	Values   []Value `json:"values,omitempty"`
	// Clock is the time since the run began, if the rule has a deadline.
	Clock        string   `json:"clock,omitempty"`
	ClockSeconds *float64 `json:"clock_seconds,omitempty"`
	// Time, in RFC 3339, and Resource are those of an event in a log.
	Time     string `json:"time,omitempty"`
	Resource string `json:"resource,omitempty"`
}

// A Value is what a variable or path holds from a step on.
type Value struct {
	Name  string `json:"name"`
	Value string `json:"value"`
	Input bool   `json:"input"`
}

// A Diagnostic is a mistake in an input, or a warning about it.
type Diagnostic struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column,omitempty"`
	Message string `json:"message"`
	Code    string `json:"code,omitempty"`
}

// A Stale is an entry of the baseline that no longer occurs.
type Stale struct {
	File        string `json:"file"`
	Rule        string `json:"rule"`
	Activity    string `json:"activity,omitempty"`
	Fingerprint string `json:"fingerprint"`
}
