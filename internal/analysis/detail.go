package analysis

// Detail is one part of a Tracked thing: a table's policy or option, or a migration's step.
type Detail struct {
	// Kind and Name tell it from the other parts: "policy" and "own_rows". Text describes it.
	// A step's Name is its table, its Part the column, if any, and its Text the new name or type.
	Kind string `json:"k"`
	Name string `json:"n,omitempty"`
	Part string `json:"p,omitempty"`
	Text string `json:"t,omitempty"`
	// Line is where a step lies, and Doubt says why it may not happen. Neither is compared.
	Line  int    `json:"l,omitempty"`
	Doubt string `json:"d,omitempty"`
}

// The kinds of a migration's steps.
const (
	Creates   = "creates"
	Drops     = "drops"
	Renames   = "renames"
	Truncates = "truncates"
	Deletes   = "deletes rows of"
	Narrows   = "narrows"
	// Runs is a statement that the catalog does not show, and that blanks a column or lifts a protection. Its Text is the statement.
	Runs   = "runs"
	Unread = "has a step that was not understood"
)

// ColumnOrder is the kind of the detail that lists a table's columns, one on each line.
const ColumnOrder = "column order"

// MigrationsOf starts the scope of a migration. The rest is the scope of the tables that it changes.
const MigrationsOf = "migrations of "

// Subject names the table or column of a step.
func (d Detail) Subject() string {
	if d.Part == "" {
		return d.Name
	}
	return d.Name + "." + d.Part
}

// Step puts a migration's step into words: "renames orders.note to remark".
func (d Detail) Step() string {
	switch {
	case d.Kind == Unread:
		return d.Kind
	case d.Kind == Runs:
		return d.Kind + " " + d.Text
	case d.Name == "":
		return "may delete rows"
	case d.Kind == Renames:
		return d.Kind + " " + d.Subject() + " to " + d.Text
	case d.Kind == Narrows:
		return d.Kind + " " + d.Subject() + " from " + d.Text
	}
	return d.Kind + " " + d.Subject()
}
