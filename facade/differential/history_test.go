package differential

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/facade"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/check"
	"github.com/sworn-index/sworn/schema/ddl"
)

var seeds = flag.Int("seeds", 12, "histories to generate for each database")

const statementsEach, writesEach = 50, 30

func TestHistories(t *testing.T) { onEachServer(t, compare) }

type tally struct{ statements, refused, doubted, writes, rejected, unknown int }

// trial is one history, on a real database and in a project that holds it as migrations.
type trial struct {
	*testing.T
	*generator
	*tally
	db      *database
	seed    int
	history []string
}

func compare(t *testing.T, db *database) {
	if db.emptyCatalog().MySQL {
		t.Skip("the generator of histories writes MariaDB's dialect")
	}
	var total tally
	for seed := range *seeds {
		db.reset()
		c := db.emptyCatalog()
		tr := &trial{T: t, generator: &generator{rand.New(rand.NewPCG(uint64(seed), 5)), c}, tally: &total, db: db, seed: seed}
		if tr.migrate() && len(c.Tables) > 1 {
			client := tr.project()
			if tr.sameSchema(client) {
				tr.sameVerdicts(client)
			}
			client.Close()
		}
	}
	t.Logf("%d statements, %d of them refused, %d in doubt; %d writes, %d of them rejected, %d unknown",
		total.statements, total.refused, total.doubted, total.writes, total.rejected, total.unknown)
	if total.doubted > 1+*seeds/10 || total.unknown > total.writes/10 || total.rejected == 0 || total.refused == 0 {
		t.Error("too little was decided for the comparison to tell much")
	}
}

func (tr *trial) differ(format string, args ...any) {
	tr.Errorf("seed %d: %s\nafter:\n%s", tr.seed, fmt.Sprintf(format, args...), strings.Join(tr.history, ";\n"))
}

// migrate applies statements on both sides for as long as they agree on which are refused.
func (tr *trial) migrate() bool {
	session := ddl.NewSession(tr.c)
	var effect ddl.Effect
	session.Observe = func(e ddl.Effect) { effect = e }
	for range statementsEach {
		statement := tr.statement()
		_, refusal := tr.db.try(statement)
		found, _ := check.Script(tr.c, statement)
		verdict, finding := verdictOf(found)
		if tr.statements++; verdict != "unknown" && (refusal != nil) != (verdict == "rejected") {
			tr.differ("%s\nthe database: %v\nsworn: %s %+v", statement, refusal, verdict, finding)
			return false
		}
		if refusal == nil {
			if session.Apply(ddl.Script{Text: statement}); effect.Doubt != nil || effect.Refusal != nil {
				tr.doubted++
				return false
			}
		}
		if refusal != nil {
			tr.refused++
		} else {
			tr.history = append(tr.history, statement)
		}
	}
	return true
}

// project writes the history as migrations, beside the export that the manual's query gives.
func (tr *trial) project() *facade.Client {
	manual, err := os.ReadFile("../../docs/schema.md")
	if err != nil {
		tr.Fatal(err)
	}
	_, query, _ := strings.Cut(string(manual), "### "+tr.db.Dialect.Title())
	_, query, _ = strings.Cut(query, "```sql")
	query, _, _ = strings.Cut(query, ";\n```")
	files := map[string]string{
		"sworn.toml":  fmt.Sprintf("[schema]\ndialect = %q\n", tr.by("postgres", "mariadb", "sqlite")),
		"columns.tsv": strings.Join(tr.db.must(query), "\n"),
	}
	for i, statements := range slices.Collect(slices.Chunk(tr.history, 3)) {
		files[fmt.Sprintf("migrations/%d_step.up.sql", i+1)] = strings.Join(statements, ";\n") + ";\n"
	}
	root := tr.TempDir()
	if err := os.Mkdir(filepath.Join(root, "migrations"), 0o755); err != nil {
		tr.Fatal(err)
	}
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(root, name), []byte(text), 0o644); err != nil {
			tr.Fatal(err)
		}
	}
	client, err := facade.Open(root, facade.WithStore(tr.TempDir()))
	if err != nil {
		tr.Fatal(err)
	}
	return client
}

// sameSchema compares the columns in order, the keys and the indexes' names.
func (tr *trial) sameSchema(client *facade.Client) bool {
	replayed, exported := tr.describe(client, "migrations"), tr.describe(client, "columns.tsv")
	for _, name := range tr.c.Names() {
		if replayed[name] != exported[name] && len(tr.c.Find(name)[0].Columns) > 0 {
			tr.differ("the table %s\nthe database: %s\nsworn:        %s", name, exported[name], replayed[name])
			return false
		}
	}
	real := tr.db.must(tr.by(
		"SELECT tablename || '.' || indexname FROM pg_indexes WHERE schemaname = 'public' AND indexname NOT IN (SELECT conname FROM pg_constraint WHERE contype = 'p')",
		"SELECT DISTINCT concat(table_name, '.', index_name) FROM information_schema.statistics WHERE table_schema = DATABASE() AND index_name <> 'PRIMARY'",
		"SELECT tbl_name || '.' || name FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL"))
	real = real[min(1, len(real)):]
	var ours []string
	for _, t := range tr.c.Tables {
		for _, i := range t.Indexes {
			if !strings.HasPrefix(i.Name, "sqlite_") {
				ours = append(ours, t.String()+"."+i.Name)
			}
		}
	}
	slices.Sort(real)
	if slices.Sort(ours); !slices.Equal(real, ours) {
		tr.differ("indexes\nthe database: %s\nsworn:        %s", real, ours)
	}
	return true
}

var displayWidth = regexp.MustCompile(`int\(\d+\)`)

func (tr *trial) describe(client *facade.Client, source string) map[string]string {
	args := facade.SchemaArgs{Source: source}
	args.Limit = 1000
	answer, err := client.Schema(tr.Context(), args)
	if err != nil {
		tr.Fatalf("seed %d: %v", tr.seed, err)
	}
	if answer.Partial {
		tr.differ("the answer is partial: %+v %+v", answer.Residual, answer.Result.Disagreements)
	}
	tables := map[string]string{}
	for _, t := range answer.Result.Stated {
		var parts, keys []string
		for _, c := range t.Columns {
			// An export gives neither the precision of a time nor the width that was declared for an integer.
			spelling := strings.Replace(displayWidth.ReplaceAllString(c.Type, "int"), "timestamp(3)", "timestamp", 1)
			parts = append(parts, fmt.Sprint(c.Name, " ", spelling, c.Values, " nullable=", c.Nullable, " default=", c.HasDefault))
		}
		for _, key := range t.ForeignKeys {
			keys = append(keys, fmt.Sprint(key.Columns, key.Table, key.References))
		}
		slices.Sort(keys)
		tables[t.Table] = fmt.Sprint(strings.Join(parts, ", "), " view=", t.View, " key=", t.PrimaryKey, " ", keys)
	}
	return tables
}

// sameVerdicts tries writes on empty tables, with foreign keys off: whether those hold depends on rows.
func (tr *trial) sameVerdicts(client *facade.Client) {
	tr.db.must(tr.by("SET session_replication_role = replica", "SET foreign_key_checks = 0", "PRAGMA foreign_keys = OFF"))
	for range writesEach {
		t := tr.table()
		tr.db.must("BEGIN")
		if tr.sameVerdict(client, t, tr.insert(t)) {
			tr.sameVerdict(client, t, tr.update(t))
		}
		tr.db.must("ROLLBACK")
	}
}

func (tr *trial) sameVerdict(client *facade.Client, t *catalog.Table, statement string) (accepted bool) {
	_, refusal := tr.db.try(statement)
	answer, err := client.WriteCheck(tr.Context(), facade.WriteCheckArgs{SQL: statement})
	if err != nil {
		tr.Fatalf("seed %d: %s: %v", tr.seed, statement, err)
	}
	if tr.writes++; refusal != nil {
		tr.rejected++
	}
	if verdict := answer.Result.Verdict; verdict == "unknown" {
		// SQLite lets a foreign key refer to nothing. A write to its table then rightly depends on the connection.
		if !slices.ContainsFunc(slices.Concat(answer.Result.Stated, answer.Result.Derived), func(f *facade.Finding) bool {
			return strings.Contains(f.Message, "enforces foreign keys")
		}) {
			tr.unknown++
		}
	} else if (verdict == "ok") != (refusal == nil) {
		var columns []string
		for _, c := range t.Columns {
			columns = append(columns, c.Name+" "+c.Describe())
		}
		tr.Errorf("seed %d: %s\nthe database: %v\nsworn: %s\non: %s", tr.seed, statement, refusal, verdict, strings.Join(columns, ", "))
	}
	return refusal == nil
}
