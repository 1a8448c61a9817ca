package report

import (
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/source"
	"github.com/bpelcheck/bpelcheck/internal/source/printable"
	"github.com/bpelcheck/bpelcheck/internal/view/dot"
	"github.com/bpelcheck/bpelcheck/internal/view/scene"
)

// DOTFiles writes a picture of each violation that is not suppressed into a
// folder, which it creates.
func DOTFiles(folder string, r *result.Report) error {
	if err := source.MakeFolder(folder); err != nil {
		return err
	}
	taken := map[string]int{}
	for _, p := range r.Processes {
		for _, res := range p.Results {
			if Status(res) != "violated" {
				continue
			}
			name := fileName(strings.TrimSuffix(filepath.Base(p.File), filepath.Ext(p.File))) + "." + fileName(res.Rule)
			key := strings.ToLower(name)
			taken[key]++
			if taken[key] > 1 {
				name += fmt.Sprintf(".%d", taken[key])
			}
			if err := source.Write(filepath.Join(folder, name+".dot"), func(w io.Writer) error { return DOT(w, p, res) }); err != nil {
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
func DOT(w io.Writer, p *result.Process, r *result.Result) error {
	caption := []string{p.Name + ": " + r.Rule + " (" + Status(r) + ")"}
	for _, text := range []string{r.English, r.Message} {
		caption = append(caption, wrap(printable.Short(text, 3*pageWidth), pageWidth-4)...)
	}
	shown, outcome := scene.OfResult(p.Info, r), ""
	if shown.Run != nil {
		outcome = shown.Run.Ending()
	}
	return dot.Write(w, shown, caption, outcome)
}
