package report

import (
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
)

// This file says what the verdicts rest on: the rules files and the assumptions.

// RulesUsed names the rules files in one line, or says that there were none.
func RulesUsed(r *result.Report) string {
	if len(r.RulesFiles) == 0 {
		return "No rules file was used."
	}
	return "Rules from " + printable.Line(strings.Join(r.RulesFiles, ", ")) + "."
}

// shownAssumptions are listed unless the report is verbose.
const shownAssumptions = 3

// abridge leaves out the middle of a long sentence, which is a list, and keeps its verb.
func abridge(sentence string) string {
	const head, tail = 6, 10
	words := strings.Fields(sentence)
	if len(words) <= head+tail+1 || strings.Count(sentence, ", ") < head {
		return sentence
	}
	return strings.Join(words[:head], " ") + " … " + strings.Join(words[len(words)-tail:], " ")
}

// assumptions has a line for each distinct assumption, with the results that rest on it.
func assumptions(processes []*result.Process, verbose bool) []string {
	var sentences []string
	users := map[string][]string{}
	for _, p := range processes {
		for _, r := range p.Results {
			user := printable.Short(r.Rule, pageWidth/2)
			if len(processes) > 1 {
				user += " in " + printable.Short(p.Name, pageWidth/2)
			}
			for _, sentence := range r.Assumes {
				users[sentence] = append(users[sentence], user)
				if len(users[sentence]) == 1 {
					sentences = append(sentences, sentence)
				}
			}
		}
	}
	var lines []string
	for i, sentence := range sentences {
		if i == shownAssumptions && !verbose {
			return append(lines, printable.Count(len(sentences)-i, "more thing")+"; --verbose shows everything.")
		}
		who := strings.Join(users[sentence], ", ")
		if !verbose {
			if n := len(users[sentence]); n > 2 {
				who = users[sentence][0] + " and " + printable.Count(n-1, "other")
			}
			sentence = printable.Short(abridge(sentence), maxField)
		}
		lines = append(lines, printable.Line(sentence)+" ["+who+"]")
	}
	return lines
}
