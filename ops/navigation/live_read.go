package navigation

import (
	"bytes"
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/sworn-index/sworn/internal/suggest"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
)

// LiveReadArgs are the arguments of live_read.
type LiveReadArgs struct {
	Path string `json:"path,omitempty" doc:"file, from the root" required:"yes" names:"path"`
	From int    `json:"from,omitempty" doc:"first line" default:"1"`
	To   int    `json:"to,omitempty" doc:"last line"`
	ops.Common
}

// LinesResult is text from the disk.
type LinesResult struct {
	answer.Facts[*answer.Lines]
}

// LiveRead reads a file from the disk.
var LiveRead = ops.Define(ops.Spec[LiveReadArgs, LinesResult]{
	Op: ops.Op{
		Name: "live_read", Group: ops.Navigation, Need: ops.Live,
		Summary: "Read lines of a file as it is on disk now",
		Doc:     "Needs no index. A text longer than the byte budget comes as several facts, so that offset pages through it.",
		Example: "--path src/Workflow.php --from 1 --to 20",
		Limits:  []string{"secrets, binary, minified and oversized files, and paths outside the root are refused", "text is decoded to UTF-8 with LF line ends"},
	},
	Run: liveRead,
})

func liveRead(e *ops.Env, args *LiveReadArgs) (*LinesResult, error) {
	file, err := e.Confine(args.Path)
	if err != nil {
		return nil, err
	}
	content, err := e.Corpus.Read(file)
	if err != nil {
		return nil, answer.Errorf(answer.NotFound, "there is no file %s under the root; give its path from the root", file).Suggest(similarPaths(e, file)...)
	}
	if content.Skip != "" {
		return nil, answer.Errorf(answer.Refused, "%s is not read as text (%s); name a source file", file, content.Skip)
	}
	lines := bytes.Split(bytes.TrimSuffix(content.Text, []byte("\n")), []byte("\n"))
	from, to := cmp.Or(args.From, 1), min(cmp.Or(args.To, len(lines)), len(lines))
	switch {
	case from > len(lines):
		return nil, answer.Errorf(answer.BadArguments, "from is %d, but %s has only %s", from, file, ops.Counted(len(lines), "line"))
	case from > to:
		return nil, answer.Errorf(answer.BadArguments, "from (%d) lies after to (%d); give the first line, then the last", from, to)
	}
	// JSON may double a text's size, and one fact must fit the budget.
	most := e.Corpus.Settings.Limits.AnswerBytes / 2
	pieces, cut := linePieces(lines, file, from, to, most)
	noteLongLines(e, cut, most)
	return &LinesResult{answer.Facts[*answer.Lines]{Stated: pieces}}, nil
}

// linePieces returns a file's lines from one up to another in pieces of at most so many bytes, and the lines that had to be cut.
func linePieces(lines [][]byte, file string, from, to, most int) (pieces []*answer.Lines, cut []answer.Site) {
	for from <= to {
		end, size := from, len(lines[from-1])
		for ; end < to && size+len(lines[end]) < most; end++ {
			size += len(lines[end]) + 1
		}
		text := string(bytes.Join(lines[from-1:end], []byte("\n")))
		if len(text) > most {
			text, cut = ops.Shorten(text, most), append(cut, answer.Site{Path: file, Line: from})
		}
		pieces = append(pieces, &answer.Lines{Text: text, EndLine: end, Fact: answer.Fact{Path: file, Line: from}})
		from = end + 1
	}
	return pieces, cut
}

func noteLongLines(e *ops.Env, cut []answer.Site, most int) {
	e.Note(answer.Unsupported, cut, fmt.Sprintf("lines longer than %d bytes are cut; raise limits.answer_bytes in sworn.toml to see more", most))
}

// similarPaths returns indexed files with the same name as a path, or a path like it.
func similarPaths(e *ops.Env, file string) []string {
	if e.Index == nil {
		return nil
	}
	var same []string
	for _, p := range e.Index.Paths() {
		if strings.EqualFold(path.Base(p), path.Base(file)) && len(same) < suggest.Most {
			same = append(same, p)
		}
	}
	if same != nil {
		return same
	}
	return suggest.Nearest(file, e.Index.Paths())
}
