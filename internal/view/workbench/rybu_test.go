package workbench_test

import (
	"path/filepath"
	"testing"
)

func TestSimulateASketch(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write(t, filepath.Join(dir, "till.rybu"), `
server Till { var sold: 0..9; { Sell } -> { sold += 2; return :ok; } }
var till = Till() { sold = 1 };
process Clerk { till.Sell(); }
process Owner { till.Sell(); }`)
	b := open(t, serve(t, dir))
	b.click("tbody th a", "till")
	b.click(".tabs button", "Simulate")
	b.click(".choices button", "Clerk: call")
	b.sees(".values", "till.sold = 1")
	b.click(".choices button", "Owner: call")
	b.click(".choices button", "Owner: action")
	b.sees(".values", "till.sold = 3")
	b.sees(".steps th", "Clerk | Owner")
	b.sees(".source .lit", "server Till")
}
