package lang

import (
	"bytes"
	"regexp"
	"slices"
	"sync"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
)

const (
	// wideDamage is the number of damaged lines from which it is worth narrowing them down.
	wideDamage = 12
	// mostTries and mostBytes bound the parsing that is spent on it.
	mostTries, mostBytes = 48, 2 << 20
	// mostLosses is the number of statements that may be given up. A file with more has no one error to find.
	mostLosses = 3
)

// salvage narrows down a syntax error that has swallowed much of a file. It blanks the file, and
// puts back, by halves and then by indentation, whatever still parses. What stays blank is the damage.
func salvage(f *ir.File, text []byte, lower func([]byte) (*ir.File, error)) *ir.File {
	if ir.LineCount(f.Damage) < wideDamage || bytes.Contains(text[:min(len(text), 1000)], []byte("@flow")) { // Flow's types are everywhere
		return f
	}
	s := &salvager{lower: lower, lines: linesOf(text), tries: min(mostTries, mostBytes/len(text))}
	s.narrow(s.statements(0, len(s.lines)))
	if left := s.blanked(); s.best != nil && len(left) > 0 && 2*ir.LineCount(left) < ir.LineCount(f.Damage) {
		s.best.Damage = left
		return s.best
	}
	return f
}

type salvager struct {
	lower         func([]byte) (*ir.File, error)
	lines         []line
	tries, losses int
	// best is what the lines that are kept come to.
	best *ir.File
}

type line struct {
	text []byte
	// indent is -1 for a line that goes with the one before: an empty one, or one inside a comment or docstring.
	indent int
	kept   bool
}

// span is a range of lines, without its end.
type span struct{ from, to int }

func linesOf(text []byte) (lines []line) {
	inComment, inString := false, false
	for raw := range bytes.Lines(text) {
		code := bytes.TrimLeft(raw, " \t\r\n")
		l := line{text: raw, indent: len(raw) - len(code)}
		if inComment || inString || len(code) == 0 {
			l.indent = -1
		}
		inComment = (inComment || bytes.HasPrefix(code, []byte("/*"))) && !bytes.Contains(code, []byte("*/"))
		inString = inString != (bytes.Count(code, []byte(`"""`))%2 == 1)
		lines = append(lines, l)
	}
	return lines
}

var continuation = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(?:[{})\]>]|(?:else|elif|elseif|except|catch|finally)\b)`)
})

// statements cuts lines where one that is indented no deeper than the first starts something new.
func (s *salvager) statements(from, to int) (found []span) {
	var head *line // the last line at that depth
	for i := from; i < to; i++ {
		l := &s.lines[i]
		if l.indent < 0 || head != nil && l.indent > head.indent {
			continue
		}
		if head == nil || head.text[head.indent] != '@' && !continuation().Match(l.text) {
			if len(found) > 0 {
				found[len(found)-1].to = i
			}
			found = append(found, span{i, to})
		}
		head = l
	}
	return found
}

// restore puts back as much of the statements as parses.
func (s *salvager) restore(statements []span) {
	if len(statements) > 0 && !s.try(span{statements[0].from, statements[len(statements)-1].to}) {
		s.narrow(statements)
	}
}

// narrow is restore for statements that are known not to parse whole.
func (s *salvager) narrow(statements []span) {
	fault.Bound()
	if half := len(statements) / 2; half > 0 {
		s.restore(statements[:half])
		s.restore(statements[half:])
	} else if len(statements) == 1 {
		frame, bodies := s.parts(statements[0])
		if len(bodies) == 0 || !s.try(frame...) {
			s.losses++
			return
		}
		for _, body := range bodies {
			s.restore(s.statements(body.from, body.to))
		}
	}
}

// parts divides a statement into its own lines, and the blocks that are indented below them.
func (s *salvager) parts(statement span) (frame, bodies []span) {
	depth, deep, opens := s.lines[statement.from].indent, false, false
	for i := statement.from; i < statement.to; i++ {
		l := s.lines[i]
		if l.indent >= 0 {
			deep = l.indent > depth && opens
		}
		switch last := len(bodies) - 1; {
		case !deep:
			frame = append(frame, span{i, i + 1})
			if code := bytes.TrimSpace(l.text); l.indent >= 0 {
				opens = bytes.IndexByte([]byte("{([:"), code[len(code)-1]) >= 0
			}
		case last >= 0 && bodies[last].to == i:
			bodies[last].to++
		default:
			bodies = append(bodies, span{i, i + 1})
		}
	}
	return frame, bodies
}

// try keeps some more lines if the file then has no syntax error.
func (s *salvager) try(more ...span) bool {
	if s.tries--; s.tries < 0 || s.losses > mostLosses {
		return false
	}
	lines := slices.Clone(s.lines)
	for _, part := range more {
		for i := part.from; i < part.to; i++ {
			lines[i].kept = true
		}
	}
	var text []byte
	for _, l := range lines {
		if l.kept {
			text = append(text, l.text...)
		} else {
			text = append(append(text, bytes.Repeat([]byte{' '}, len(l.text)-1)...), '\n')
		}
	}
	f, err := s.lower(text)
	if err != nil || len(f.Damage) > 0 {
		return false
	}
	s.lines, s.best = lines, f
	return true
}

// blanked returns the regions of code that were not put back.
func (s *salvager) blanked() (regions []ir.Region) {
	open := false
	for i, l := range s.lines {
		switch number := int32(i + 1); {
		case l.kept:
			open = false
		case open && l.indent >= 0:
			regions[len(regions)-1].To = number
		case l.indent >= 0:
			regions, open = append(regions, ir.Region{From: number, To: number}), true
		}
	}
	return regions
}
