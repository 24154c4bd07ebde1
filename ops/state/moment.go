package state

import (
	"strconv"
	"strings"
	"time"
)

const momentForms = "a time such as 2026-03-01, 2026-03-01T09:30:00Z, 90m, 12h, 7d or 2w"

// parseMoment reads a date or time, local unless it names a zone, or a span before now.
func parseMoment(text string, now time.Time) (time.Time, bool) {
	text = strings.TrimSpace(text)
	for _, layout := range [...]string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly} {
		if t, err := time.ParseInLocation(layout, strings.Replace(text, " ", "T", 1), now.Location()); err == nil {
			return t, true
		}
	}
	const day = 24 * time.Hour
	units := map[string]time.Duration{
		"s": time.Second, "second": time.Second, "m": time.Minute, "min": time.Minute, "minute": time.Minute, "h": time.Hour, "hour": time.Hour,
		"d": day, "day": day, "w": 7 * day, "week": 7 * day, "month": 30 * day,
	}
	span := strings.TrimSuffix(strings.ToLower(text), " ago")
	name := strings.TrimLeft(span, "0123456789")
	digits := span[:len(span)-len(name)]
	if name = strings.TrimSpace(name); len(name) > 1 {
		name = strings.TrimSuffix(name, "s")
	}
	const mostDigits = 3 // with more, "1234d" could be a commit
	if n, err := strconv.Atoi(digits); err == nil && len(digits) <= mostDigits && units[name] != 0 && !strings.HasSuffix(span, "ms") {
		return now.Add(-time.Duration(n) * units[name]), true
	}
	return time.Time{}, false
}
