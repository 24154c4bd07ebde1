package routing

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/routes/policy"
	"github.com/sworn-index/sworn/routes/wiring"
)

// ssoInterceptor is the interceptor of the library XXL-SSO 2. It asks for a login, except on the paths that its
// constructor is given and for a handler with @XxlSso(login = false).
const ssoInterceptor = "XxlSsoWebInterceptor"

// readSSO completes the rule for that interceptor, if an expression makes it.
func (a *springApp) readSSO(rule *springRule, made *ir.Node) {
	if made.Kind != ir.New || a.Value(made).Name != "com.xxl.sso.core.auth.interceptor."+ssoInterceptor {
		return
	}
	if args := made.Args(); len(args) == 2 && args[0].Kind != ir.Null {
		list, ok := a.bound(args[0], 0)
		if text, known := a.M.Value(args[0]).Known(); !ok && known && args[0].Kind == ir.String {
			list, ok = boundList{items: []string{text}}, true
		}
		list.items, list.open = splitList(strings.Join(list.items, ",")), list.open || !ok
		rule.excluded = list.scopes()
	}
	rule.adapt = func(l *wiring.Layer, h wiring.Handler) {
		l.Effect, l.Why = policy.Guards, ""
		if c := a.nearest(h.Class, h.Fn.Decl, "XxlSso"); c != nil {
			l.Requires = slices.DeleteFunc(wiring.Strings(c.Arg(-1, "role"), c.Arg(-1, "permission")), func(s string) bool { return s == "" })
			if login, given := c.Lookup(-1, "login"); given && !login.Proven() || c.Node.ShortName() != "XxlSso" {
				l.Effect, l.Why = policy.Unknown, "it is not known whether the handler asks for a login"
			} else if login.Text == "false" {
				l.Effect, l.Requires = policy.Passes, nil
			}
		}
	}
}
