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
	return streamJSON(w, frame, `  "processes"`, len(r.Processes), func(i int) any {
		return document.New(&result.Report{Processes: r.Processes[i : i+1]}).Processes[0]
	})
}

// streamJSON is writeJSON for a frame with an empty list, which gets n items one
// by one. The key of the list is given as it is written, with its indentation.
func streamJSON(w io.Writer, frame any, key string, n int, item func(i int) any) error {
	var text bytes.Buffer
	if err := writeJSON(&text, frame); err != nil {
		return err
	}
	opening, indent := "\n"+key+": [", key[:strings.IndexByte(key, '"')]
	head, tail, _ := strings.Cut(text.String(), opening)
	out := bufio.NewWriter(w) // a failed write shows in Flush
	fmt.Fprint(out, head, opening)
	enc := encoder(&text, indent+"  ")
	for i := range n {
		text.Reset()
		if err := enc.Encode(item(i)); err != nil {
			return err
		}
		after := ","
		if i == n-1 {
			after = "\n" + indent
		}
		fmt.Fprintf(out, "\n%s  %s%s", indent, bytes.TrimSpace(text.Bytes()), after)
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
