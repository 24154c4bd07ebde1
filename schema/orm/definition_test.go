package orm_test

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/sworn-index/sworn/frameworks"
	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/lang/langtest"
	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/schema/orm"
)

// TestTables holds the tables that the first file of each project in testdata declares to the text before it.
func TestTables(t *testing.T) {
	for _, name := range []string{"django", "sqlalchemy", "gorm", "prisma", "own"} {
		t.Run(name, func(t *testing.T) {
			archive, err := txtar.ParseFile("testdata/" + name + ".txtar")
			if err != nil {
				t.Fatal(err)
			}
			var own []model.File
			if last := archive.Files[len(archive.Files)-1]; strings.HasSuffix(last.Name, ".yaml") {
				own = append(own, model.File{Path: last.Name, Text: string(last.Data)})
			}
			models := frameworks.With(own)
			if err := models.Err(); err != nil {
				t.Fatal(err)
			}
			program := langtest.ProgramWith(t, models, string(txtar.Format(archive)), orm.Analysis.Marks)
			var got strings.Builder
			for _, table := range orm.Tables(&analysis.Pass{Resolver: program.For(nil)}, archive.Files[0].Name) {
				for _, c := range table.Columns {
					got.WriteString(table.Name + "." + spelled(c) + "\n")
				}
			}
			if got.String() != string(archive.Comment) {
				t.Errorf("got\n%swant\n%s", &got, archive.Comment)
			}
		})
	}
}

func spelled(c orm.Definition) string {
	words := strings.Fields(c.Name + " " + c.Type)
	for _, part := range []struct {
		holds bool
		text  string
	}{
		{c.Length > 0, fmt.Sprint(c.Length)}, {c.Nullable, "null"}, {c.PrimaryKey, "key"}, {c.Unique, "unique"},
		{c.HasDefault, "default=" + c.Default}, {c.References != "", "-> " + c.References}, {c.Unsure, "unsure"},
	} {
		if part.holds {
			words = append(words, part.text)
		}
	}
	return strings.Join(words, " ")
}
