package migrate

import (
	"strings"

	"github.com/sworn-index/sworn/internal/model"
	"github.com/sworn-index/sworn/schema/proof"
)

// Annotations are the comment lines that a tool reads in a SQL file, each as a regular expression for exactly what it takes.
type Annotations struct {
	Meant model.Pattern `yaml:"meant" need:"yes" doc:"a line that is meant as one, however it is spelled"`
	Up    model.Pattern `yaml:"up" need:"yes" doc:"the line that opens the up direction, which every file needs"`
	Down  model.Pattern `yaml:"down" doc:"the line that opens the down direction"`
	Begin model.Pattern `yaml:"begin" doc:"the line after which semicolons end nothing"`
	End   model.Pattern `yaml:"end" doc:"the line that ends such a statement"`
	Other model.Pattern `yaml:"other" doc:"its other annotations"`
	// Comment matters because any other line after the last semicolon is a statement that never ends.
	Comment model.Pattern `yaml:"comment" doc:"a comment line that it drops"`
	Block   []string      `yaml:"block" doc:"how begin and end are spelled, to show to the user"`

	Once         bool `yaml:"once" doc:"true if up and down come at most once, in that order"`
	NeedsDown    bool `yaml:"needs_down" doc:"true if each up needs a down after it"`
	ReadsDown    bool `yaml:"reads_down" doc:"true if a down direction without its last semicolon stops the up direction too"`
	SkipsOpening bool `yaml:"skips_opening" doc:"true if SQL before the first annotation is passed over; otherwise it is refused"`
}

// annotationReader goes through a file line by line, as its tool does.
type annotationReader struct {
	*sending
	*Annotations
	line int
	// ups and downs count the directions so far, and inDown tells which is open.
	ups, downs int
	inDown     bool
	// block is the line of a begin that has not ended, and pending that of a statement which has not; or 0.
	block, pending int
	// cuts are the lines after which the tool sends what it has read of the up direction.
	cuts []int
}

// readAnnotations reports the first fault in a file's annotations, and returns the lines at which the tool ends a query.
func (s *sending) readAnnotations(text string) (cuts []int) {
	a := &annotationReader{sending: s, Annotations: s.Script.Annotations}
	for line := range strings.Lines(text) {
		if a.line++; !a.read(strings.TrimRight(line, "\r\n")) {
			return nil
		}
	}
	switch {
	case a.ups == 0:
		a.fail(1, "add the line -- "+s.Tool.Up, "%s finds no up annotation in the file")
	case a.block > 0:
		a.fail(a.block, "close it with "+strings.Join(a.Block[1:], ""), "%s finds no end to the statement that this annotation begins")
	case a.NeedsDown && !a.inDown:
		a.fail(a.line, "add the line -- "+s.Tool.Down+", even with nothing after it", "%s needs a down annotation after the up direction")
	case a.ended():
		return a.cuts
	}
	return nil
}

// fail reports a fault, and returns false. The message has a verb for the tool's name.
func (a *annotationReader) fail(line int, remedy, message string) bool {
	a.refuse(proof.ToolRefuses, line, remedy, message, a.plan.Tool)
	return false
}

// read takes in one line, and reports whether the tool goes on.
func (a *annotationReader) read(line string) bool {
	switch up, down := a.Up.Matches(line), a.Down.Matches(line); {
	case up || down:
		return a.turn(down)
	case a.Begin.Matches(line):
		if a.Once && (a.block > 0 || a.ups == 0) {
			return a.fail(a.line, "put it after -- "+a.Tool.Up+", and end each such statement before the next", "%s does not take this annotation here")
		}
		a.block = a.line
	case a.End.Matches(line):
		if a.Once && a.block == 0 {
			return a.fail(a.line, "put "+a.Block[0]+" before the statement", "%s finds no beginning to the statement that this annotation ends")
		} else if a.block > 0 {
			a.block = 0
			a.cut()
		}
	case a.Other.Matches(line):
	case a.Meant.Matches(line):
		return a.fail(a.line, "spell it as in -- "+a.Tool.Up+", at the start of the line", "%s does not take this line as an annotation")
	case strings.TrimSpace(line) == "" || a.Comment.Matches(line):
	case a.ups+a.downs > 0:
		if a.pending == 0 {
			a.pending = a.line
		}
		if a.block == 0 && endsStatement(line) {
			a.cut()
		}
	case !a.SkipsOpening:
		return a.fail(a.line, "put the line -- "+a.Tool.Up+" before it", "%s refuses anything but line comments before the up annotation")
	}
	return true
}

// turn starts a direction.
func (a *annotationReader) turn(down bool) bool {
	switch {
	case a.block > 0:
		return a.fail(a.block, "close it with "+strings.Join(a.Block[1:], ""), "%s finds no end to the statement that this annotation begins")
	case !a.ended():
		return false
	case a.Once && (a.downs > 0 || down != (a.ups > 0)), a.NeedsDown && down != (a.ups > a.downs):
		return a.fail(a.line, "write -- "+a.Tool.Up+" once, and then -- "+a.Tool.Down+" once", "%s does not take this annotation here")
	case down:
		a.downs++
	default:
		a.ups++
	}
	a.inDown, a.pending = down, 0
	return true
}

// ended checks the last statement of a direction.
func (a *annotationReader) ended() bool {
	return a.pending == 0 || a.Script.Sends != "lines" || a.inDown && !a.ReadsDown ||
		a.fail(a.pending, "end its last line with a semicolon, or remove it", "%s finds no end to what starts on this line")
}

func (a *annotationReader) cut() {
	if a.pending = 0; !a.inDown {
		a.cuts = append(a.cuts, a.line)
	}
}

// endsStatement reports whether the last word before any line comment ends with a semicolon. Quotes count for nothing.
func endsStatement(line string) (ends bool) {
	for word := range strings.FieldsSeq(line) {
		if strings.HasPrefix(word, "--") {
			break
		}
		ends = strings.HasSuffix(word, ";")
	}
	return ends
}
