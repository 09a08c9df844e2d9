package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"

	"github.com/tickhold/tickhold/ecs"
	"github.com/tickhold/tickhold/gateway/wire"
)

const module = "github.com/tickhold/tickhold"

// protocol is the table, with every struct that it mentions.
type protocol struct {
	root   string
	rows   []*wire.Row
	parts  []*ecs.Part
	nested []reflect.Type
	shapes map[reflect.Type][]member
	docs   map[string]string // by package path and type name
}

// member is one field, with its type as the docs and as JSDoc write it.
type member struct {
	name, wireType, jsType string
	optional               bool
}

func describe(root string, rules *ecs.Rules) (*protocol, error) {
	p := &protocol{root: root, rows: rules.Table().Rows(), parts: rules.Parts(), shapes: map[reflect.Type][]member{}, docs: map[string]string{}}
	for _, row := range p.rows {
		p.shapes[row.Type] = nil
	}
	for _, row := range p.rows {
		if row.Packed {
			p.shapes[row.Type] = packedMembers(row.Layout.Fields)
		} else {
			p.shapes[row.Type] = p.jsonMembers(row.Type)
		}
	}
	for _, part := range p.parts {
		p.shapes[part.Type] = packedMembers(part.Fields)
	}
	names := map[string]reflect.Type{}
	for typ := range p.shapes {
		if other := names[typ.Name()]; other != nil {
			return nil, fmt.Errorf("%v and %v have one name", typ, other)
		}
		names[typ.Name()] = typ
		if err := p.readDocs(typ.PkgPath()); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func packedMembers(fields []wire.Field) (members []member) {
	for _, field := range fields {
		m := member{name: field.Name, wireType: field.Type, jsType: "number"}
		switch field.Type {
		case "bool":
			m.jsType = "boolean"
		case "text":
			m.jsType = "string"
		case "struct":
			inner := packedMembers(field.Fields)
			m.wireType, m.jsType = "{"+wireShape(inner)+"}", jsShape(inner)
		}
		if field.Count > 0 && field.Type != "text" {
			m.wireType, m.jsType = fmt.Sprintf("%s[%d]", m.wireType, field.Count), m.jsType+"[]"
		}
		members = append(members, m)
	}
	return members
}

func (p *protocol) jsonMembers(typ reflect.Type) (members []member) {
	for _, field := range reflect.VisibleFields(typ) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" {
			name = field.Name
		}
		if field.IsExported() && !field.Anonymous && name != "-" {
			jsType := p.jsonType(field.Type)
			members = append(members, member{name, jsType, jsType, strings.HasPrefix(options, "omit")})
		}
	}
	return members
}

func (p *protocol) jsonType(typ reflect.Type) string {
	switch kind := typ.Kind(); {
	case kind == reflect.Bool:
		return "boolean"
	case kind == reflect.String || typ == reflect.TypeFor[[]byte]():
		return "string"
	case kind == reflect.Pointer:
		return p.jsonType(typ.Elem())
	case kind == reflect.Slice || kind == reflect.Array:
		return p.jsonType(typ.Elem()) + "[]"
	case kind == reflect.Map:
		return "Record<string, " + p.jsonType(typ.Elem()) + ">"
	case kind != reflect.Struct:
		return "number"
	}
	if _, known := p.shapes[typ]; !known {
		p.shapes[typ], p.nested = nil, append(p.nested, typ)
		p.shapes[typ] = p.jsonMembers(typ)
	}
	return typ.Name()
}

var docLink = regexp.MustCompile(`\[(?:\w+\.)?(\w+)\]`)

func (p *protocol) readDocs(pkg string) error {
	if _, read := p.docs[pkg]; read {
		return nil
	}
	p.docs[pkg] = ""
	paths, err := filepath.Glob(filepath.Join(p.root, strings.TrimPrefix(pkg, module), "*.go"))
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return err
		}
		for _, declaration := range file.Decls {
			if group, ok := declaration.(*ast.GenDecl); ok && group.Tok == token.TYPE && len(group.Specs) == 1 {
				text := docLink.ReplaceAllString(strings.Join(strings.Fields(group.Doc.Text()), " "), "`$1`")
				p.docs[pkg+"."+group.Specs[0].(*ast.TypeSpec).Name.Name] = text
			}
		}
	}
	return err
}

func (p *protocol) doc(typ reflect.Type) string { return p.docs[typ.PkgPath()+"."+typ.Name()] }
