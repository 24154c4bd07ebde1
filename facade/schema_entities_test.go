package facade_test

import (
	"strings"
	"testing"
)

const (
	syncedOnPostgres = "-- sworn.toml --\n[schema]\ndialect = \"postgres\"\n"

	syncedByGorm = syncedOnPostgres + `-- go.mod --
module m
require gorm.io/gorm v1.25.0
-- db.go --
package m
import "gorm.io/gorm"
func Open(db *gorm.DB) { db.AutoMigrate(&Kiln{}) }
func Hot(db *gorm.DB) { db.Exec("UPDATE kilns SET heat = 1") }
-- model.go --
package m
type Kiln struct {
	ID uint
	Name string ` + "`gorm:\"not null\"`" + `
	Heat int
	Glaze string
}
type Draft struct{ ID uint }
`
	syncedByAlchemy = syncedOnPostgres + `-- models.py --
from sqlalchemy import Column, Integer, String
from sqlalchemy.orm import declarative_base
Base = declarative_base()
def key():
    return Column(Integer, primary_key=True)
class Kiln(Base):
    __tablename__ = "kilns"
    id = key()
    name = Column(String(20), nullable=False)
    heat = Column(Integer)
def start(engine):
    Base.metadata.create_all(engine)
`
	revisionHead = "import sqlalchemy as sa\nfrom alembic import op\n"
	patches      = "-- alembic.ini --\n[alembic]\nscript_location = migrations\n-- migrations/versions/a.py --\n" + revisionHead +
		"revision = 'a'\ndown_revision = None\ndef upgrade():\n    op.add_column('kilns', sa.Column('heat', sa.Integer))\n"
	syncedByPrisma = `-- prisma/schema.prisma --
datasource db {
  provider = "postgresql"
}
model Kiln {
  id   Int    @id @default(autoincrement())
  glaze String
}
`
	pushes = "-- package.json --\n{\"scripts\": {\"db\": \"prisma db push\"}}\n"
)

func TestSchemaFromEntities(t *testing.T) {
	for files, want := range map[string]string{
		syncedByGorm: "kilns(id name heat glaze)", syncedByAlchemy + patches: "kilns(id name heat)", syncedByPrisma: "Kiln(id glaze)",
	} {
		if r := newProject(t, files).must("schema", args{}); len(r.stated()) > 0 || tablesOf(r.derived()) != want {
			t.Errorf("want %s derived: %s", want, r)
		}
	}
	p := newProject(t, syncedByGorm)
	for sql, want := range map[string]string{
		"ALTER TABLE kilns DROP COLUMN glaze":      "ok",
		"ALTER TABLE kilns DROP COLUMN heat":       "rejected",
		"INSERT INTO kilns (name) VALUES ($1)":     "ok",
		"INSERT INTO kilns (heat) VALUES ($1)":     "rejected",
		"INSERT INTO kilns (name) VALUES ('long')": "unknown",
		"UPDATE kilns SET absent = $1":             "rejected",
		"DELETE FROM drafts":                       "unknown",
	} {
		if r := p.must("write_check", args{"sql": sql}); r.Result["verdict"] != want {
			t.Errorf("%s: want %s: %s", sql, want, r)
		}
	}
}

func TestAChangedEntityIsTheMigration(t *testing.T) {
	const (
		heat, hue = "    heat = Column(Integer)\n", "    hue = Column(Integer)\n"
		required  = "    name = Column(String(20), nullable=False)\n"
	)
	for name, c := range map[string]struct{ files, path, old, now, patch, verdict, code string }{
		"added":            {syncedByGorm, "model.go", "\tGlaze string\n", "\tGlaze string\n\tHue int\n", "", "ok", ""},
		"another entity":   {syncedByGorm, "db.go", "&Kiln{}", "&Kiln{}, new(Draft)", "", "ok", ""},
		"unused":           {syncedByGorm, "model.go", "\tGlaze string\n", "", "", "ok", ""},
		"still used":       {syncedByGorm, "model.go", "\tHeat int\n", "", "", "rejected", "breaks_column_use"},
		"left required":    {syncedByAlchemy, "models.py", required, "", "", "rejected", "breaks_insert"},
		"never added":      {syncedByAlchemy + patches, "models.py", heat, heat + hue, "", "rejected", "unknown_column"},
		"never altered":    {syncedByAlchemy, "models.py", "String(20)", "String(90)", "", "unknown", "tool_dependent"},
		"added by patch":   {syncedByAlchemy + patches, "models.py", heat, heat + hue, "add_column('kilns', sa.Column('hue', sa.Integer))", "ok", ""},
		"dropped by patch": {syncedByAlchemy + patches, "models.py", heat, "", "drop_column('kilns', 'heat')", "ok", "drops_column"},
		"only the patch":   {syncedByAlchemy + patches, "models.py", heat, heat, "drop_column('kilns', 'heat')", "rejected", "breaks_column_use"},
		"pushed":           {syncedByPrisma + pushes, "prisma/schema.prisma", "  glaze String\n", "", "", "ok", "drops_column"},
		"not pushed":       {syncedByPrisma, "prisma/schema.prisma", "  glaze String\n", "", "", "unknown", ""},
		"old change set":   {changelog, "db/log.xml", "</createTable>", "<column name=\"b\" type=\"int\"/></createTable>", "", "unknown", "migration_edited"},
		"new change set": {changelog, "db/log.xml", "</changeSet>", `</changeSet>
<changeSet id="2" author="a"><dropColumn tableName="t" columnName="absent"/></changeSet>`, "", "rejected", "unknown_column"},
	} {
		t.Run(name, func(t *testing.T) {
			p := newProject(t, c.files)
			p.git("init", "-q")
			p.commit().replace(c.path, c.old, c.now)
			if c.patch != "" {
				p.write("migrations/versions/b.py", revisionHead+"revision = 'b'\ndown_revision = 'a'\ndef upgrade():\n    op."+c.patch+"\n")
			}
			if r := p.must("write_check", args{"diff": "HEAD"}); r.Result["verdict"] != c.verdict || !strings.Contains(r.String(), c.code) {
				t.Errorf("want %s with %s: %s", c.verdict, c.code, r)
			}
		})
	}
}

const changelog = syncedOnPostgres + `-- db/log.xml --
<?xml version="1.1"?>
<databaseChangeLog>
<changeSet id="1" author="a"><createTable tableName="t"><column name="a" type="int"/></createTable></changeSet>
</databaseChangeLog>
`
