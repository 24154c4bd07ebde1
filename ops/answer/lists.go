package answer

import (
	"reflect"

	"github.com/sworn-index/sworn/internal/fault"
)

// FillLists replaces a result's nil lists and maps with empty ones, so that none is written as null.
func FillLists(result Result) { fillLists(reflect.ValueOf(result)) }

func fillLists(v reflect.Value) {
	fault.Bound()
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		if !v.IsNil() {
			fillLists(v.Elem())
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if field := v.Type().Field(i); field.IsExported() || field.Anonymous {
				fillLists(v.Field(i))
			}
		}
	case reflect.Map:
		if v.IsNil() && v.CanSet() {
			v.Set(reflect.MakeMap(v.Type()))
		}
	case reflect.Slice:
		if element := v.Type().Elem().Kind(); element == reflect.Uint8 {
			return
		}
		if v.IsNil() && v.CanSet() {
			v.Set(reflect.MakeSlice(v.Type(), 0, 0))
		}
		for i := range v.Len() {
			fillLists(v.Index(i))
		}
	}
}
