package check

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/sworn-index/sworn/schema/proof"
)

func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// The groups of the first two are the year, month, day, hour, minute and second.
var (
	mysqlMoment = lazily(`^(\d{1,4})[[:punct:]](\d{1,2})[[:punct:]](\d{1,2})(?:[ T]+(\d{1,2})(?:[[:punct:]](\d{1,2})(?:[[:punct:]](\d{1,2})(?:\.\d*)?)?)?)?$`)
	mysqlDigits = lazily(`^(\d{4}|\d\d)(\d\d)(\d\d)(?:(\d\d)(\d\d)(\d\d)(?:\.\d*)?)?$`)
	yearLast    = lazily(`^\d{1,2}[-/.]\d{1,2}[-/.][12]\d{3}\b`)
	mysqlClock  = lazily(`^-?(?:\d{1,2} )?(\d{1,4}):(\d{1,2})(?::(\d{1,2})(?:\.\d*)?)?$`)
)

// fields returns the numbers that a pattern's groups match, or nil.
func fields(pattern func() *regexp.Regexp, s string) (numbers []int) {
	if groups := pattern().FindStringSubmatch(strings.TrimSpace(s)); groups != nil {
		for _, group := range groups[1:] {
			n, _ := strconv.Atoi(group)
			numbers = append(numbers, n)
		}
	}
	return numbers
}

func isDate(f []int) bool {
	date := time.Date(f[0], time.Month(f[1]), f[2], 0, 0, 0, 0, time.UTC)
	return int(date.Month()) == f[1] && date.Day() == f[2]
}

func mysqlTime(base string, v constant, mariaDB bool) *misfit {
	invalid := wrong(proof.WrongType, "%s is not valid for it", v)
	date := fields(mysqlDigits, v.text)
	if date == nil && v.kind == text {
		date = fields(mysqlMoment, v.text)
	}
	switch n, clock := v.number(), fields(mysqlClock, v.text); {
	case base == "year" && n != nil:
		if year, _ := n.Float64(); year < 0 || year > 99 && year < 1901 || year > 2155 {
			return invalid
		}
		return nil
	case base == "time" && clock == nil && n != nil && n.IsInt() && n.Num().BitLen() < 24:
		whole := int(max(n.Num().Int64(), -n.Num().Int64()))
		clock = []int{whole / 10000, whole / 100 % 100, whole % 100}
		fallthrough
	case base == "time" && clock != nil:
		if clock[0] > 838 || clock[1] > 59 || clock[2] > 59 {
			return invalid
		}
		return nil
	case v.text == "0":
		return mysqlDate(base, make([]int, 6), invalid, mariaDB)
	case date != nil && base != "year":
		return mysqlDate(base, date, invalid, mariaDB)
	case strings.ContainsFunc(strings.ReplaceAll(v.text, "T", ""), unicode.IsLetter) || len(v.text) < 3 || len(v.text) == 10 && n != nil && v.kind == number,
		yearLast().MatchString(v.text), mariaDB && strings.Contains(v.text, "+"):
		return invalid
	default:
		return untold("%s is in a form that sworn does not read", v)
	}
}

func mysqlDate(base string, f []int, invalid *misfit, mariaDB bool) *misfit {
	zero := f[1] == 0 || f[2] == 0
	if f[0] < 100 && !zero {
		f[0] += 2000 - f[0]/70*100
	}
	stamp := f[0]*10000 + f[1]*100 + f[2]
	switch {
	case f[1] > 12 || f[2] > 31 || f[3] > 23 || f[4] > 59 || f[5] > 59 || !zero && !isDate(f):
		return invalid
	case base == "timestamp" && stamp != 0 && (zero || stamp < 19691231 || stamp > 20380120):
		return wrong(proof.OutOfRange, "it holds only the times from 1970 to January 2038")
	case zero && !mariaDB:
		return &misfit{severity: proof.Unsure, code: proof.ServerDependent, problem: "MySQL refuses a date with a zero part, and MariaDB takes it"}
	default:
		return nil
	}
}
