package eloquent

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/internal/resolve"
	"github.com/sworn-index/sworn/schema/orm"
)

// authMark finds the files that may say which models users are, as config/auth.php does.
const authMark = "eloquent.auth"

var byGuard = graph.Usual.Because("the signed-in user is taken to be of the model that the settings name")

func authMarks(text []byte) []string {
	if bytes.Contains(text, []byte("providers")) && bytes.Contains(text, []byte("guards")) {
		return []string{authMark}
	}
	return nil
}

// signedIn interprets user() on Auth, auth(), a guard or a request.
func signedIn(c *orm.Call) *orm.Value {
	if c.Name != "user" || c.Node.Kids[0].Kind != ir.Member || !knowsUser(c.Scan, c.Node.Kids[0].Kids[0]) {
		return nil
	}
	user := orm.Noted(c.Scan, authMark, func() *orm.Value { return configuredUser(c.Scan) }).Detached()
	if user != nil {
		user.Record = &orm.Record{Stored: true}
	}
	return user
}

func knowsUser(s *orm.Scan, n *ir.Node) bool {
	if n.Kind == ir.Call && n.ShortName() == "guard" && n.Kids[0].Kind == ir.Member {
		n = n.Kids[0].Kids[0]
	}
	if n.Kind == ir.Call && n.Kids[0].Kind == ir.Name {
		return orm.Among(n.ShortName(), "auth request")
	}
	fits := func(name string) bool {
		return name == "Auth" || strings.HasPrefix(name, illuminate) && orm.Among(ir.LastSegment(name), "Auth Request FormRequest Guard StatefulGuard AuthManager")
	}
	v := s.Value(n)
	return v.Kind == resolve.Extern && fits(v.Name) || v.Kind == resolve.Instance && s.InheritsName(v.Decl, fits)
}

// configuredUser returns a row of the models that the providers name, or nil. It is proven when
// there is one model, and every guard and provider is of a kind that loads it.
func configuredUser(s *orm.Scan) *orm.Value {
	var models []*orm.Entity
	var doubt *graph.Doubt
	for _, file := range s.Marked(authMark) {
		f := s.File(file)
		if f == nil || path.Base(file) != "auth.php" {
			continue
		}
		s.DependOn(f)
		f.Walk(func(n *ir.Node) bool {
			if n.Kind != ir.Pair || !orm.Among(n.Kids[0].Text, "model driver") {
				return true
			}
			if n.Kids[0].Text == "driver" {
				if !orm.Among(n.Kids[1].Text, "session token sanctum passport eloquent") {
					doubt = byGuard
				}
				return true
			}
			named := n.Kids[1]
			if named.Kind == ir.Call && named.ShortName() == "env" {
				named, doubt = named.Arg(1, "default"), byGuard
			}
			if m := eloquentClass(s, named); m == nil {
				doubt = byGuard
			} else if !slices.Contains(models, m) {
				models = append(models, m)
			}
			return true
		})
	}
	switch len(models) {
	case 0:
		if m := s.EntityOf(classCalled(s, `App\Models\User`)); m != nil {
			return &orm.Value{Kind: orm.Row, Entity: m, Doubt: byGuard}
		}
		return nil
	case 1:
		return &orm.Value{Kind: orm.Row, Entity: models[0], Doubt: doubt}
	default:
		return &orm.Value{Kind: orm.Row, Entity: &orm.Entity{Options: models}, Doubt: byGuard}
	}
}
