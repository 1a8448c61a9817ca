package source

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// An Output is a kind of file that the program writes.
type Output string

// The kinds of output. The last three are inputs too, and so carry a [Stamp].
const (
	Report       Output = "report"
	Baseline     Output = "baseline"
	RulesInYAML  Output = "convert --to yaml"
	RulesInOWL   Output = "convert --to owl"
	ExportedPNML Output = "export --to pnml"
)

// CheckOutput refuses a path at which an output would replace what people
// wrote: a process, WSDL, schema, descriptor, ontology or rules file, known by
// its name or its content. Only a baseline may replace a baseline.
func CheckOutput(path string, kind Output) error {
	if IsStream(path) {
		return nil
	}
	file := target(path)
	old, err := writable(file)
	if old == nil || old.Size() == 0 {
		if err == nil && kind != ExportedPNML && protectedExtensions[extension(path)] == aProcess {
			return Errorf(path, 0, CodeUnwritable, "this is the name of a process, so nothing was written; name another file")
		}
		return unwritable(path, err)
	}
	text, err := leadingText(file)
	if err != nil {
		return unwritable(path, err)
	}
	if what := protected(text, kind, path, file); what != "" {
		return Errorf(path, 0, CodeUnwritable, "this output would replace %s, so nothing was written; name another file, or delete this one first", what)
	}
	return nil
}

func leadingText(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, MaxSize))
	if err != nil {
		return "", err
	}
	data, _, err = dropMark(path, data)
	return newFile(path, data).Text, err
}

const (
	aProcess    = "a process"
	aRulesFile  = "a rules file"
	anOntology  = "an ontology"
	aDescriptor = "a descriptor"
)

var protectedExtensions = map[string]string{
	".bpel": aProcess, ".sbpel": aProcess, ".bwp": aProcess, ".bpmn": aProcess, ".bpmn2": aProcess,
	".pnml": aProcess, ".owfn": aProcess, ".rybu": aProcess,
	".wsdl": "a WSDL file", ".xsd": "a schema", ".yaml": aRulesFile, ".yml": aRulesFile,
	".owl": anOntology, ".rdf": anOntology, ".ttl": anOntology,
	".jca": aDescriptor, ".mplan": aDescriptor, ".task": aDescriptor, ".dmn": aDescriptor, ".form": aDescriptor,
}

func extension(name string) string { return strings.ToLower(filepath.Ext(name)) }

// IsInput reports whether a check might read a file, going by its name.
func IsInput(name string) bool {
	ext := extension(name)
	return protectedExtensions[ext] != "" || ext == ".xml" || ext == ".json"
}

var (
	// Any XML may be a model or a descriptor, unless its root is that of a report or a picture.
	xmlReport = regexp.MustCompile(`^(?:<\?[^>]*>\s*|<!--(?:-?[^-])*-->\s*)*<(?:!DOCTYPE )?(?:html|svg|testsuites)[\s/>]`)
	xmlStart  = regexp.MustCompile(`^<[?!\pL_]`)
	rulesKey  = regexp.MustCompile(`(?m)^[ {]*["']?(?:rules|waivers)["']? *:`)
	owfnStart = regexp.MustCompile(`^(?:\{[^}]*\}\s*)*(?:PLACE|INTERFACE)\s`)
)

// protected says what a file is, or returns "" if an output of this kind may replace it.
func protected(text string, kind Output, names ...string) string {
	if isStamped(text, kind) {
		return ""
	}
	var keys struct{ Rules, Waivers, Findings, Processes, Runs json.RawMessage }
	isJSON := json.Unmarshal([]byte(text), &keys) == nil
	switch {
	case keys.Findings != nil && kind != Baseline:
		return "a baseline"
	case keys.Findings != nil || keys.Processes != nil || keys.Runs != nil:
		return ""
	case keys.Rules != nil || keys.Waivers != nil:
		return aRulesFile
	}
	for _, name := range names {
		if what := protectedExtensions[extension(name)]; what != "" {
			return what
		}
	}
	text = strings.TrimLeft(text, space)
	switch {
	case isJSON || xmlReport.MatchString(text):
		return ""
	case xmlStart.MatchString(text):
		return "an XML file that is no report"
	case owfnStart.MatchString(text):
		return aProcess
	case rulesKey.MatchString(text[:min(len(text), 8<<20)]): // no rules file is longer
		return aRulesFile
	}
	return ""
}

// Stamp ends a converted or exported file with a comment that holds its
// checksum. The same command may then replace it, until somebody edits it.
func Stamp(data []byte, kind Output) []byte {
	if kind == Report || kind == Baseline {
		return data
	}
	// A comment in XML cannot hold two hyphens, so the flag is left to the checksum.
	command, _, _ := strings.Cut(string(kind), " ")
	sum := sha256.Sum256(append([]byte(kind), data...))
	comment := fmt.Sprintf("Written by bpelcheck %s, checksum %x", command, sum[:8])
	if kind == RulesInYAML {
		return fmt.Appendf(data, "# %s\n", comment)
	}
	return fmt.Appendf(data, "<!-- %s -->\n", comment)
}

func isStamped(text string, kind Output) bool {
	body := text[:strings.LastIndexByte(strings.TrimSuffix(text, "\n"), '\n')+1]
	return body != "" && string(Stamp([]byte(body), kind)) == text
}
