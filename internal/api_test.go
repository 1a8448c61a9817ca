package internal_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// internalNames lists what the exported declarations of a file take from internal
// packages. An exported alias is the public name of its type, and so is allowed.
func internalNames(t *testing.T, name string, text any) []string {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), name, text, parser.SkipObjectResolution)
	require.NoError(t, err)
	hidden := map[string]bool{}
	for _, spec := range file.Imports {
		imported := strings.Trim(spec.Path.Value, `"`)
		local := path.Base(imported)
		if spec.Name != nil {
			local = spec.Name.Name
		}
		hidden[local] = strings.Contains(imported, "/internal/")
	}
	ast.FileExports(file)
	var found []string
	ast.Inspect(file, func(n ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt:
			return false
		case *ast.TypeSpec:
			return !n.Assign.IsValid()
		case *ast.FuncDecl:
			return n.Recv == nil || isExportedReceiver(n.Recv.List[0].Type)
		case *ast.SelectorExpr:
			if pkg, ok := n.X.(*ast.Ident); ok && hidden[pkg.Name] {
				found = append(found, pkg.Name+"."+n.Sel.Name)
			}
		}
		return true
	})
	return found
}

func isExportedReceiver(receiver ast.Expr) bool {
	for n := range ast.Preorder(receiver) {
		if name, ok := n.(*ast.Ident); ok {
			return name.IsExported()
		}
	}
	return false
}

func TestPublicPackagesShowNoInternalType(t *testing.T) {
	assert.Equal(t, []string{"x.Field", "x.Result"}, internalNames(t, "sample.go", `package p
		import "m/internal/x"
		type T struct { A x.Field; b x.Hidden }
		func (*T) M() x.Result { return x.Body() }
		func (t) M(x.Hidden) {}`))

	files, err := filepath.Glob("../*/*.go")
	require.NoError(t, err)
	require.Contains(t, files, filepath.FromSlash("../bpel/bpel.go"))
	for _, file := range files {
		if !strings.HasSuffix(file, "_test.go") && filepath.Base(filepath.Dir(file)) != "internal" {
			assert.Empty(t, internalNames(t, file, nil), file)
		}
	}
}
