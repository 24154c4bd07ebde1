package facade_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/facade"
)

func TestInstructionsAreAddedOnceAndKeepTheRest(t *testing.T) {
	root := t.TempDir()
	t.Setenv("SWORN_HOME", t.TempDir())
	client, err := facade.Open(root)
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	r := client.Registrations("sworn")[1]
	file := filepath.Join(root, r.Instructions)
	for _, c := range []struct{ before, after string }{
		{"", facade.Instructions + "\n"},
		{"# Ours", "# Ours\n\n" + facade.Instructions + "\n"},
		{"a\n<!-- sworn:begin -->old<!-- sworn:end -->\nb\n", "a\n" + facade.Instructions + "\nb\n"},
		{"# Ours\r\n", "# Ours\r\n\r\n" + strings.ReplaceAll(facade.Instructions, "\n", "\r\n") + "\r\n"},
		{"<!-- sworn:begin -->\nmine\n", "<!-- sworn:begin -->\nmine\n"},
	} {
		if err := os.WriteFile(file, []byte(c.before), 0o644); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			err := client.Instruct(r)
			if got, _ := os.ReadFile(file); string(got) != c.after || (err != nil) != (c.before == c.after) {
				t.Errorf("%q became %q, with the error %v", c.before, got, err)
			}
		}
	}
}
