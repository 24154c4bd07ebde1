package differential

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/check"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/proof"
	"github.com/sworn-index/sworn/schema/scratch"
)

var (
	scripts  = flag.Int("scripts", 300, "different scripts to try on each server")
	seed     = flag.Uint64("seed", 1, "the seed of the scripts")
	unknowns = flag.Bool("unknowns", false, "list the causes of unknown verdicts too")
)

// TestVerdicts holds write_check to its two promises: it is never ok when the server refuses a script, and never
// rejected when the server takes it.
func TestVerdicts(t *testing.T) {
	onEachServer(t, func(t *testing.T, db *database) {
		c := db.emptyCatalog()
		w := &writer{Rand: rand.New(rand.NewPCG(*seed, 17)), rules: readGrammar(t, c.Server())}
		box := &sandbox{database: db, schema: w.rules.all("schema")}
		box.rebuild()
		session := ddl.NewSession(c)
		session.Trusting = true
		if session.Apply(ddl.Script{Text: strings.Join(box.schema, ";\n")}); len(c.Doubts) > 0 {
			t.Fatalf("the schema was not understood: %v", c.Doubts)
		}
		m := &match{box: box, catalog: c, rows: w.rules.all("rows"), counts: map[string]int{}, wrong: causes{}, unknown: causes{}}
		if refusal := box.attempt(m.rows); refusal != nil {
			t.Fatalf("the sample rows were refused: %v", refusal)
		}
		for _, text := range w.rules.all("mended") {
			m.compare(strings.Split(text, " ;; "), strings.ReplaceAll(text, " ;; ", ";\n"))
		}
		m.counts, m.unknown = map[string]int{}, causes{} // the figures are those of generated scripts
		for seen := map[string]bool{}; len(seen) < *scripts; {
			script := w.script()
			if text := strings.Join(script, ";\n"); !seen[text] {
				seen[text] = true
				m.compare(script, text)
			}
		}
		m.report(t)
	})
}

// match is the comparison with one server.
type match struct {
	box     *sandbox
	catalog *catalog.Catalog
	// rows are statements that put a row into each table.
	rows []string
	// counts has the scripts by the server's answer and the verdict, as in "taken ok".
	counts         map[string]int
	wrong, unknown causes
}

func (m *match) compare(script []string, text string) {
	found, _ := check.Script(m.catalog, text)
	verdict, finding := verdictOf(found)
	refusal := m.box.attempt(script)
	if refusal == nil && verdict == "rejected" && aboutValues(finding) {
		refusal = m.box.attempt(slices.Concat(m.rows, script)) // a bad value shows only when a row gets it
	}
	answer := "taken"
	switch {
	case refusal != nil && verdict != "rejected" && dependsOnRows(refusal, script),
		refusal == nil && verdict == "rejected" && aboutValues(finding) && filtered.MatchString(text):
		m.counts["aside"]++
		return
	case refusal != nil:
		answer = "refused"
	}
	switch m.counts[answer+" "+verdict]++; {
	case verdict == "unknown":
		m.unknown.add(answer+", but unknown: "+finding.Message, text)
	case verdict == "ok" && refusal != nil:
		m.wrong.add("ok, but refused: "+refusal.Error(), text)
	case verdict == "rejected" && refusal == nil:
		m.wrong.add("rejected, but taken: "+string(finding.Code)+": "+finding.Message, text)
	}
}

// verdictOf returns the verdict, and the first finding that decides it.
func verdictOf(found []*proof.Finding) (verdict string, decisive *proof.Finding) {
	verdict = "ok"
	for _, f := range found {
		if f.Severity == proof.Error {
			return "rejected", f
		}
		if f.Severity == proof.Unsure && decisive == nil {
			verdict, decisive = "unknown", f
		}
	}
	return verdict, decisive
}

// filtered matches a write that may reach no row, even when each table has one.
var filtered = regexp.MustCompile(`(?s)(UPDATE|DELETE|SELECT|MERGE) .*(WHERE|JOIN|LIMIT|USING)|ON (CONFLICT|DUPLICATE)`)

// aboutValues reports whether a finding is one that a server may notice only as it handles a row.
func aboutValues(f *proof.Finding) bool {
	return slices.Contains([]proof.Code{
		proof.NullValue, proof.MissingColumn, proof.OutOfRange, proof.TooLong, proof.BadEnumValue, proof.CheckViolated, proof.WrongType, proof.DuplicateKey,
		proof.GeneratedColumn,
	}, f.Code)
}

// dependsOnRows reports whether a refusal comes from the rows that the tables hold or lack: a broken foreign key,
// or a key that an earlier statement took. A statement that timed out has no answer either.
func dependsOnRows(r *scratch.Refusal, script []string) bool {
	return slices.Contains([]string{timedOut.Code, "23503", "1451", "1452", "787"}, r.Code) ||
		len(script) > 1 && slices.Contains([]string{"23505", "1062", "1555", "2067"}, r.Code)
}

func (m *match) report(t *testing.T) {
	share := func(answer, right, wrong string) float64 {
		all := m.counts[answer+" ok"] + m.counts[answer+" rejected"] + m.counts[answer+" unknown"]
		percent := 100 * float64(m.counts[answer+" "+right]) / float64(max(all, 1))
		t.Logf("%s %s: %d %s: %d %s (%.1f%%), %d unknown, %d wrongly %s", m.catalog.Server(), m.catalog.Version,
			all, answer, m.counts[answer+" "+right], right, percent, m.counts[answer+" unknown"], m.counts[answer+" "+wrong], wrong)
		return percent
	}
	if min(share("taken", "ok", "rejected"), share("refused", "rejected", "ok")) < 50 {
		t.Error("too little was decided for the comparison to tell much")
	}
	t.Logf("%d set aside, as they depend on rows", m.counts["aside"])
	if len(m.wrong) > 0 {
		t.Errorf("wrong verdicts with -seed %d, by cause:\n%s", *seed, m.wrong)
	}
	if *unknowns {
		t.Logf("unknown verdicts, by cause:\n%s", m.unknown)
	}
}

// causes groups scripts by a message, less the names and values in it.
type causes map[string]*cause

// cause keeps the shortest script of its group.
type cause struct {
	count           int
	message, script string
}

var particulars = regexp.MustCompile("near .*|\"[^\"]*\"|'[^']*'|`[^`]*`|\\w+\\.\\w+")

func (all causes) add(message, script string) {
	key := particulars.ReplaceAllString(message, "_")
	c := cmp.Or(all[key], &cause{message: message, script: script})
	if c.count++; len(script) < len(c.script) {
		c.message, c.script = message, script
	}
	all[key] = c
}

func (all causes) String() string {
	var text strings.Builder
	for _, c := range slices.SortedFunc(maps.Values(all), func(a, b *cause) int { return cmp.Or(b.count-a.count, cmp.Compare(a.message, b.message)) }) {
		fmt.Fprintf(&text, "%d× %s\n\t%s\n", c.count, c.message, strings.ReplaceAll(c.script, "\n", " "))
	}
	return text.String()
}
