package schema

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/sworn-index/sworn/internal/analysis"
	"github.com/sworn-index/sworn/internal/fault"
	"github.com/sworn-index/sworn/schema/catalog"
)

// This file describes the catalog by reflection, so that a field which is added to it is compared without further work.

// detailsOf describes each field of a struct that is set, but for those named. Each element of a list of structs is a detail of its own.
func detailsOf(of any, except ...string) (details []analysis.Detail) {
	eachField(reflect.Indirect(reflect.ValueOf(of)), except, func(label string, v reflect.Value) {
		if v.Kind() != reflect.Slice || reflect.Indirect(v.Index(0)).Kind() != reflect.Struct || label == "parameters" || label == "fields" {
			details = append(details, analysis.Detail{Kind: label, Text: describe(v)})
			return
		}
		for i := range v.Len() {
			d, element := analysis.Detail{Kind: singular(label)}, reflect.Indirect(v.Index(i))
			if name := element.FieldByName("Name"); name.Kind() == reflect.String {
				d.Name, d.Text = name.String(), describe(element, "Name")
			} else {
				d.Text = describe(element)
			}
			details = append(details, d)
		}
	})
	return details
}

func singular(label string) string {
	return strings.TrimSuffix(strings.NewReplacer("ies", "y", "xes", "x").Replace(label), "s")
}

// eachField visits the fields that are set, under their JSON names in words. Places and doubts are no part of a database.
func eachField(v reflect.Value, except []string, visit func(label string, v reflect.Value)) {
	fault.Bound()
	for i := range v.NumField() {
		field, value := v.Type().Field(i), v.Field(i)
		switch {
		case !field.IsExported() || value.IsZero() || slices.Contains(except, field.Name):
		case (value.Kind() == reflect.Slice || value.Kind() == reflect.Map) && value.Len() == 0:
		case field.Type == reflect.TypeFor[catalog.Place]() || field.Type == reflect.TypeFor[*catalog.Doubt]():
		case field.Anonymous && value.Kind() == reflect.Struct:
			eachField(value, except, visit)
		default:
			tag, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			visit(strings.ReplaceAll(cmp.Or(tag, field.Name), "_", " "), value)
		}
	}
}

// describe puts a value into words: "columns (user_id), table users, on delete cascade". A flag that is set has no words but its name.
func describe(v reflect.Value, except ...string) string {
	fault.Bound()
	var parts []string
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.Invalid, reflect.Bool:
		return ""
	case reflect.Slice:
		for i := range v.Len() {
			parts = append(parts, describe(v.Index(i)))
		}
		return "(" + strings.Join(parts, ", ") + ")"
	case reflect.Struct:
		if name, ok := v.Interface().(catalog.Name); ok && except == nil {
			return name.String()
		}
		eachField(v, except, func(label string, field reflect.Value) {
			parts = append(parts, strings.TrimSpace(label+" "+describe(field)))
		})
		return strings.Join(parts, ", ")
	default:
		return strings.Join(strings.Fields(fmt.Sprint(v.Interface())), " ")
	}
}

// tableDetails describes a table, and the sequences that its columns own.
func tableDetails(c *catalog.Catalog, t *catalog.Table) []analysis.Detail {
	details := detailsOf(t, "Name", "Columns")
	for _, s := range c.Sequences {
		if s.Owner.Table == t.Name {
			details = append(details, analysis.Detail{Kind: "sequence", Name: s.String(), Text: describe(reflect.ValueOf(s), "Name", "Owner")})
		}
	}
	return append(details, analysis.Detail{Kind: analysis.ColumnOrder, Text: strings.Join(t.ColumnNames(), "\n")})
}

// columnDetails always has the type, even that of a view's column which is not known.
func columnDetails(c *catalog.Column) []analysis.Detail {
	return append(detailsOf(c, "Name", "Type"), analysis.Detail{Kind: "type", Text: describe(reflect.ValueOf(c.Type))})
}

// trackObjects lists all that a catalog holds beside its tables: functions, types, sequences, extensions and so on.
func trackObjects(s *Source) (tracked []analysis.Tracked) {
	// The server and the record of the replay are not what the migrations made.
	others := []string{"Tables", "Dialect", "MariaDB", "MySQL", "Version", "Bookkeeping", "History", "Doubts"}
	eachField(reflect.ValueOf(*s.Catalog), others, func(label string, v reflect.Value) {
		elements := []reflect.Value{v}
		if v.Kind() == reflect.Slice {
			label, elements = singular(label), nil
			for i := range v.Len() {
				elements = append(elements, reflect.Indirect(v.Index(i)))
			}
		}
		for _, element := range elements {
			t := analysis.Tracked{Kind: "object", Name: label + " " + describe(element), State: label, Path: s.Files[0]}
			if element.Kind() == reflect.Struct {
				t.Details = detailsOf(element.Interface(), "Name")
				if at := element.FieldByName("At"); at.IsValid() {
					place, _ := at.Interface().(catalog.Place)
					t.Path, t.Line = cmp.Or(place.Path, t.Path), place.Line
				}
				if name := element.FieldByName("Name"); name.IsValid() {
					t.Name = label + " " + describe(name)
				}
			}
			switch object := element.Interface().(type) {
			case catalog.Function:
				t.Name = object.Kind + " " + object.Signature()
			case catalog.Sequence:
				if slices.ContainsFunc(s.Catalog.Tables, func(t *catalog.Table) bool { return t.Name == object.Owner.Table }) {
					continue
				}
			case catalog.Object:
				if object.Kind == "role" { // the catalog also lists one that is only used
					continue
				}
				t.Name = object.Kind + " " + object.String()
			}
			if d := s.Catalog.ObjectDoubt; d != nil {
				t.Doubt = d.Reason
			}
			tracked = append(tracked, t)
		}
	})
	return tracked
}
