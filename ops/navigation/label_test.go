package navigation_test

import (
	"testing"

	"github.com/sworn-index/sworn/ops/answer"
	"github.com/sworn-index/sworn/ops/navigation"
)

func TestLabel(t *testing.T) {
	fact := &navigation.Statement{Dependence: "data", Text: "$a = 1", In: "a.php", Fact: answer.Fact{Path: "a.php", Line: 1}}
	if got, want := fact.Label(), "data      $a = 1  [top level]"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
