package query

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

const (
	clockPattern = `(\d{1,2}):(\d{1,2})(?::(\d{1,2})(?:\.\d*)?)?`
	zonePattern  = `\s*(?:z|utc|gmt|[ecmp][sd]t|ces?t|[+-](?:0?\d|1[0-5])(?::?[0-5]\d)?)?$`
)

// The groups of the first two are the year, month, day, hour, minute and second, as far as they have them.
var (
	isoMoment      = lazily(`^(\d{4})[-/.]?(\d{1,2})[-/.]?(\d{1,2})(?:[ t]+` + clockPattern + `)?` + zonePattern)
	isoClock       = lazily(`^` + clockPattern + `\s*(?:[ap]m)?` + zonePattern)
	isoInterval    = lazily(`^P(?:[\d.]+[YMWD])*(?:T(?:[\d.]+[HMS])+)?$`)
	intervalAmount = lazily(`^(?:@ *)?(?:[+-]? *\d*\.?\d+ *[a-z]+[ ,]*)*(?:[+-]?\d*\.?\d+|[+-]?\d+:[0-5]?\d(?::[0-5]?\d(?:\.\d*)?)?)?(?: *ago)?$`)
)

// numbersIn returns the numbers that a pattern's groups match, or nil.
func numbersIn(pattern func() *regexp.Regexp, s string) (numbers []int) {
	if groups := pattern().FindStringSubmatch(s); groups != nil {
		for _, group := range groups[1:] {
			n, _ := strconv.Atoi(group)
			numbers = append(numbers, n)
		}
	}
	return numbers
}

// isClock allows a leap second, and the end of the day.
func isClock(f []int) bool {
	return f[0] < 24 && f[1] < 60 && f[2] <= 60 || f[0] == 24 && f[1]+f[2] == 0
}

// isUnit reports whether a word in lower case is a unit of time. The server reads only its first ten letters.
func isUnit(word string) bool {
	const units = " c cent centuries century d day days dec decade decades decs h hour hours hr hrs m microsecon mil millennia millennium millisecon " +
		"mils min mins minute minutes mon mons month months ms msec msecond mseconds msecs qtr quarter s sec second seconds secs " +
		"us usec usecond useconds usecs w week weeks y year years yr yrs "
	return !strings.Contains(word, " ") && strings.Contains(units, " "+word[:min(len(word), 10)]+" ")
}

func words(s string) []string {
	return strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) })
}

func intervalInput(written string) validity {
	s := strings.ToLower(written)
	units := slices.DeleteFunc(words(s), func(word string) bool { return word == "ago" })
	switch {
	case len(s) > 1 && isoInterval().MatchString(written):
		return valid
	case strings.HasPrefix(written, "P") || strings.HasSuffix(s, "infinity"):
		return unread
	case !strings.ContainsFunc(s, unicode.IsDigit) || slices.ContainsFunc(units, func(unit string) bool { return !isUnit(unit) || unit[0] == 'q' }):
		return invalid
	default:
		count := len(units)
		slices.Sort(units)
		return validOrUnread(intervalAmount().MatchString(s) && len(slices.Compact(units)) == count)
	}
}

// timeInput applies the input rules of the types of dates and times.
func timeInput(written, name string) validity {
	if name == "interval" {
		return intervalInput(written)
	}
	s, dated := strings.ToLower(written), name != "time" && name != "timetz"
	date, clock := numbersIn(isoMoment, s), numbersIn(isoClock, s)
	switch {
	case s == "now" || s == "now()" || !dated && s == "allballs" || dated && slices.Contains([]string{"today", "tomorrow", "yesterday", "epoch", "infinity", "-infinity"}, s):
		return valid
	case date != nil && len(s) >= len("2006-1-2"):
		day := time.Date(date[0], time.Month(date[1]), date[2], 0, 0, 0, 0, time.UTC)
		return validIf(date[0] > 0 && int(day.Month()) == date[1] && day.Day() == date[2] && isClock(date[3:]) && (dated || strings.Contains(s, ":")))
	case clock != nil:
		return validIf(!dated && isClock(clock) && (clock[0] <= 12 || !strings.Contains(s, "am") && !strings.Contains(s, "pm")))
	case !strings.ContainsFunc(s, unicode.IsDigit):
		return notUnless(slices.ContainsFunc(words(s), func(word string) bool {
			return slices.Contains([]string{"allballs", "today", "tomorrow", "yesterday", "now", "infinity", "epoch"}, word)
		}))
	case len(s) < 4 || dated && (len(s) < 5 || len(s) == len("2006-01") && s[4] == '-'):
		return invalid
	default:
		return validOrUnread(dated && spelledOut(written))
	}
}

// spelledOut reports whether a text is a date in one of the common forms beside ISO's.
func spelledOut(s string) bool {
	for _, date := range []string{"January 2, 2006", "Jan 2, 2006", "January 2 2006", "Jan 2 2006", "2 January 2006", "2 Jan 2006", "2-Jan-2006", "1/2/2006", "2006-1-2", "Mon, 2 Jan 2006"} {
		for _, clock := range []string{"", " 15:04", " 15:04:05", " 3:04 PM", " 15:04:05 UTC", " 15:04:05 GMT", " 15:04:05 -0700"} {
			if _, err := time.Parse(date+clock, s); err == nil {
				return true
			}
		}
	}
	return false
}
