package navigation

import (
	"bytes"
	"regexp"
	"strings"
	"sync"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/ops/answer"
)

// LiveGrepArgs are the arguments of live_grep.
type LiveGrepArgs struct {
	Pattern    string `json:"pattern,omitempty" doc:"regular expression (RE2), matched in each line" required:"yes"`
	Glob       string `json:"glob,omitempty" doc:"only files that match, such as *.php or src/**" names:"path"`
	Fixed      bool   `json:"fixed,omitempty" doc:"the pattern is plain text"`
	IgnoreCase bool   `json:"ignore_case,omitempty" doc:"ignore letter case"`
	ops.Common
}

// LiveGrep searches the files on disk.
var LiveGrep = ops.Define(ops.Spec[LiveGrepArgs, LinesResult]{
	Op: ops.Op{
		Name: "live_grep", Group: ops.Navigation, Need: ops.Live,
		Summary: "Search the files on disk with a regular expression",
		Doc:     "One fact for each line that matches; a long line is cut around the match. Needs no index.",
		Example: "--pattern audit_ --glob '*.php'",
		Limits:  []string{"ignored files, dependency folders, secrets, and binary and minified files are not searched", "a match cannot span lines"},
	},
	Run: liveGrep,
})

const (
	longestPattern = 4096
	longestMatch   = 400
)

func liveGrep(e *ops.Env, args *LiveGrepArgs) (*LinesResult, error) {
	pattern, err := args.compile()
	if err != nil {
		return nil, err
	}
	wanted, err := corpus.Glob(args.Glob)
	if err != nil {
		return nil, answer.Errorf(answer.BadArguments, "%v", err)
	}
	prefix, _ := pattern.LiteralPrefix()
	needle := []byte(prefix)
	result := &LinesResult{}
	var mu sync.Mutex
	err = eachOnDisk(e, wanted, func(path string, text []byte) {
		if !bytes.Contains(text, needle) {
			return
		}
		number := 0
		for line := range bytes.Lines(text) {
			number++
			line = bytes.TrimSuffix(line, []byte("\n"))
			if at := pattern.FindIndex(line); at != nil {
				mu.Lock()
				result.Add(&answer.Lines{Text: around(line, at[0]), Fact: answer.Fact{Path: path, Line: number}})
				mu.Unlock()
			}
		}
	})
	result.Sort(nil)
	return result, err
}

func (args *LiveGrepArgs) compile() (*regexp.Regexp, error) {
	source := args.Pattern
	if len(source) > longestPattern {
		return nil, answer.Errorf(answer.BadArguments, "the pattern has %d bytes, and may have %d; search for a part of it", len(source), longestPattern)
	}
	if args.Fixed {
		source = regexp.QuoteMeta(source)
	}
	if args.IgnoreCase {
		source = "(?i)" + source
	}
	pattern, err := regexp.Compile(source)
	if err != nil {
		return nil, answer.Errorf(answer.BadArguments, "the pattern is no RE2 expression (%v); escape it, or set fixed", err).Suggest(regexp.QuoteMeta(args.Pattern))
	}
	return pattern, nil
}

// around returns a line, or for a long one the part at an offset.
func around(line []byte, at int) string {
	if start := at - longestMatch/4; len(line) > longestMatch && start > 0 {
		return "…" + ops.Shorten(strings.ToValidUTF8(string(line[start:min(len(line), start+2*longestMatch)]), ""), longestMatch)
	}
	return ops.Shorten(string(line[:min(len(line), 2*longestMatch)]), longestMatch)
}
