package workbench

import (
	"embed"
	"fmt"
	"io/fs"
	"net/http"
	"path"
	"strings"
)

// editorFiles lie apart from the modules of the report, which so does not carry them.
//
//go:embed web/editor
var editorFiles embed.FS

// editorPage writes the net editor, which is a page of its own.
func editorPage(w http.ResponseWriter, _ *http.Request) {
	script, style := editorScript(), asset("web/style.css")+editorAsset("web/editor/editor.css")
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	fmt.Fprintf(w, pageHead, digest(script), digest(style), "'self'", style, "")
	fmt.Fprintf(w, "<script type=\"module\">%s</script>\n</body>\n</html>\n", script)
}

// editorScript joins the editor's modules, in a block of their own, to those of the workbench that they use.
func editorScript() string {
	var shared, own strings.Builder
	for _, name := range []string{"data.js", "dom.js", "kept.js"} {
		shared.WriteString(asset(path.Join("web", name)))
	}
	modules, _ := fs.Glob(editorFiles, "web/editor/*.js") // the pattern is valid
	for _, name := range modules {
		own.WriteString(editorAsset(name))
	}
	var script strings.Builder
	for line := range strings.Lines(shared.String() + "{\n" + own.String() + "editNets();\n}\n") {
		if !strings.HasPrefix(line, "import ") {
			script.WriteString(strings.TrimPrefix(line, "export "))
		}
	}
	return script.String()
}

func editorAsset(name string) string {
	data, _ := editorFiles.ReadFile(name) // it is embedded
	return strings.ReplaceAll(string(data), "\r", "")
}
