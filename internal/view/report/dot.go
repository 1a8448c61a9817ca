package report

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/bpelcheck/bpelcheck/internal/session"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/view/dot"
	"github.com/bpelcheck/bpelcheck/internal/view/scene"
)

// DOTFiles writes a picture of each violation that is not suppressed into a
// folder, which it creates.
func DOTFiles(folder string, r *session.Report) error {
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return err
	}
	taken := map[string]int{}
	for _, p := range r.Processes {
		for _, result := range p.Results {
			if Status(result) != "violated" {
				continue
			}
			name := fileName(strings.TrimSuffix(filepath.Base(p.File), filepath.Ext(p.File))) + "." + fileName(result.Rule)
			key := strings.ToLower(name)
			taken[key]++
			if taken[key] > 1 {
				name += fmt.Sprintf(".%d", taken[key])
			}
			if err := source.Write(filepath.Join(folder, name+".dot"), func(w io.Writer) error { return DOT(w, p, result) }); err != nil {
				return err
			}
		}
	}
	return nil
}

// fileName keeps the letters and digits of a name, so that it can lead nowhere else.
func fileName(name string) string {
	words := strings.FieldsFunc(printable.Short(name, 60), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' })
	name = strings.Join(words, "-")
	if len(name) > 100 {
		name = strings.ToValidUTF8(name[:100], "")
	}
	return cmp.Or(name, "unnamed")
}

// DOT draws a result's counterexample, or else its witness, on its process.
func DOT(w io.Writer, p *session.Process, r *session.Result) error {
	caption := []string{p.Name + ": " + r.Rule + " (" + Status(r) + ")"}
	for _, text := range []string{r.English, r.Message} {
		caption = append(caption, wrap(printable.Short(text, 3*pageWidth), pageWidth-4)...)
	}
	shown, outcome := scene.OfResult(p.Info, r), ""
	if shown.Run != nil {
		outcome = Outcome(shown.Run)
	}
	return dot.Write(w, shown, caption, outcome)
}
