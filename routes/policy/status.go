package policy

import (
	"slices"
	"strconv"
	"strings"

	"github.com/sworn-index/sworn/internal/eval"
	"github.com/sworn-index/sworn/internal/ir"
)

// status is the kind of answer that a response or an error stands for. The zero status is a success, or no answer at all.
type status uint8

const (
	redirected status = iota + 1
	invalid           // a status that names another reason, such as 400, 429 or 500
	failed            // an error whose status is not known
	notFound
	toLogin
	forbidden
	unauthorized
)

// turnsAway reports whether the status itself says that the caller is refused.
func (s status) turnsAway() bool { return s >= toLogin }

func statusOfCode(text string) status {
	switch code, _ := strconv.Atoi(text); {
	case code == 401 || code == 407:
		return unauthorized
	case code == 403:
		return forbidden
	case code == 404:
		return notFound
	case code >= 301 && code <= 308 && code != 304:
		return redirected
	case code >= 400 && code <= 431 || code == 451 || code >= 500 && code <= 511:
		return invalid
	default:
		return 0
	}
}

// statusOfName returns the status that a class, function or constant of a library is named for.
func (j *Judge) statusOfName(name string) status {
	switch {
	case !j.is(name, namesRefusal|namesMissing|namesFailure|redirects):
		return 0
	case j.is(name, redirects) && j.is(name, namesLogin):
		return toLogin
	case j.is(name, redirects):
		return redirected
	case j.is(name, namesRefusal) && (strings.Contains(fold(name), "forbid") || strings.Contains(fold(name), "denied")):
		return forbidden
	case j.is(name, namesRefusal):
		return unauthorized
	case j.is(name, namesMissing):
		return notFound
	default:
		return invalid
	}
}

func isStatusKey(name string) bool {
	return slices.Contains([]string{"status", "statuscode", "code", "httpcode", "httpstatus"}, fold(name))
}

// statusIn returns the status that an argument gives: a number, a constant, a response, or a map with one of those.
func statusIn(v *value) status {
	if v.kind == constant && v.known.Kind == eval.Number {
		return statusOfCode(v.known.Text)
	}
	return v.status
}

// statusOfCall returns the status that a call of outside code stands for.
func (r *run) statusOfCall(c *call) status {
	s := r.statusOfName(c.name)
	answers := c.receiver != nil && c.receiver.kind == part && len(c.args) > 1 && statusIn(c.args[0]) != 0 // as c.String(401, "no") does
	if r.is(c.name, quiet|finds|keeps) && s == 0 && !answers && !r.words.throws.Has(r.callee(c.node).Extern) && (len(c.args) == 0 || c.args[0].kind != part || r.is(c.name, finds|keeps)) {
		return 0
	}
	if c.receiver != nil {
		s = max(s, c.receiver.status)
	}
	for i, arg := range c.args {
		if given := statusIn(arg); given != 0 && (c.keys[i] == "" || isStatusKey(c.keys[i]) || arg.kind != constant) {
			if arg.kind == constant || arg.kind == object && arg.class == nil || r.statusOfName(arg.label) != 0 && arg.kind == opaque {
				s = given // a code that is spelled out outweighs the rest
				break
			}
			s = max(s, given)
		}
	}
	if s == redirected && slices.ContainsFunc(c.node.Args(), r.mentionsLogin) {
		return toLogin
	}
	return s
}

func (j *Judge) mentionsLogin(arg *ir.Node) bool {
	return anyNode(arg, func(n *ir.Node) bool { return j.is(n.Text, namesLogin) })
}

// statusOfClass returns the status of an error class of the corpus: the one that its code spells, or that of what it extends.
func (j *Judge) statusOfClass(class *ir.Decl) status {
	s, done := j.classes[class]
	if done {
		return s
	}
	for _, ancestor := range j.r.Ancestors(class) {
		name := ir.LastSegment(ancestor.Name)
		if d := ancestor.Decl; d != nil {
			name = d.Name
			j.r.DependOn(d.File)
			for _, m := range d.Members {
				if s == 0 && m.Body != nil && (m.Kind == ir.Constructor || m.Kind.IsData() && isStatusKey(m.Name)) {
					s = j.spelledStatus(m.Body)
				}
			}
		}
		if named := j.statusOfName(name); (s == 0 || s == failed) && (strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Exception") || ancestor.Decl == nil) {
			if s = max(s, named); named == 0 && (strings.HasSuffix(name, "Error") || strings.HasSuffix(name, "Exception")) {
				s = failed
			} else if named != 0 {
				s = named
			}
		}
	}
	j.classes[class] = s
	return s
}

func (j *Judge) spelledStatus(code *ir.Node) (s status) {
	code.Walk(func(n *ir.Node) bool {
		switch n.Kind {
		case ir.Number:
			s = max(s, statusOfCode(n.Text))
		case ir.Member, ir.Name:
			s = max(s, j.statusOfName(n.ShortName()))
		}
		return true
	})
	return s
}

// isErrorName reports whether a variable is named as those that hold a failure, where errors are values.
func isErrorName(name string) bool {
	return strings.HasPrefix(name, "err") || strings.HasPrefix(name, "Err") || strings.HasSuffix(name, "Err")
}

// failure returns an error that comes of some values.
func failure(s status, of ...*value) *value {
	v := derived(of...)
	v.kind, v.status, v.keyed = present, s, false
	return v
}

// send gives the response a status. The first one stands.
func (w world) send(s status) world {
	if w.sent == 0 && s != 0 {
		because := w.cause
		w.sent, w.sentFor = s, &because
	}
	return w
}
