package flask

import (
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/routes/wiring"
)

// loginSwitch is the setting that makes Flask-Login's decorators let everybody through.
const loginSwitch = "LOGIN_DISABLED"

// loginDisabled returns the scan's SwitchedOff if some line may turn the switch on, and otherwise nil.
// That is any line that names it, other than to get it or to give it False.
func loginDisabled(s *wiring.Scan, files []string) func(full string) string {
	for _, file := range files {
		for i, line := range strings.Split(string(s.Text(file)), "\n") {
			before, after, found := strings.Cut(line, loginSwitch)
			after, _, _ = strings.Cut(after, "#")
			if !found || strings.HasPrefix(strings.TrimSpace(before), "#") || strings.HasSuffix(strings.TrimRight(before, `"'`), "config.get(") || strings.Trim(after, "\"']=:,)} \t\r") == "False" {
				continue
			}
			return func(full string) string {
				if strings.Contains(full, "login_required") && strings.HasPrefix(full, "flask_") {
					return loginSwitch + " turns it off, and may be set at " + file + ":" + strconv.Itoa(i+1)
				}
				return ""
			}
		}
	}
	return nil
}
