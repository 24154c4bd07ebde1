package frameworks_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/frameworks"
)

// A model that is not embedded would not be loaded, and a change to code that is not would leave old indexes in use.
func TestAllButTestdataIsEmbedded(t *testing.T) {
	err := fs.WalkDir(os.DirFS("."), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || strings.HasPrefix(entry.Name(), ".") {
			return err
		}
		_, err = fs.Stat(frameworks.SourceCode, path)
		if embedded, want := err == nil, !strings.Contains(path, "testdata/"); embedded != want {
			t.Errorf("%s: embedded is %v; change the patterns of SourceCode", path, embedded)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
