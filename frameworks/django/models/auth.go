package models

import (
	"strings"

	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/orm"
)

// userModel returns the model that the settings choose for users, or nil.
func userModel(s *orm.Scan) *orm.Entity {
	label, name := userName(s)
	return djangoNamed(s, label, name)
}

// userName returns the app and the name of the model that the settings choose for users.
func userName(s *orm.Scan) (label, name string) {
	for _, file := range s.Marked(userMark) {
		if f := s.File(file); f != nil {
			if v := s.TopLevel(f.Root(), userSetting); v != nil && len(v.Writes()) > 0 {
				if binder, _ := v.Writes()[0].Node.Binder(); binder != nil && binder.Kind == ir.Assign {
					label, name, _ = strings.Cut(s.TextOf(binder.Kids[1], ""), ".")
					return label, name
				}
			}
		}
	}
	return "auth", "User"
}

// authModel returns one of the models of django.contrib.auth, or nil.
func authModel(s *orm.Scan, name string) *orm.Entity {
	fault.Bound()
	return orm.Noted(s, djangoAuth+name, func() *orm.Entity {
		m := &orm.Entity{Name: name, Table: "auth_" + strings.ToLower(name), Key: "id"}
		switch declareFilled(m, "id"); name {
		case "User":
			declareUser(s, m, "AbstractUser")
		case "Group":
			declareFilled(m, "name")
		case "Permission":
			declareFilled(m, "name content_type_id codename")
		default:
			return nil
		}
		return m
	})
}

func declareFilled(m *orm.Entity, names string) {
	for name := range strings.FieldsSeq(names) {
		m.Declare(&orm.Field{Name: name, Column: name, Filled: true})
	}
}

func inheritUser(s *orm.Scan, m *orm.Entity) {
	for _, a := range s.Ancestors(m.Class) {
		if base := ir.LastSegment(strings.TrimSuffix(a.Name, "()")); m.Parent == nil && strings.HasPrefix(a.Name, "django.contrib.auth.") {
			if base == "User" {
				m.Parent = authModel(s, base)
			} else {
				declareUser(s, m, base)
			}
		}
	}
}

func declareUser(s *orm.Scan, m *orm.Entity, base string) {
	if base != "PermissionsMixin" {
		declareFilled(m, "password last_login")
	}
	if base == "AbstractUser" {
		declareFilled(m, "username first_name last_name email is_staff is_active date_joined")
	}
	if base == "AbstractBaseUser" {
		return
	}
	declareFilled(m, "is_superuser")
	for _, pair := range [...][2]string{{"groups", "Group"}, {"user_permissions", "Permission"}} {
		m.Declare(&orm.Field{Name: pair[0], Link: &orm.Link{
			To: func() *orm.Entity { return authModel(s, pair[1]) }, Many: true, Through: func() *orm.Entity { return orm.PlainTable(m.Table + "_" + pair[0]) },
			Between: []string{strings.ToLower(m.Name) + "_id", strings.ToLower(pair[1]) + "_id"},
		}})
	}
}
