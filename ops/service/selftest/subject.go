package selftest

import (
	"context"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/ledger"
	"github.com/sworn-index/sworn/ledger/build"
)

// Runner runs an operation on a subject, and returns its whole result as JSON.
type Runner func(s *Subject, op string, args []byte) ([]byte, error)

// Subject is a corpus under test, with its store.
type Subject struct {
	Ctx    context.Context
	Corpus *corpus.Corpus
	Ledger *ledger.Ledger
	// Index is nil when IndexErr says why it cannot be read. Draft is set when there is none in the store, and it was built in memory.
	Index    *ledger.View
	IndexErr error
	Draft    bool
	// Today is the index of the files on disk: Index, or a draft laid over it when they have changed. TodayErr says why none could be made.
	Today    *ledger.View
	TodayErr error
	Run      Runner
}

// Close releases a miniature.
func (s *Subject) Close() {
	s.Index.Release()
	_ = s.Ledger.Close() // its files are about to be deleted
}

// Write replaces a file of a miniature.
func (s *Subject) Write(path string, text []byte) error {
	return write(filepath.Join(s.Corpus.Root, path), text)
}

// Reindex brings a miniature's index up to date.
func (s *Subject) Reindex() (err error) {
	s.Index.Release()
	s.Index = nil
	if _, err = build.Update(s.Ctx, s.Ledger, s.Corpus, build.Request{}); err == nil {
		s.Index, err = s.Ledger.View()
	}
	return err
}

// args are an operation's arguments, and fact is one of its facts.
type (
	args map[string]any
	fact map[string]any
)

// reply is the facts of a result.
type reply struct{ Stated, Derived []fact }

// askInto runs an operation, and decodes its result.
func (s *Subject) askInto(result any, op string, given args) error {
	encoded, err := json.Marshal(given)
	if err == nil {
		encoded, err = s.Run(s, op, encoded)
	}
	if err == nil {
		err = json.Unmarshal(encoded, result)
	}
	if err != nil {
		return fmt.Errorf("%s fails: %w", op, err)
	}
	return nil
}

func (s *Subject) ask(op string, given args) (r reply, err error) {
	err = s.askInto(&r, op, given)
	return r, err
}

// expect checks an answer's stated facts: each is spelt as some of its fields, and the order is of no account.
func (s *Subject) expect(op string, given args, fields string, want ...string) error {
	r, err := s.ask(op, given)
	if err != nil {
		return err
	}
	var got []string
	for _, f := range r.Stated {
		var values []string
		for field := range strings.FieldsSeq(fields) {
			values = append(values, fmt.Sprint(f[field]))
		}
		got = append(got, strings.Join(values, " "))
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(slices.Compact(got), want) {
		return fmt.Errorf("%s states %q, not %q", op, slices.Compact(got), want)
	}
	return nil
}

// located checks that every fact of an answer lies in an indexed file, and counts them.
func (s *Subject) located(op string, given args) (int, error) {
	r, err := s.ask(op, given)
	for _, f := range slices.Concat(r.Stated, r.Derived) {
		path, _ := f["path"].(string)
		if line, _ := f["line"].(float64); line < 1 || s.Index.Manifest.Find(path) == nil {
			return 0, fmt.Errorf("%s has a fact at %s:%v, which is not in the index; %s", op, path, line, rebuild)
		}
	}
	return len(r.Stated) + len(r.Derived), err
}

// sample returns up to most of the parsed files, evenly spread.
func (s *Subject) sample(most int) (files []*ledger.File) {
	var parsed []*ledger.File
	for i := range s.Index.Manifest {
		if f := &s.Index.Manifest[i]; f.Lang != "" {
			parsed = append(parsed, f)
		}
	}
	for i := range min(most, len(parsed)) {
		files = append(files, parsed[i*len(parsed)/min(most, len(parsed))])
	}
	return files
}
