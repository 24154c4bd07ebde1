package build_test

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/ledger"
	"github.com/sworn-index/sworn/ledger/build"
)

func TestTheCodeBudgetChangesNoEdge(t *testing.T) {
	root := t.TempDir()
	edges := func() (all []graph.Edge) {
		s := &site{t, root, t.TempDir()}
		s.update()
		s.read(func(_ *ledger.Ledger, v *ledger.View) {
			for _, path := range v.Paths() {
				all = append(all, v.Graph().EdgesIn(path)...)
			}
		})
		return all
	}
	s := &site{T: t, root: root}
	s.must(os.WriteFile(filepath.Join(root, "go.mod"), []byte("module m\n"), 0o644))
	for i := range 8 {
		s.write(fmt.Sprintf("c%d.php", i), fmt.Sprintf("class C%d { function next(): C%d {} function run() { $this->next()->next()->run(); } }", i, (i+1)%8))
		code := fmt.Sprintf("package p%d\ntype T struct{}\nfunc (T) Run() {}\nfunc Same[V any](v V) V { return v }\n", i)
		if i > 0 {
			code = fmt.Sprintf("package p%d\nimport q \"m/p%d\"\ntype T struct{ q.T }\nfunc Same[V any](v V) V { q.Same(T{}).Run(); return v }\n", i, i-1)
		}
		s.must(os.Mkdir(filepath.Join(root, fmt.Sprint("p", i)), 0o755))
		s.must(os.WriteFile(filepath.Join(root, fmt.Sprint("p", i), "p.go"), []byte(code), 0o644))
	}
	want := edges()
	build.SetCodeBudget(t, 50)
	if got := edges(); len(want) < 40 || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
