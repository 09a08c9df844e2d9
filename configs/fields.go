package configs

import (
	"encoding"
	"fmt"
	"reflect"
	"strings"
	"sync"
)

// A field is one key of a struct.
type field struct {
	key   string
	index []int
	typ   reflect.Type
	tag   reflect.StructTag
}

var fieldCache sync.Map // reflect.Type to []field

// fieldsOf lists a struct's keys, with those of embedded structs among them.
func fieldsOf(t reflect.Type) []field {
	if cached, ok := fieldCache.Load(t); ok {
		return cached.([]field)
	}
	var fields []field
	for f := range t.Fields() {
		key, _, _ := strings.Cut(f.Tag.Get("toml"), ",")
		switch {
		case f.Anonymous && key == "" && isStruct(f.Type):
			for _, inner := range fieldsOf(f.Type) {
				inner.index = append([]int{f.Index[0]}, inner.index...)
				fields = append(fields, inner)
			}
		case key == "-" || !f.IsExported():
		case key == "":
			fields = append(fields, field{strings.ToLower(f.Name), f.Index, f.Type, f.Tag})
		default:
			fields = append(fields, field{key, f.Index, f.Type, f.Tag})
		}
	}
	fieldCache.Store(t, fields)
	return fields
}

func readsText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// isStruct says whether t is a struct that is written as a table.
func isStruct(t reflect.Type) bool { return t.Kind() == reflect.Struct && !readsText(t) }

// setDefaults gives each zero field of a struct the value of its default tag.
func setDefaults(v reflect.Value) {
	if !isStruct(v.Type()) {
		return
	}
	for _, f := range fieldsOf(v.Type()) {
		target := v.FieldByIndex(f.index)
		setDefaults(target)
		if value, ok := f.tag.Lookup("default"); ok && target.IsZero() {
			d := decoder{report: func(_ *node, _, problem string) {
				panic(fmt.Sprintf("configs: the default tag of %s in %s: %s", f.key, v.Type(), problem))
			}}
			d.decode(target, &node{value: text(value), from: &origin{}}, f.key, f.tag)
		}
	}
}

// keysOf lists the dotted keys below path. NAME stands for a key of the user's choice.
func keysOf(t reflect.Type, path string, within map[reflect.Type]bool) []string {
	switch {
	case readsText(t) || within[t]:
	case t.Kind() == reflect.Map:
		return keysOf(t.Elem(), dotted(path, "NAME"), within)
	case t.Kind() == reflect.Slice || t.Kind() == reflect.Pointer:
		return keysOf(t.Elem(), path, within)
	case t.Kind() == reflect.Struct:
		within[t] = true // a type may hold itself
		defer delete(within, t)
		var keys []string
		for _, f := range fieldsOf(t) {
			keys = append(keys, keysOf(f.typ, dotted(path, f.key), within)...)
		}
		return keys
	}
	return []string{path}
}

func dotted(path, key string) string {
	if path == "" || key == "" {
		return path + key
	}
	return path + "." + key
}
