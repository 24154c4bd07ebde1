package archive

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/redact"
	"github.com/sworn-index/sworn/internal/store"
	"github.com/sworn-index/sworn/ledger/change"
)

// blankPrefix begins a signature that was blanked.
const blankPrefix = "REDACTED #"

// Blank removes, from every revision and from the bytes of the file, the signatures and states of all that lies in
// secret files. Each distinct one becomes a number, so every change is still told as it was. The caller holds the store's lock.
func (a *Archive) Blank(secret func(path string) bool) error {
	var row int64
	var path string
	var files, analyses []int64
	err := a.each(`SELECT rowid, path FROM outlines WHERE outline IS NOT NULL ORDER BY revision, path`, nil, []any{&row, &path}, func() {
		if change.IsAnalysis(path) {
			analyses = append(analyses, row)
		} else if secret(path) {
			files = append(files, row)
		}
	})
	if err != nil {
		return err
	}
	tx, err := a.db.Begin()
	if err != nil {
		return explain("blanking", err)
	}
	defer tx.Rollback()
	b := blanker{secret: secret, numbers: map[string]int{}, values: redact.Values{}}
	// Files come first: their values may have reached a table or route that is declared elsewhere.
	for _, row := range append(files, analyses...) {
		var record []byte
		if err := tx.QueryRow(`SELECT outline FROM outlines WHERE rowid = ?`, row).Scan(&record); err != nil {
			return explain("blanking", err)
		}
		outline, err := unpack(record)
		if err != nil {
			return err
		}
		if b.blank(outline) {
			if _, err := tx.Exec(`UPDATE outlines SET outline = ? WHERE rowid = ?`, []byte(Pack(outline)), row); err != nil {
				return explain("blanking", err)
			}
		}
	}
	if err := tx.Commit(); err != nil {
		return explain("blanking", err)
	}
	// What was overwritten or pruned is still in the file's free space. The journal is deleted with each commit.
	_, err = a.db.Exec(`VACUUM`)
	return explain("blanking", err)
}

func unpack(record store.Record) (*change.Outline, error) {
	data, err := record.Unpack()
	if err != nil {
		return nil, explain("reading", err)
	}
	outline, err := change.Decode(data)
	if err != nil {
		return nil, explain("reading", store.ErrDamaged)
	}
	return outline, nil
}

type blanker struct {
	secret  func(path string) bool
	numbers map[string]int
	values  redact.Values
}

// number returns what stands for a text once it is blanked.
func (b *blanker) number(text string) string {
	if b.numbers[text] == 0 {
		b.numbers[text] = len(b.numbers) + 1
	}
	return fmt.Sprint(blankPrefix, b.numbers[text])
}

// blank reports whether it has changed the outline.
func (b *blanker) blank(o *change.Outline) (changed bool) {
	values := func() redact.Values { return b.values }
	for i := range o.Items {
		it := &o.Items[i]
		was := *it
		it.Details = slices.Clone(it.Details)
		if it.Signature != "" && b.secret(it.Path) {
			if it.Kind == change.Symbol {
				b.values.Learn(strings.ReplaceAll(it.Signature, `"`, `'`))
			}
			it.Signature = b.number(it.Signature)
		}
		for j := range it.Details {
			d := &it.Details[j]
			if d.Text != "" && b.secret(it.Path) {
				d.Text = b.number(d.Text)
			}
			for _, text := range [...]*string{&d.Name, &d.Part, &d.Text, &d.Doubt} {
				*text = redact.Conceal(*text, values)
			}
		}
		if it.Kind != change.Symbol {
			it.Name, it.Signature, it.Doubt = redact.Conceal(it.Name, values), redact.Conceal(it.Signature, values), redact.Conceal(it.Doubt, values)
		}
		changed = changed || !reflect.DeepEqual(*it, was)
	}
	return changed
}
