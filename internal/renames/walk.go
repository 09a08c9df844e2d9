package renames

import (
	"reflect"

	"github.com/tickhold/tickhold/save"
)

// Walk visits the saved parts of what value points to. It lends name to each [save.Renamer], and gives held each [save.Held].
func Walk(value any, name func(kind, stored string) string, held func(*save.Held)) {
	if value != nil {
		walker{name, held}.walk(reflect.ValueOf(value), routeOf(reflect.TypeOf(value)))
	}
}

type walker struct {
	name func(kind, stored string) string
	held func(*save.Held)
}

func (w walker) walk(v reflect.Value, r *route) {
	if r == nil {
		return
	}
	// An embedded struct of an unexported type is closed to us, but the outer one has its methods.
	if r.visited && v.CanAddr() && v.CanInterface() {
		switch part := v.Addr().Interface().(type) {
		case *save.Held:
			w.held(part)
			return
		case save.Renamer:
			part.RenameContent(w.name)
		}
	}
	for _, field := range r.fields {
		w.walk(v.Field(field.index), field.route)
	}
	if r.element != nil {
		w.walkElements(v, r.element)
	}
}

func (w walker) walkElements(v reflect.Value, r *route) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			w.walk(v.Elem(), r)
		}
	case reflect.Array, reflect.Slice:
		for i := range v.Len() {
			w.walk(v.Index(i), r)
		}
	case reflect.Map:
		for _, key := range v.MapKeys() {
			element := reflect.New(v.Type().Elem()).Elem()
			element.Set(v.MapIndex(key))
			w.walk(element, r)
			v.SetMapIndex(key, element)
		}
	}
}
