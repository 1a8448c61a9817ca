package report

import (
	"slices"

	"github.com/bpelcheck/bpelcheck/internal/result"
)

// repeatedGaps finds what several processes lack alike, such as one WSDL file.
// That is one finding: the first, which elsewhere gives the places of the repeated ones.
func repeatedGaps(r *result.Report) (repeated map[*result.Finding]bool, elsewhere map[*result.Finding][]result.Location) {
	repeated, elsewhere = map[*result.Finding]bool{}, map[*result.Finding][]result.Location{}
	first := map[sameness]*result.Finding{}
	for _, p := range currentFirst(r.Processes) {
		for _, res := range p.Results {
			if res.Rule != incompleteModel {
				continue
			}
			for _, f := range open(res) {
				same := sameAs(p, res, f)
				if shown := first[same]; shown == nil || slices.Contains(res.Findings, shown) {
					first[same] = f
				} else {
					repeated[f], elsewhere[shown] = true, append(elsewhere[shown], f.Location)
				}
			}
		}
	}
	return repeated, elsewhere
}
