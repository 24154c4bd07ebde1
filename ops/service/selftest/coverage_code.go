package selftest

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/ledger"
)

// A share is some files, of which sworn misses a part.
type share struct {
	files  int
	bytes  int64
	missed []miss
}

// A miss is a file that sworn does not see. line is 0 unless the cause lies at one.
type miss struct {
	file          *ledger.File
	line          int32
	cause, remedy string
}

func (s *share) count(f *ledger.File) { s.files, s.bytes = s.files+1, s.bytes+f.Stat.Size }

// judge fails when the part that is seen is below a floor, by files or by bytes: many small files must not hide a large
// one, nor the reverse. what says what the seen files are, and setting names the floor.
func (s *share) judge(what, setting string, floor int) (figures string, err error) {
	seenFiles, seenBytes := s.files-len(s.missed), s.bytes
	byCause := map[string]int{}
	for _, m := range s.missed {
		seenBytes -= m.file.Stat.Size
		byCause[m.cause]++
	}
	byFiles, byBytes := percent(int64(seenFiles), int64(s.files)), percent(seenBytes, s.bytes)
	figures = fmt.Sprintf("%s: %d of %d files (%d%%; %d%% by size)", what, seenFiles, s.files, byFiles, byBytes)
	if min(byFiles, byBytes) >= floor {
		return figures, nil
	}
	var causes, worst, remedies []string
	for _, cause := range slices.SortedFunc(maps.Keys(byCause), func(a, b string) int { return cmp.Or(byCause[b]-byCause[a], strings.Compare(a, b)) }) {
		causes = append(causes, fmt.Sprintf("%d %s", byCause[cause], cause))
	}
	slices.SortStableFunc(s.missed, func(a, b miss) int { return cmp.Compare(b.file.Stat.Size, a.file.Stat.Size) })
	for _, m := range s.missed {
		worst = append(worst, strings.TrimSuffix(fmt.Sprintf("%s:%d", m.file.Path, m.line), ":0"))
		if !slices.Contains(remedies, m.remedy) {
			remedies = append(remedies, m.remedy)
		}
	}
	return "", fmt.Errorf("%s, below the floor of %d%%. Missed: %s. The largest: %s. Remedy: %s; or lower selftest.%s in sworn.toml",
		figures, floor, firstFew(causes), firstFew(worst), strings.Join(remedies, "; "), setting)
}

// percent rounds down, so that 100 means all. Of nothing, nothing is missed.
func percent(part, whole int64) int {
	if whole == 0 {
		return 100
	}
	return int(100 * part / whole)
}

func firstFew(items []string) string {
	const most = 5
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

// isProgram reports whether a file is by its name the code of a program. Templates, and scripts for the shell or the build, are not.
func isProgram(path string) bool {
	category, language := corpus.Classify(path)
	return category == corpus.Code && !corpus.IsTemplate(path) && !slices.Contains([]string{"shell", "batch", "powershell"}, language) &&
		!strings.HasSuffix(strings.TrimSuffix(path, ".kts"), ".gradle")
}

// coverRead measures how much of the shipped code and SQL was opened. A skipped folder counts as one file, since its content is not known.
func coverRead(today *ledger.View, settings *corpus.Settings) (string, error) {
	var code share
	for i := range today.Manifest {
		f := &today.Manifest[i]
		category, _ := corpus.Classify(f.Path)
		source := isProgram(f.Path) || category == corpus.SQL || strings.HasSuffix(f.Path, "/")
		if !source || f.Skip == corpus.SkipAlias || f.Skip != "" && !corpus.Hides(f.Entry) || !today.Ships(f.Path) {
			continue
		}
		if code.count(f); f.Skip != "" {
			code.missed = append(code.missed, miss{file: f, cause: "skipped (" + f.Skip + ")", remedy: skipRemedy(f.Skip)})
		}
	}
	return code.judge("shipped code and SQL that is read", "min_read_percent", settings.Selftest.MinReadPercent)
}

func skipRemedy(reason string) string {
	switch reason {
	case corpus.SkipOversized:
		return "raise max_file_bytes"
	case corpus.SkipAbsent, corpus.SkipPointer:
		return "check out submodules, LFS files and what a sparse checkout leaves out"
	case corpus.SkipSecret:
		return "narrow secrets_exclude"
	case corpus.SkipBinary:
		return "save the files as UTF-8"
	default:
		return "make them plain, readable files within the root"
	}
}

// coverParsed measures how much of the shipped code that was opened was also parsed whole.
func coverParsed(today *ledger.View, settings *corpus.Settings) (string, error) {
	var code share
	understood := false
	for i := range today.Manifest {
		f := &today.Manifest[i]
		category, language := corpus.Classify(f.Path)
		understood = understood || f.Lang != "" || f.Skip == "" && category == corpus.SQL
		if f.Skip != "" || !isProgram(f.Path) || !today.Ships(f.Path) {
			continue
		}
		switch code.count(f); {
		case f.Fault != "":
			code.missed = append(code.missed, miss{f, 0, "given up on", "see index_status for why sworn gave up"})
		case f.Lang == "":
			code.missed = append(code.missed, miss{f, 0, "in " + language + " (not parsed)", "use live_grep for a language that is not parsed, and add code that does not matter to the setting exclude"})
		case len(f.Damage) > 0:
			code.missed = append(code.missed, miss{f, f.Damage[0].From, "with syntax errors", "mend the syntax errors, or report them if the code is valid"})
		}
	}
	if code.files == 0 && !understood && settings.Selftest.MinParsedPercent > 0 {
		return "", errors.New("no file is SQL, or code in a language that sworn parses. Remedy: check --root, .gitignore and the setting exclude; or set selftest.min_parsed_percent to 0 in sworn.toml")
	}
	return code.judge("shipped code that parses", "min_parsed_percent", settings.Selftest.MinParsedPercent)
}
