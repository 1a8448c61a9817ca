package report

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"strings"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/result/document"
)

// JSON writes the report for programs.
// It holds the text of only one process at a time.
func JSON(w io.Writer, r *result.Report, _ Options) error {
	bare := *r
	bare.Processes = nil
	frame := document.New(&bare)
	frame.ExitStatus = r.ExitStatus()
	var text bytes.Buffer
	if err := writeJSON(&text, frame); err != nil {
		return err
	}
	const opening, indent = "\n  \"processes\": [", "    "
	head, tail, _ := strings.Cut(text.String(), opening)
	out := bufio.NewWriter(w) // a failed write shows in Flush
	fmt.Fprint(out, head, opening)
	for i := range r.Processes {
		text.Reset()
		if err := encoder(&text, indent).Encode(document.New(&result.Report{Processes: r.Processes[i : i+1]}).Processes[0]); err != nil {
			return err
		}
		after := ","
		if i == len(r.Processes)-1 {
			after = "\n  "
		}
		fmt.Fprintf(out, "\n%s%s%s", indent, bytes.TrimSpace(text.Bytes()), after)
	}
	fmt.Fprint(out, tail)
	return out.Flush()
}

func writeJSON(w io.Writer, value any) error { return encoder(w, "").Encode(value) }

func encoder(w io.Writer, indent string) *json.Encoder {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	enc.SetIndent(indent, "  ")
	return enc
}

// each converts a list into one that is not nil.
func each[A, B any](list []A, convert func(A) B) []B {
	converted := make([]B, len(list))
	for i, a := range list {
		converted[i] = convert(a)
	}
	return converted
}
