package declared

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

var versionForm = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:\^|~[>=]?|>=?|=+)?\s*v?(\d+(?:\.\d+)*)(?:$|[-+@.p].*$|[,\s]+[<!>].*$)`)
})

// lowest returns the numbers of a version, or of a range's lower end; nil for alternatives and anything else.
func lowest(version string) (numbers []int) {
	m := versionForm().FindStringSubmatch(version)
	if m == nil || strings.Contains(version, "|") || strings.Contains(version, ", ") && !strings.ContainsAny(version, "<>") {
		return nil
	}
	for part := range strings.SplitSeq(m[1], ".") {
		n, err := strconv.Atoi(part)
		if err != nil {
			return nil
		}
		numbers = append(numbers, n)
	}
	return numbers
}

// Shift tells whether a version went down, or up to another major version. A year is no major version.
func Shift(before, after string) (down, major bool) {
	was, is := lowest(before), lowest(after)
	shared := min(len(was), len(is))
	const year = 1000
	if shared == 0 || was[0] >= year != (is[0] >= year) {
		return false, false
	}
	return slices.Compare(is[:shared], was[:shared]) < 0, is[0] > was[0] && is[0] < year
}
