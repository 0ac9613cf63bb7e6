package yamlfile

import (
	"cmp"
	"encoding"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"gopkg.in/yaml.v3"
)

// decode walks lists and mappings itself, to know each value's position, and
// leaves scalars and types that decode themselves to the library.
func (f *File) decode(path string, node *yaml.Node, into reflect.Value) error {
	if isNull(node) {
		return nil
	}
	f.values[path] = node
	if !strings.HasPrefix(node.ShortTag(), "!!") {
		return f.errorAt(node, "put quotes around a value that starts with !", "YAML reads %s as a tag", quote(node.Tag))
	}
	switch into.Addr().Interface().(type) {
	case yaml.Unmarshaler, encoding.TextUnmarshaler, *yaml.Node:
		return f.decodeLeaf(path, node, into)
	}
	switch into.Kind() {
	case reflect.Pointer:
		if into.IsNil() {
			into.Set(reflect.New(into.Type().Elem()))
		}
		return f.decode(path, node, into.Elem())
	case reflect.Struct:
		return f.decodeStruct(path, node, into)
	case reflect.Map:
		return f.decodeMap(path, node, into)
	case reflect.Slice:
		return f.decodeList(path, node, into)
	default:
		return f.decodeLeaf(path, node, into)
	}
}

func (f *File) decodeStruct(path string, node *yaml.Node, into reflect.Value) error {
	if node.Kind != yaml.MappingNode {
		return f.mismatch(path, node, wantMapping)
	}
	fields := fieldsOf(into)
	for key, value := range pairs(node) {
		if where, ok := f.opts.Misplaced[key.Value]; ok && path == "" {
			return f.errorAt(key, "move it there", "%s does not belong in this file: %s", quote(key.Value), where)
		}
		if field, ok := fields[key.Value]; ok {
			if err := f.decode(join(path, key.Value), value, field); err != nil {
				return err
			}
		} else if !f.opts.AllowUnknown {
			return f.unknownKey(path, key, fields)
		}
	}
	return nil
}

// unknownKey suggests the most similar key, or indenting the key if it belongs one
// level down.
func (f *File) unknownKey(path string, key *yaml.Node, fields map[string]reflect.Value) error {
	names := slices.Sorted(maps.Keys(fields))
	for _, name := range names {
		if field := fields[name]; field.Kind() == reflect.Struct && fieldsOf(field)[key.Value].IsValid() {
			return f.errorAt(key, "indent it below "+name+":", "the key %s belongs under %q", quote(key.Value), name)
		}
	}
	return f.errorAt(key, "use one of: "+strings.Join(names, ", "),
		"unknown key %s; did you mean %q?", quote(join(path, key.Value)), join(path, nearest(key.Value, names)))
}

func (f *File) decodeMap(path string, node *yaml.Node, into reflect.Value) error {
	if node.Kind != yaml.MappingNode {
		return f.mismatch(path, node, wantMapping)
	}
	into.Set(reflect.MakeMap(into.Type()))
	for key, value := range pairs(node) {
		k, v := reflect.New(into.Type().Key()).Elem(), reflect.New(into.Type().Elem()).Elem()
		at := join(path, key.Value)
		if err := cmp.Or(f.decodeLeaf(at, key, k), f.decode(at, value, v)); err != nil {
			return err
		}
		into.SetMapIndex(k, v)
	}
	return nil
}

func (f *File) decodeList(path string, node *yaml.Node, into reflect.Value) error {
	items := node.Content
	if node.Kind != yaml.SequenceNode {
		if isPlain(node) && (strings.Contains(node.Value, ", ") || strings.ContainsFunc(node.Value, oddSpace)) {
			return f.errorAt(node, "write a list as [a, b], or put quotes around a single value",
				"%s could be one value or several", quote(node.Value))
		}
		items = []*yaml.Node{node}
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	for i, item := range items {
		at, item := fmt.Sprintf("%s[%d]", path, i), resolve(item)
		if isNull(item) {
			return f.errorAt(item, "fill it in or remove it", "%s is empty", at)
		}
		if isPlain(item) && strings.TrimFunc(item.Value, oddSpace) != item.Value {
			return f.errorAt(item, "retype the line", "%s begins or ends with a special space", at)
		}
		if err := f.decode(at, item, into.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (f *File) decodeLeaf(path string, node *yaml.Node, into reflect.Value) error {
	want := "text"
	switch {
	case into.Type() == reflect.TypeFor[time.Duration]():
		want = "a duration, such as 30s"
	case into.Type() == reflect.TypeFor[time.Time]():
		want = "a time, such as 2006-01-02T15:04:05Z"
	case into.Kind() == reflect.Bool:
		want, node = "true or false", unquoted(node)
	case into.CanInt() || into.CanUint():
		want, node = "a whole number", unquoted(node)
		// The library would drop the fraction.
		if _, fraction, _ := strings.Cut(node.Value, "."); strings.Trim(fraction, "0") != "" {
			return f.mismatch(path, node, want)
		}
	}
	err := node.Decode(into.Addr().Interface())
	if err == nil {
		return nil
	}
	if _, ok := into.Addr().Interface().(yaml.Unmarshaler); ok {
		return f.errorAt(node, "fix the value", "%s: %v", path, err)
	}
	return f.mismatch(path, node, want)
}

const wantMapping = "key: value pairs, with a space after each colon"

func (f *File) mismatch(path string, node *yaml.Node, want string) error {
	got := quote(node.Value)
	switch node.Kind {
	case yaml.SequenceNode:
		got = "a list"
	case yaml.MappingNode:
		got = "a mapping"
	}
	return f.errorAt(node, "write "+want, "%s must be %s, not %s", cmp.Or(path, "the file"), want, got)
}

// fieldsOf returns a struct's fields by their keys, as the library names them.
func fieldsOf(value reflect.Value) map[string]reflect.Value {
	fields := map[string]reflect.Value{}
	for field, fieldValue := range value.Fields() {
		name, flags, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		switch {
		case strings.Contains(flags, "inline") && fieldValue.Kind() == reflect.Struct:
			maps.Copy(fields, fieldsOf(fieldValue))
		case field.IsExported() && name != "-":
			fields[cmp.Or(name, strings.ToLower(field.Name))] = fieldValue
		}
	}
	return fields
}

// unquoted lets the strings "true" and "3" decode as true and 3.
func unquoted(node *yaml.Node) *yaml.Node {
	plain := *node
	plain.Style, plain.Tag = 0, ""
	if node.Kind != yaml.ScalarNode || isNull(&plain) {
		return node
	}
	return &plain
}

func isPlain(node *yaml.Node) bool { return node.Kind == yaml.ScalarNode && node.Style == 0 }

func join(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }
