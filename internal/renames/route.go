package renames

import (
	"reflect"
	"sync"

	"github.com/tickhold/tickhold/save"
)

// route leads to the parts of a type that can have names. It is nil if none can.
type route struct {
	visited bool // the type itself is a [save.Held] or a [save.Renamer]
	fields  []fieldRoute
	element *route // of a pointer, array, slice or map
}

type fieldRoute struct {
	index int
	route *route
}

var routes sync.Map // by reflect.Type

func routeOf(t reflect.Type) *route {
	known, found := routes.Load(t)
	if !found {
		known, _ = routes.LoadOrStore(t, findRoute(t, map[reflect.Type]*route{}))
	}
	return known.(*route)
}

// findRoute notes each route before it is complete, since a type may hold itself.
func findRoute(t reflect.Type, begun map[reflect.Type]*route) *route {
	if r, found := begun[t]; found {
		return r
	}
	r := &route{visited: t == reflect.TypeFor[save.Held]() || reflect.PointerTo(t).Implements(reflect.TypeFor[save.Renamer]())}
	begun[t] = r
	switch t.Kind() {
	case reflect.Struct:
		r.fields = findFieldRoutes(t, begun)
	case reflect.Pointer, reflect.Array, reflect.Slice, reflect.Map:
		r.element = findRoute(t.Elem(), begun)
	}
	if !r.visited && r.fields == nil && r.element == nil {
		begun[t] = nil
	}
	return begun[t]
}

func findFieldRoutes(t reflect.Type, begun map[reflect.Type]*route) (fields []fieldRoute) {
	for field := range t.Fields() {
		if !field.IsExported() && !field.Anonymous || field.Tag.Get("json") == "-" {
			continue
		}
		if r := findRoute(field.Type, begun); r != nil {
			fields = append(fields, fieldRoute{field.Index[0], r})
		}
	}
	return fields
}
