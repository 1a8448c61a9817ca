// Package workbench shows results in a browser: as one HTML file that needs
// nothing else, and live, with a rule builder and a simulator.
//
// Both are the same page, whose modules are in web. It never makes markup of
// text, and its content security policy lets nothing run but its own script.
package workbench

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"html"
	"io"
	"io/fs"
	"strings"
	"time"

	"github.com/bpelcheck/bpelcheck/internal/result"
	"github.com/bpelcheck/bpelcheck/internal/view/report"
)

//go:embed web/*.js web/*.css
var web embed.FS

// HTML writes the report as one file. Each process is a block of JSON of its
// own, which the page parses only when the process is opened. These blocks lie
// within the attestation, so that each process is prepared once and then let go.
func HTML(w io.Writer, r *result.Report, opts report.Options) error {
	return writePage(w, report.RulesUsed(r)+" "+report.Summary(r), "'none'", func() error {
		a, o := newAttestation(r, time.Now()), newOverview(r, opts.Source)
		o.Date = a.Date
		if err := errors.Join(writeData(w, "overview", o), attestationTemplate.ExecuteTemplate(w, "head", a)); err != nil {
			return err
		}
		for i, p := range r.Processes {
			d := newDetail(p, opts.Source, "")
			if err := errors.Join(writeData(w, fmt.Sprint("process-", i), d), attestationTemplate.ExecuteTemplate(w, "process", a.process(p, d))); err != nil {
				return err
			}
		}
		return attestationTemplate.ExecuteTemplate(w, "foot", a)
	})
}

// writeData relies on the encoder to escape "<", so that no text can end the block.
func writeData(w io.Writer, id string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, "<script type=\"application/json\" id=\"%s\">%s</script>\n", id, data)
	return err
}

const pageHead = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src '%s'; style-src '%s'; img-src data:; connect-src %s; base-uri 'none'; form-action 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>bpelcheck</title>
<style>%s</style>
</head>
<body>
<noscript>%s The pictures need JavaScript.</noscript>
<div id="app"></div>
`

// writePage writes the page around its data. connect says whom it may talk to.
func writePage(w io.Writer, summary, connect string, data func() error) error {
	script, style := bundle(), asset("web/style.css")+asset("web/workbench.css")+asset("web/attestation.css")
	if _, err := fmt.Fprintf(w, pageHead, digest(script), digest(style), connect, style, html.EscapeString(summary)); err != nil {
		return err
	}
	if err := data(); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "<script type=\"module\">%s</script>\n</body>\n</html>\n", script)
	return err
}

// bundle joins the modules into one, because a single file cannot import. That
// works as long as each import is one line and no two modules declare one name.
func bundle() string {
	modules, _ := fs.Glob(web, "web/*.js") // the pattern is valid
	var script strings.Builder
	for _, name := range modules {
		for line := range strings.Lines(asset(name)) {
			if !strings.HasPrefix(line, "import ") {
				script.WriteString(strings.TrimPrefix(line, "export "))
			}
		}
	}
	return script.String() + "main();\n"
}

// asset drops the carriage returns of a checkout on Windows, as a browser does before it takes a digest.
func asset(name string) string {
	data, _ := web.ReadFile(name) // it is embedded
	return strings.ReplaceAll(string(data), "\r", "")
}

func digest(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "sha256-" + base64.StdEncoding.EncodeToString(sum[:])
}
