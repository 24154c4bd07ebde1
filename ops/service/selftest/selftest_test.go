package selftest_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/sworn-index/sworn/internal/embed"
	"github.com/sworn-index/sworn/ops/service"
	"github.com/sworn-index/sworn/ops/service/selftest"
)

func replace(path, old, now string) func(*selftest.Subject) error {
	return func(mini *selftest.Subject) error {
		return errors.Join(mini.Write(path, bytes.Replace(mini.Index.Text(path), []byte(old), []byte(now), 1)), mini.Reindex())
	}
}

// sabotage makes the miniature answer as it would if a component were broken.
var sabotage = map[string]func(*selftest.Subject) error{
	"corpus":  replace(".gitignore", "cache", "other"),
	"store":   func(mini *selftest.Subject) error { return mini.Write("app/Orders.php", nil) },
	"parsers": replace("samples/cart.go", "func total()", "func total("),
	"graph":   replace("app/OrderController.php", "Banner $banner", "Orders $banner"),
	"ledger":  func(mini *selftest.Subject) error { return mini.Write("unseen.php", nil) },
	"telemetry": func(mini *selftest.Subject) error {
		return os.WriteFile(filepath.Join(mini.Ledger.Store.Dir, "log"), nil, 0o600)
	},
	"schema":      replace("migrations/002_drop_note.sql", "DROP COLUMN note", "DROP COLUMN item"),
	"routes":      replace("routes/web.php", "middleware('auth')->", ""),
	"text_search": replace("app/Orders.php", "Records a purchase", "Nothing"),
	"vectors":     replace("app/Orders.php", "function place", "function put"),
	"flow":        replace("app/price.php", "$label = 'unrelated'", "$sum++"),
}

func TestEachExerciseCanFail(t *testing.T) {
	for _, c := range selftest.Components {
		t.Run(c.Name, func(t *testing.T) {
			t.Parallel()
			if _, err := embed.FromEnvironment().Find(); c.Name == "vectors" && err != nil {
				t.Skip("the embedding model is absent; `sworn model pull` installs it")
			}
			mini, err := selftest.Miniature(t.Context(), t.TempDir(), service.RunOn)
			if err != nil {
				t.Fatal(err)
			}
			defer mini.Close()
			if sabotage[c.Name] == nil {
				t.Fatal("there is no way to make it fail")
			}
			if err := sabotage[c.Name](mini); err != nil {
				t.Fatal(err)
			}
			if c.Exercise(mini) == nil {
				t.Error("it passes all the same")
			}
		})
	}
}
