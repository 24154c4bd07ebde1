package facade_test

import (
	"os"
	"strings"
	"testing"
)

func TestFactsAboutTablesNameTheProjectsModel(t *testing.T) {
	for _, c := range []struct{ file, op, table, model string }{
		{"../frameworks/drivers/testdata/own-query-helper.txtar", "table_usage", "users", "tools/store.yaml"},
		{"../frameworks/drivers/testdata/own-query-helper.txtar", "table_usage", "orders", "tools/store.yaml"},
		{"testdata/cases/schema-own-migration-tool.txtar", "schema", "tags", "tools.yaml"},
		{"testdata/cases/schema-own-migration-tool.txtar", "schema", "notes", "tools.yaml"},
	} {
		text, err := os.ReadFile(c.file)
		if err != nil {
			t.Fatal(err)
		}
		named := 0
		for _, f := range newProject(t, string(text)).must(c.op, args{"table": c.table}).facts() {
			if path, _ := f["path"].(string); strings.HasPrefix(path, "migrations/") != (f["model"] == nil) {
				t.Errorf("%s of %s: %v", c.op, c.table, f)
			} else if f["model"] == c.model {
				named++
			}
		}
		if named == 0 {
			t.Errorf("%s of %s: no fact names %s", c.op, c.table, c.model)
		}
	}
}
