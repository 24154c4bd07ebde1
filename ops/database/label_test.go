package database_test

import (
	"testing"

	"github.com/sworn-index/sworn/ops/answer"
	"github.com/sworn-index/sworn/ops/database"
)

func TestLabel(t *testing.T) {
	fact := &database.TableUse{
		Access: "write", Verb: "update", In: "a.php", Via: "sql", Columns: []string{"id", "balance"}, Written: []string{"balance"},
		Fact: answer.Fact{Path: "a.php", Line: 1},
	}
	if got, want := fact.Label(), "write (update): balance; reads id"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
