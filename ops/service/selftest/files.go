package selftest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/zeebo/xxh3"

	"github.com/sworn-index/sworn/internal/corpus"
)

var corpusComponent = &Component{Name: "corpus", Mandatory: true, Indexless: true, Exercise: exerciseCorpus, Check: checkCorpus, Coverage: coverRead}

func exerciseCorpus(mini *Subject) error {
	entries, err := mini.Corpus.Walk(mini.Ctx)
	if err != nil {
		return err
	}
	const unlisted = "not listed"
	for _, want := range []corpus.Entry{
		{Path: "app/Orders.php"}, {Path: ".env", Skip: corpus.SkipSecret}, {Path: "vendor/", Skip: corpus.SkipDependency}, {Path: "cache/old.php", Skip: unlisted},
	} {
		got := unlisted
		if i := slices.IndexFunc(entries, func(e corpus.Entry) bool { return e.Path == want.Path }); i >= 0 {
			got = entries[i].Skip
		}
		if got != want.Skip {
			return fmt.Errorf("%s is taken as %q, not %q", want.Path, got, want.Skip)
		}
	}
	if _, err := mini.Corpus.Confine("../store"); !errors.Is(err, corpus.ErrOutside) {
		return errors.New("a path outside the root is not refused")
	}
	return nil
}

func checkCorpus(own *Subject) (string, error) {
	entries, err := own.Corpus.Walk(own.Ctx)
	if err != nil {
		return "", err
	}
	files := 0
	for _, e := range entries {
		if e.Skip == "" {
			files++
		} else if e.Skip == corpus.SkipUnreadable && corpus.Hides(e) {
			return "", fmt.Errorf("%s cannot be read; mend its permissions, or add it to the setting exclude", e.Path)
		}
	}
	if files == 0 {
		return "", errors.New("the root holds no file to read; check --root, .gitignore and the setting exclude")
	}
	return fmt.Sprintf("files to read: %d; skipped: %d", files, len(entries)-files), nil
}

var storeComponent = &Component{Name: "store", Mandatory: true, Indexless: true, Exercise: exerciseStore, Check: checkStore}

func exerciseStore(mini *Subject) error {
	const path = "app/Orders.php"
	if content, err := mini.Corpus.Read(path); err != nil || string(content.Text) != string(mini.Index.Text(path)) {
		return fmt.Errorf("%s does not come back as it was written", path)
	}
	return mini.Ledger.Store.Verify(mini.Ctx)
}

func checkStore(own *Subject) (string, error) {
	if own.Draft {
		return "there is no index yet, so the other components check one built in memory", nil
	}
	err := own.IndexErr
	if err == nil {
		err = own.Ledger.Store.Verify(own.Ctx)
	}
	if err != nil {
		return "", fmt.Errorf("%w; %s", err, rebuild)
	}
	for _, path := range own.Index.Paths() {
		if text := own.Index.Text(path); xxh3.Hash(text) != own.Index.Manifest.Find(path).Hash && (text == nil || !own.Index.IsMasked(path)) {
			return "", fmt.Errorf("the index has lost the text of %s; %s", path, rebuild)
		}
	}
	return fmt.Sprintf("%s is whole; files: %d", own.Index.Name(), len(own.Index.Paths())), nil
}
