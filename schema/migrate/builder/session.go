// Package builder is the engine under every schema builder, and under any other migration that is code. A session
// follows one migration in the interpreter; the rules of the tool's model say what its calls do (rules.go, and
// chain.go where they are chained); and tables, columns and keys spell themselves as DDL (table.go).
//
// It imports schema/migrate, catalog and ddl, and internal/eval and model. Whatever is applied through a
// session under an undecided condition, or from a value that is not proven, is put in doubt.
package builder

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/catalog"
	"github.com/sworn-index/sworn/schema/ddl"
	"github.com/sworn-index/sworn/schema/migrate"
)

// Session follows one migration. An unknown piece of a name or of SQL is spelt eval.Hole throughout.
type Session struct {
	*migrate.Run
	M       *eval.Machine
	Dialect catalog.Dialect
	// Start is where the migration starts.
	Start catalog.Place
	// Prefix starts the name of each table.
	Prefix string
	// Expression, if set, spells the SQL that a library builds from objects of its own.
	Expression func(eval.Value) string

	// Direct is set while SQLite gets each statement as it is spelt. Otherwise one may stand for a rebuild of its table.
	Direct bool
	// Lenient is set when the connection turns MySQL's strict mode off, so that a value which does not fit is no error.
	Lenient bool

	unsure string
	// read holds the objects of options that the present call was given, while reading is set.
	read    []*optionsRead
	reading bool
	// ran holds the literals that were part of SQL which the code ran.
	ran map[*ir.Node]bool
}

// NewSession returns a session on the migration that starts at a place. Call Follow, or set M, before its other methods.
func NewSession(run *migrate.Run, start catalog.Place) *Session {
	return &Session{Run: run, Dialect: run.Catalog.Dialect, Start: start, ran: map[*ir.Node]bool{}}
}

// Follow gives the session its machine, and doubts everything if the file has a syntax error. The
// host's own Lost hears only of escapes and declined calls: any other loss may hide any DDL.
func (s *Session) Follow(r *resolve.Resolver, host eval.Host) {
	own := host.Lost
	host.Lost = func(m *eval.Machine, loss eval.Loss) {
		switch {
		case loss.Reason == eval.TooDeep && recursesIdly(m.Calls()):
		case loss.Reason >= eval.OutOfSteps:
			s.DoubtTable(eval.Hole, "the migration has "+loss.Reason.String(), s.Place(loss.Node))
		case loss.Reason != eval.NoSuchFile && own != nil:
			own(m, loss)
		}
	}
	s.M = eval.New(r, host)
	if f := r.File(s.Start.Path); f != nil && len(f.Damage) > 0 && s.Start.Line <= 1 {
		s.DoubtTable(eval.Hole, "the migration has a syntax error", catalog.Place{Path: f.Path, Line: int(f.Damage[0].From)})
	}
}

// recursesIdly reports whether the calls end in a recursion that holds none of the host's values. What its
// deeper turns could do, those that were followed have shown.
func recursesIdly(calls []*eval.Call) bool {
	hosted := func(v eval.Value) bool { return v.Kind == eval.Hosted }
	seen := map[*ir.Decl]bool{}
	for _, c := range slices.Backward(calls) {
		if hosted(c.Receiver) || slices.ContainsFunc(c.Args, hosted) || len(Spelt(c.Callee.Decl)) > 0 {
			return false
		}
		if seen[c.Callee.Decl] {
			return true
		}
		seen[c.Callee.Decl] = true
	}
	return false
}

// Place returns where a node stands, or else where the migration starts.
func (s *Session) Place(n *ir.Node) catalog.Place {
	if n == nil || n.In == nil {
		return s.Start
	}
	return catalog.Place{Path: n.File().Path, Line: int(n.Line)}
}

// Unsure puts what is applied from now until Done in doubt.
func (s *Session) Unsure(reason string) { s.unsure = cmp.Or(s.unsure, reason) }

// Done ends one of the framework's operations.
func (s *Session) Done() { s.unsure = "" }

// Nested runs an operation within another, which keeps its own doubt and passes it on.
func (s *Session) Nested(operation func()) {
	outer := s.unsure
	operation()
	s.unsure = outer
}

// Text spells a value as a name or a number. One that is not proven makes the session unsure.
func (s *Session) Text(v eval.Value) string {
	if !v.Proven() {
		s.Unsure("it uses a value that is not known for certain")
	}
	if v.Kind == eval.String || v.Kind == eval.Number {
		return v.Text
	}
	return eval.Hole
}

// Texts is Text for a list, or for one value that stands for a list of itself.
func (s *Session) Texts(v eval.Value) []string {
	if v.Kind != eval.List && v.Kind != eval.Map {
		return []string{s.Text(v)}
	}
	var texts []string
	for _, item := range s.Items(v) {
		texts = append(texts, s.Text(item))
	}
	return texts
}

// Items returns what a list holds. A list that is not known in full makes the session unsure.
func (s *Session) Items(v eval.Value) []eval.Value {
	items := v.Items()
	if !v.Proven() || slices.ContainsFunc(items, func(item eval.Value) bool { return item.Likely }) {
		s.Unsure("it uses a list that is not known in full")
	}
	return items
}

// Flag reads a value as true or false. One that is not proven makes the session unsure.
func (s *Session) Flag(v eval.Value) bool {
	if !v.Proven() || v.Kind == eval.Extern {
		s.Unsure("it uses a value that is not known for certain")
	}
	return v.Kind != eval.Null && v.Kind != eval.Unknown && !slices.Contains([]string{"false", "0"}, v.Text) && (v.Kind != eval.String || v.Text != "")
}

// Undecided is the reason to doubt what may or may not run.
const Undecided = "it runs only under a condition that cannot be decided"

// Reason says why what is applied now would be doubted, or is "".
func (s *Session) Reason() string {
	if !s.Certain() {
		return Undecided
	}
	return s.unsure
}

// Certain is the machine's, but for the returns in handlers of errors, which are taken not to run.
func (s *Session) Certain() bool {
	conditions := s.M.Conditions()
	if len(conditions) == 0 {
		return s.M.Certain()
	}
	return !slices.ContainsFunc(conditions, func(c eval.Condition) bool { return c.Kind != eval.PastExit || !inHandler(c.Node) }) &&
		!slices.ContainsFunc(s.M.Calls(), func(c *eval.Call) bool { return c.Callee.Likely || c.Node != nil && len(c.Node.File().Damage) > 0 })
}

func inHandler(n *ir.Node) bool {
	fault.Bound()
	return n != nil && (n.Kind == ir.Catch || inHandler(n.Up))
}

// Recovering reports whether the present code handles an error, and so is taken not to run.
func (s *Session) Recovering() bool {
	return slices.ContainsFunc(s.M.Conditions(), func(c eval.Condition) bool { return c.Kind == eval.InCatch })
}

// DoubtTable reports a step that may make or alter a table. Where the name has a hole, that is any table that starts so.
func (s *Session) DoubtTable(table, reason string, at catalog.Place) {
	s.DoubtSQL("ALTER TABLE "+strings.ReplaceAll(s.table(table), eval.Hole, "?"), reason, at)
}

// DoubtIfUnsure doubts a table if the session is unsure, though nothing may have been applied to it.
func (s *Session) DoubtIfUnsure(table string, at catalog.Place) {
	if t := s.Table(table); s.unsure != "" && t != nil && t.Doubt == nil {
		s.DoubtTable(table, s.unsure, at)
	}
}

// retrying reports whether the present code is a further turn of a loop that returns once its try block succeeds.
// Such a turn does not run: had the first one failed, its refusal would have left a doubt.
func (s *Session) retrying() bool {
	if !s.M.PastFailure() {
		return false
	}
	tries := false
	for n := s.M.At(); n != nil && n.Up != nil; n = n.Up {
		if tries = tries || n.Up.Kind == ir.Try && n.Up.Kids[0] == n; tries && n.Up.Kind == ir.Each {
			return true
		}
	}
	return false
}

func (s *Session) apply(script ddl.Script) {
	if s.retrying() {
		return
	}
	reason := s.Reason()
	suspect := func() { s.DoubtSQL(strings.ReplaceAll(script.Text, eval.Hole, "?"), reason, script.At) }
	if strings.Contains(script.Text, eval.Hole) {
		reason = "a part of the statement is not known"
		s.applyKnown(script)
	} else if !s.Recovering() {
		s.Exec(s.forTrial(script))
	}
	if reason != "" {
		suspect()
	}
}

// applyKnown applies a CREATE TABLE of which only the options after its last parenthesis are unknown.
func (s *Session) applyKnown(script ddl.Script) {
	head, tail, _ := strings.Cut(script.Text, eval.Hole)
	if end := strings.LastIndexByte(head, ')'); end > 0 && Creates(head) && !strings.ContainsAny(tail, "()") {
		script.Text = head[:end+1]
		s.Exec(script)
	} else if s.OnTrial() && !Defines(script.Text) {
		s.tryWithValues(script)
	}
}

// SQL applies what the code hands to the database at a call, each statement at its own line where the literals show it.
func (s *Session) SQL(v eval.Value, call *ir.Node) {
	at := s.Place(call)
	s.Nested(func() {
		if v.Likely || v.Kind == eval.OneOf {
			s.Unsure("the SQL is not known for certain")
		}
		for _, option := range v.Options() {
			if option.Kind != eval.String || strings.HasPrefix(strings.TrimSpace(option.Text), eval.Hole) {
				s.DoubtTable(eval.Hole, "it runs SQL that is not known", at)
				continue
			}
			for _, piece := range option.Pieces() {
				s.ran[piece.Node] = true
			}
			s.apply(s.script(option, at))
		}
	})
}

// Ran reports whether a literal was part of SQL that the code ran.
func (s *Session) Ran(literal *ir.Node) bool { return s.ran[literal] }

func (s *Session) script(v eval.Value, call catalog.Place) ddl.Script {
	pieces, at := v.Pieces(), call
	if len(pieces) > 0 && pieces[0].Node != nil {
		at = s.Place(pieces[0].Node)
	}
	source := s.M.Resolver().Text(at.Path)
	return ddl.Script{Text: v.Text, At: at, LineOf: func(offset int) int {
		line := at.Line
		for _, piece := range pieces {
			if n := piece.Node; n != nil && n.In != nil && n.File().Path == at.Path && !isInserted(piece, len(pieces)) {
				line = lineIn(source, n, piece.Text, min(offset, len(piece.Text)))
			}
			if offset -= len(piece.Text); offset < 0 {
				break
			}
		}
		return line
	}}
}

// isInserted reports whether a piece is a name put into a longer text, which keeps the line of that text.
func isInserted(p eval.Piece, pieces int) bool {
	return pieces > 1 && !strings.ContainsAny(p.Text, " \n\t")
}

// lineIn returns the line of an offset in a literal's text. Breaks that were written as escapes are on no new line.
func lineIn(source []byte, literal *ir.Node, text string, offset int) int {
	if literal.Pos < 0 || literal.Pos > literal.End || int(literal.End) > len(source) {
		return int(literal.Line)
	}
	written := string(source[literal.Pos:literal.End])
	before := strings.Count(text[:offset], "\n")
	opening, _, _ := strings.Cut(written, "\n")
	if strings.HasPrefix(opening, "<<<") || strings.TrimSpace(opening) == `"""` && !strings.HasPrefix(strings.TrimLeft(literal.Text, " \r"), "\n") { // the text starts a line later
		before++
	}
	return int(literal.Line) + min(before, strings.Count(written, "\n"))
}

// Nearest returns the path of the nearest file of that name in a folder or above it, or "".
func Nearest(r *resolve.Resolver, folder, name string) string {
	for ; ; folder = path.Dir(folder) {
		if file := path.Join(folder, name); r.Has(file) {
			return file
		}
		if folder == path.Dir(folder) {
			return ""
		}
	}
}
