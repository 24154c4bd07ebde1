package corpus

import "bytes"

// longLine is just under the width at which some minifiers wrap.
const longLine = 400

// isMinified recognises what minifiers write: nearly all of it in long lines, and those packed with statements.
// A long line alone proves nothing, for people paste data, images and whole libraries into their own code. Only the
// languages that get minified are judged, so SQL dumps and JSON on one line are always read.
func isMinified(text []byte, language string) bool {
	if language != "javascript" && language != "css" && language != "svg" {
		return false
	}
	if language == "javascript" && isWrappedBundle(text) {
		return true
	}
	long, comments, joints := 0, 0, 0
	for line := range bytes.Lines(text) {
		switch {
		case len(line) >= longLine && !bytes.HasPrefix(line, []byte("//")):
			long += len(line)
			joints += countJoints(line)
		case isComment(line):
			comments += len(line)
		case language == "javascript" && isSpacedDeclaration(line):
			return false
		}
	}
	if long < 2*longLine || long < (len(text)-comments)/4*3 {
		return false
	}
	return language == "svg" || joints >= max(10, long/1000)
}

// isWrappedBundle recognises a minifier's output that was wrapped into short lines: large, hardly indented, and packed throughout.
func isWrappedBundle(text []byte) bool {
	const large = 200 << 10
	if len(text) < large {
		return false
	}
	lines, indented, packed := 0, 0, 0
	for line := range bytes.Lines(text) {
		if lines++; line[0] == ' ' || line[0] == '\t' {
			indented++
		} else if countJoints(line) > 0 {
			packed++
		}
	}
	return lines > len(text)/longLine && indented < lines/4 && packed > lines/4
}

// countJoints counts, outside strings, the places where a statement or block follows another with no space between.
func countJoints(line []byte) int {
	joints, quote := 0, byte(0)
	for i := 0; i+1 < len(line); i++ {
		switch b, next := line[i], line[i+1]; {
		case b == '\\':
			i++
		case quote != 0:
			if b == quote {
				quote = 0
			}
		case b == '"' || b == '\'' || b == '`':
			quote = b
		case b == ';' && next > ' ', b == ')' && next == '{', b == '}' && next == '.':
			joints++
		}
	}
	return joints
}

// isComment recognises the lines of a licence banner or a source map, which minifiers keep.
func isComment(line []byte) bool {
	line = bytes.TrimLeft(line, " \t")
	return bytes.HasPrefix(line, []byte("//")) || bytes.HasPrefix(line, []byte("/*")) || bytes.HasPrefix(line, []byte("*"))
}

// isSpacedDeclaration recognises the first line of a function, class or object as a person writes it.
func isSpacedDeclaration(line []byte) bool {
	if !bytes.Contains(line, []byte(" {")) {
		return false
	}
	for _, keyword := range []string{"function ", "async function ", "class ", "export ", "const ", "let ", "var ", "module.", "exports."} {
		if bytes.HasPrefix(line, []byte(keyword)) {
			return true
		}
	}
	return false
}
