package access

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/sworn-index/sworn/internal/corpus"
	"github.com/sworn-index/sworn/ops"
	"github.com/sworn-index/sworn/routes"
)

// Cause is one reason why routes are unknown, located at the first step that it concerns.
type Cause struct {
	Why  string `json:"why"`
	Path string `json:"path"`
	Line int    `json:"line"`
	// Count counts its routes that are not public, and Routes names the first few. A route may have several causes.
	Count  int      `json:"count"`
	Routes []string `json:"routes"`
	// Settle lists lines for the [routes] section of sworn.toml, of which the one that is true would settle it.
	Settle []string `json:"settle,omitempty"`
}

// SettingNote is an entry of the [routes] section that looks wrong.
type SettingNote struct {
	Key     string `json:"key"`
	Entry   string `json:"entry"`
	Problem string `json:"problem"`
}

// causesOf gathers the causes of some unknown routes, the commonest first.
func causesOf(unknown []*routes.Trace) (all []Cause) {
	const named = 3
	positions := map[string]int{}
	for _, t := range unknown {
		for _, c := range doubtsOf(t) {
			at, seen := positions[c.Why]
			if !seen {
				at, positions[c.Why], all = len(all), len(all), append(all, c)
			}
			if all[at].Count++; all[at].Count <= named {
				all[at].Routes = append(all[at].Routes, t.Name())
			}
		}
	}
	slices.SortStableFunc(all, func(a, b Cause) int { return b.Count - a.Count })
	return all[:min(len(all), ops.MostListed)]
}

func doubtsOf(t *routes.Trace) (doubts []Cause) {
	for _, s := range t.Steps {
		why := s.Name + ": " + cmp.Or(s.Why, s.Uncertain, "its effect is not known")
		if (s.Effect == "unknown" || s.Effect == "guards" && s.Uncertain != "") && !slices.ContainsFunc(doubts, func(c Cause) bool { return c.Why == why }) {
			doubts = append(doubts, Cause{Why: why, Path: s.Path, Line: s.Line, Settle: settling(&s)})
			if len(doubts) == 1 && len(s.Settings) > 0 { // later doubts matter only for the values that let the caller in
				doubts[0].Why = t.Why
				break
			}
		}
	}
	for i := 1; i < len(doubts); i++ { // an earlier step may have refused
		doubts[i].Why = strings.Replace(doubts[i].Why, "open if", "unknown if", 1)
	}
	if len(doubts) == 0 {
		return []Cause{{Why: t.Why, Path: t.Path, Line: t.Line}}
	}
	return doubts
}

// settingRead finds the name in the text of a condition such as env.AUTH, Getenv("AUTH") or config('app.auth').
var settingRead = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(?:env|environ|environ\.get|config)[(\[]["']([\w.-]+)|\benv\.(\w+)`)
})

// settling returns the lines of settings that would decide a step.
func settling(s *routes.Step) []string {
	var values []string
	for _, setting := range s.Settings {
		values = append(values, fmt.Sprintf("values.%q = VALUE", setting))
	}
	if found := settingRead().FindStringSubmatch(s.Uncertain); values == nil && found != nil {
		values = []string{fmt.Sprintf("values.%q = VALUE", found[1]+found[2])}
	}
	name, _, _ := strings.Cut(s.Name, " (")
	switch {
	case values != nil:
		return []string{strings.Join(values, " and ")}
	case s.Effect != "unknown" || name == "closure" || name == "..." || strings.ContainsAny(name, " …()$"):
		return nil
	case s.Kind == routes.Check:
		return []string{fmt.Sprintf("checks = [%q]", name)}
	case s.At == "":
		return []string{fmt.Sprintf("harmless = [%q]", name), fmt.Sprintf("guards = [%q]", name)}
	default:
		return []string{fmt.Sprintf("guards = [%q]", name)}
	}
}

// settingNotes lists the public entries that match no route, and the guards whose code lets a caller without credentials through.
func settingNotes(unmatched []corpus.PublicRoute, all []routes.Trace) (notes []SettingNote) {
	for _, entry := range unmatched {
		notes = append(notes, SettingNote{"routes.public", entry.Route, "matches no route"})
	}
	var vouched []routes.Step
	refuses := map[string]bool{}
	for _, t := range all {
		for _, s := range t.Steps {
			if s.Vouched == "" {
				refuses[s.At] = true
			} else if !slices.ContainsFunc(vouched, func(have routes.Step) bool { return have.At == s.At }) {
				vouched = append(vouched, s)
			}
		}
	}
	for _, s := range vouched {
		problem := "is taken as a guard, but its code at " + s.At + " refuses nobody"
		if refuses[s.At] {
			problem += " on some of its routes"
		}
		notes = append(notes, SettingNote{"routes.guards", s.Vouched, problem})
	}
	return notes
}

func (c *Cause) describe() string {
	text := fmt.Sprintf("  %s: %s (%s:%d)\n      %s", ops.Counted(c.Count, "route"), c.Why, c.Path, c.Line, strings.Join(c.Routes, ", "))
	if c.Count > len(c.Routes) {
		text += fmt.Sprintf(" and %d more", c.Count-len(c.Routes))
	}
	if len(c.Settle) > 0 {
		text += "\n      to settle it, under [routes] in sworn.toml: " + strings.Join(c.Settle, " or ")
	}
	return text
}
