// Package internal_test holds the module to the layout that docs/architecture.md describes.
package internal_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/bpelcheck/bpelcheck/"

// layers lists the folders from the top down. A package belongs to the longest
// folder that holds it, and may import its own layer and those below.
var layers = [][]string{
	{"internal/testkit"}, // on top, so that only tests can import it
	{"cmd"},
	{"internal/view"},
	{"check"},
	{"internal/session", "internal/gate"},
	{"internal/checks", "internal/audit"},
	{"internal/rules"},
	{"internal/result"}, // above the languages and searches, which know nothing of reports
	{"internal/deploy"},
	{"bpel", "internal/lang", "internal/eventlog"},
	{"internal/deploy/project"}, // what descriptors say, which readers need
	{"internal/search"},
	{"internal/data"},
	{"propols", "compose", "patterns", "lts", "fsa"},
	{"internal/system", "internal/graph", "internal/source"},
}

// layerOf returns the index in layers of a package, or -1.
func layerOf(pkg string) int {
	for ; pkg != "."; pkg = path.Dir(pkg) {
		if i := slices.IndexFunc(layers, func(l []string) bool { return slices.Contains(l, pkg) }); i >= 0 {
			return i
		}
	}
	return -1
}

func TestImportsPointDown(t *testing.T) {
	for _, f := range goFiles(t) {
		if f.test {
			continue
		}
		from := layerOf(f.pkg)
		assert.NotEqual(t, -1, from, "%s is in no layer", f.pkg)
		for _, spec := range f.Imports {
			pkg, ours := strings.CutPrefix(importPath(spec), module)
			if ours && layerOf(pkg) < from {
				t.Errorf("%s: imports %s, which is above it", f.at(spec), pkg)
			}
		}
	}
}

func TestArchitectureNamesPathsThatExist(t *testing.T) {
	page, err := os.ReadFile("../docs/architecture.md")
	require.NoError(t, err)
	paths := regexp.MustCompile("(?:`| |\\./)((?:bpel|cmd|examples|internal|schema|testdata)/[\\w./]*\\w)").FindAllSubmatch(page, -1)
	require.NotEmpty(t, paths)
	for _, p := range paths {
		_, err := os.Stat(filepath.Join("..", string(p[1])))
		assert.NoError(t, err)
	}
}

// fileAccess lists the functions that get at the content of a file, or replace it.
// Around them, internal/source limits sizes, decodes text and protects inputs.
var fileAccess = map[string][]string{
	"os": {
		"ReadFile", "Open", "OpenFile", "OpenRoot", "OpenInRoot", "WriteFile", "Create", "CreateTemp",
		"CopyFS", "Rename", "Remove", "RemoveAll", "Truncate", "Link", "Symlink",
	},
	"io/ioutil": {"ReadFile", "WriteFile", "TempFile"},
}

func TestOnlySourceReadsAndWritesFiles(t *testing.T) {
	for _, f := range goFiles(t) {
		if f.test || f.under("internal/source") || f.under("internal/testkit") {
			continue
		}
		forbidden := map[string][]string{}
		for _, spec := range f.Imports {
			name := path.Base(importPath(spec))
			if spec.Name != nil {
				name = spec.Name.Name
			}
			forbidden[name] = fileAccess[importPath(spec)]
		}
		for n := range ast.Preorder(f.File) {
			sel, ok := n.(*ast.SelectorExpr)
			if !ok {
				continue
			}
			if pkg, ok := sel.X.(*ast.Ident); ok && slices.Contains(forbidden[pkg.Name], sel.Sel.Name) {
				t.Errorf("%s: %s.%s belongs in internal/source", f.at(sel), pkg.Name, sel.Sel.Name)
			}
		}
	}
}

// A header may declare what it tests. Any other statement there is easily overlooked.
func TestHeadersOnlyDeclare(t *testing.T) {
	for _, f := range goFiles(t) {
		for n := range ast.Preorder(f.File) {
			var init ast.Stmt
			switch n := n.(type) {
			case *ast.IfStmt:
				init = n.Init
			case *ast.SwitchStmt:
				init = n.Init
			case *ast.TypeSwitchStmt:
				init = n.Init
			}
			if assign, ok := init.(*ast.AssignStmt); init != nil && (!ok || assign.Tok != token.DEFINE) {
				t.Errorf("%s: move this statement out of the header", f.at(init))
			}
		}
	}
}

type goFile struct {
	*ast.File
	positions *token.FileSet
	pkg       string // its folder, from the root of the module
	test      bool
}

func (f goFile) at(n ast.Node) token.Position { return f.positions.Position(n.Pos()) }

func (f goFile) under(folder string) bool { return strings.HasPrefix(f.pkg+"/", folder+"/") }

func importPath(spec *ast.ImportSpec) string {
	p, _ := strconv.Unquote(spec.Path.Value) // the parser has checked it
	return p
}

// goFiles parses the Go files of the module, whatever platform they are built for.
func goFiles(t *testing.T) []goFile {
	t.Chdir("..")
	var files []goFile
	positions := token.NewFileSet()
	require.NoError(t, filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		if base := entry.Name(); entry.IsDir() && (base[0] == '.' || base == "testdata" || base == "node_modules") {
			return fs.SkipDir
		}
		if filepath.Ext(name) != ".go" {
			return nil
		}
		file, err := parser.ParseFile(positions, name, nil, parser.SkipObjectResolution)
		files = append(files, goFile{file, positions, filepath.ToSlash(filepath.Dir(name)), strings.HasSuffix(name, "_test.go")})
		return err
	}))
	require.NotEmpty(t, files)
	return files
}
