package models

import (
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/graph"
	"github.com/sworn-index/sworn/internal/ir"
	"github.com/sworn-index/sworn/schema/orm"
)

// rowSignals are the signals whose instance is a row of their sender.
const rowSignals = "pre_save post_save pre_delete post_delete post_init"

var byOwnForm = graph.Usual.Because("the form or serializer is taken to be one of the view's model")

// djangoParam knows the parameters that Django fills: a view's request, a signal's instance, and the row for an admin or a serializer.
func djangoParam(s *orm.Scan, fn *ir.Decl, i int) *orm.Value {
	p := &fn.Params[i]
	switch {
	case p.Name == "request" && isView(s, fn, p):
		return &orm.Value{Kind: orm.Handle}
	case p.Name == "request":
		return &orm.Value{Kind: orm.Handle, Doubt: orm.ByName}
	case p.Name == "instance":
		if m := sender(s, fn); m != nil {
			return &orm.Value{Kind: orm.Row, Entity: m}
		}
	}
	switch kind := kindOf(s, fn.Parent); {
	case kind == nil || i == 0:
		return nil
	case kind.RowParams[fn.Name] == i, i == 1 && showsRow(s, fn):
		return rowOf(s, fn.Parent)
	case p.Type != nil || modelOf(s, fn.Parent) == nil:
		return nil
	case orm.Among(p.Name, "obj instance"):
		return rowOf(s, fn.Parent).Doubted(orm.ByName)
	case orm.Among(p.Name, "form serializer") && orm.Among(fn.Name, "form_valid perform_create perform_update"):
		return &orm.Value{Kind: orm.Handle, Entity: modelOf(s, fn.Parent), Doubt: byOwnForm}
	case orm.Among(p.Name, "queryset qs"):
		v := orm.Building(modelOf(s, fn.Parent), orm.ByName)
		v.Query.Loose, v.Query.Aliases, v.Param = true, rowOf(s, fn.Parent).Computed(), p
		return v
	}
	return nil
}

// isView reports whether a function's class or one of its decorators shows that its request is Django's.
func isView(s *orm.Scan, fn *ir.Decl, p *ir.Param) bool {
	isDjango := func(name string) bool {
		return strings.HasPrefix(name, "django.contrib.auth.") || strings.HasPrefix(name, "django.views.") || strings.HasPrefix(name, "rest_framework.")
	}
	return fn.ParamIndex(p.Target) <= 1 && (fn.Parent.Kind == ir.Class && s.InheritsName(fn.Parent, isDjango) || slices.ContainsFunc(fn.Annotations, func(n *ir.Node) bool {
		if n.Kind == ir.Call {
			n = n.Kids[0]
		}
		return isDjango(s.Extern(n))
	}))
}

// showsRow reports whether a method gives the value of an admin's column, or of a serializer's method field.
func showsRow(s *orm.Scan, fn *ir.Decl) bool {
	if field := s.Declared(fn.Parent, strings.TrimPrefix(fn.Name, "get_"), false); field != nil && field.Body != nil {
		return field.Body.ShortName() == "SerializerMethodField"
	}
	return slices.ContainsFunc([]string{"list_display", "readonly_fields"}, func(name string) bool {
		return slices.Contains(orm.Texts(s.Constant(option(s, fn.Parent, name))), fn.Name)
	})
}

// sender returns the model whose signals a function receives, by its decorators or a call of connect in its file; or nil.
func sender(s *orm.Scan, fn *ir.Decl) *orm.Entity {
	var senders []*ir.Node
	note := func(signals, sender *ir.Node) {
		if signals != nil && sender != nil && (orm.Among(signals.ShortName(), rowSignals) || signals.Kind == ir.List && len(signals.Kids) > 0 && orm.Among(signals.Kids[0].ShortName(), rowSignals)) {
			senders = append(senders, sender)
		}
	}
	for _, n := range fn.Annotations {
		if n.Kind == ir.Call && n.ShortName() == "receiver" {
			note(n.Arg(0, "signal"), n.Arg(-1, "sender"))
		}
	}
	for _, call := range topLevelCalls(s, fn.File, "connect") {
		if first := call.Arg(0, "receiver"); first != nil && call.Kids[0].Kind == ir.Member && s.Value(first).Decl == fn {
			note(call.Kids[0].Kids[0], call.Arg(1, "sender"))
		}
	}
	return anyOf(s, senders)
}
