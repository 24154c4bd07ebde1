package cst

import (
	"bytes"
	"errors"
	"sort"
	"strings"
	"testing"

	"github.com/smacker/go-tree-sitter/python"
)

func TestAParseThatGivesUpSpoilsNoLaterOne(t *testing.T) {
	grammar, source := NewGrammar(python.GetLanguage), bytes.Repeat([]byte("f(1)\n"), 5000)
	if _, err := grammar.parse(source, source, 1000); !errors.Is(err, ErrTooCostly) {
		t.Fatalf("got %v", err)
	}
	tree, err := grammar.Parse(source, source)
	if err != nil {
		t.Fatal(err)
	}
	defer tree.Close()
	if got := tree.Root().Child(0).String(); got != "(expression_statement (call function: (identifier) arguments: (argument_list (integer))))" {
		t.Error(got)
	}
}

func TestTheSameTextIsAlwaysTheSameWork(t *testing.T) {
	// Characters of several bytes lie across the pieces in which the text is read.
	grammar, source := NewGrammar(python.GetLanguage), bytes.Repeat([]byte("größe = 名前名前名前(1)\n"), 200)
	parses := func(work int) bool {
		tree, err := grammar.parse(source, source, uint64(work))
		if err != nil {
			return false
		}
		defer tree.Close()
		if strings.Contains(tree.Root().String(), "ERROR") {
			t.Errorf("with %d to spend, the tree has an error", work)
		}
		return true
	}
	least := sort.Search(1<<30, parses)
	for range 10 {
		if !parses(least) || parses(least-1) {
			t.Fatalf("the work was %d, and is no longer", least)
		}
	}
}
