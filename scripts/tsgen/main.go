// Command tsgen writes wire.ts from the Go types in the current folder.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"reflect"
	"strings"
)

func main() {
	source, err := generate(".")
	if err == nil {
		err = os.WriteFile("wire.ts", []byte(source), 0o644)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "tsgen:", err)
		os.Exit(1)
	}
}

// declarations gathers what a package says about the wire.
type declarations struct {
	out        strings.Builder
	enumNames  []string
	enumValues map[string][]string
	// unions holds the members of ToHub and FromHub, by the marker method's name.
	unions map[string][]string
}

func generate(dir string) (string, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return "", err
	}
	d := &declarations{enumValues: map[string][]string{}, unions: map[string][]string{}}
	d.out.WriteString("// Code generated from the Go types in this folder by `go generate`. DO NOT EDIT.\n")
	for _, path := range paths {
		if strings.HasSuffix(path, "_test.go") {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return "", err
		}
		for _, decl := range file.Decls {
			d.add(decl)
		}
	}
	for _, name := range d.enumNames {
		fmt.Fprintf(&d.out, "\nexport type %s = %s;\n", name, strings.Join(d.enumValues[name], " | "))
	}
	if err := writeVerbs(&d.out); err != nil {
		return "", err
	}
	fmt.Fprintf(&d.out, "\nexport type ToHub =%s;\n", strings.Join(d.unions["toHub"], ""))
	fmt.Fprintf(&d.out, "\nexport type FromHub =%s;\n", strings.Join(d.unions["fromHub"], ""))
	return d.out.String(), nil
}

func (d *declarations) add(decl ast.Decl) {
	switch decl := decl.(type) {
	case *ast.FuncDecl:
		if name := decl.Name.Name; name == "toHub" || name == "fromHub" {
			kind := decl.Body.List[0].(*ast.ReturnStmt).Results[0].(*ast.BasicLit).Value
			member := fmt.Sprintf("\n  | ({ type: %s } & %s)", kind, typeName(decl.Recv.List[0].Type))
			d.unions[name] = append(d.unions[name], member)
		}
	case *ast.GenDecl:
		for _, spec := range decl.Specs {
			switch spec := spec.(type) {
			case *ast.TypeSpec:
				d.addType(spec, decl.Doc)
			case *ast.ValueSpec:
				d.addConstant(spec)
			}
		}
	}
}

func (d *declarations) addConstant(spec *ast.ValueSpec) {
	if len(spec.Values) != 1 || !spec.Names[0].IsExported() {
		return
	}
	literal, ok := spec.Values[0].(*ast.BasicLit)
	if !ok {
		return
	}
	if enum, ok := spec.Type.(*ast.Ident); ok {
		d.enumValues[enum.Name] = append(d.enumValues[enum.Name], literal.Value)
		return
	}
	fmt.Fprintf(&d.out, "\nexport const %s = %s;\n", spec.Names[0].Name, literal.Value)
}

func (d *declarations) addType(spec *ast.TypeSpec, doc *ast.CommentGroup) {
	switch kind := spec.Type.(type) {
	case *ast.Ident:
		if name := spec.Name.Name; name != "Verb" && name != "PhraseKey" { // Their values are in the table of verbs.
			d.enumNames = append(d.enumNames, name)
		}
	case *ast.ArrayType:
		fmt.Fprintf(&d.out, "\n%sexport type %s = %s;\n", comment(doc, ""), typeName(spec.Name), typeName(kind))
	case *ast.StructType:
		fields := kind.Fields.List
		if len(fields) == 0 {
			fmt.Fprintf(&d.out, "\n%sexport type %s = object;\n", comment(doc, ""), typeName(spec.Name))
			return
		}
		if fields[0].Tag == nil {
			return // Not a wire type.
		}
		fmt.Fprintf(&d.out, "\n%sexport interface %s {\n", comment(doc, ""), typeName(spec.Name))
		for _, field := range fields {
			name, options, _ := strings.Cut(reflect.StructTag(strings.Trim(field.Tag.Value, "`")).Get("json"), ",")
			if name == "-" {
				continue
			}
			if strings.Contains(options, "omit") {
				name += "?"
			}
			fmt.Fprintf(&d.out, "%s  %s: %s;\n", comment(field.Doc, "  "), name, typeName(field.Type))
		}
		d.out.WriteString("}\n")
	}
}

func comment(doc *ast.CommentGroup, indent string) string {
	if doc == nil {
		return ""
	}
	return indent + "/** " + strings.Join(strings.Fields(doc.Text()), " ") + " */\n"
}

func typeName(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.StarExpr:
		return typeName(expr.X)
	case *ast.ArrayType:
		if element, ok := expr.Elt.(*ast.Ident); ok && element.Name == "byte" {
			return "string" // Base64.
		}
		return typeName(expr.Elt) + "[]"
	case *ast.MapType:
		return "Record<string, " + typeName(expr.Value) + ">"
	case *ast.Ident:
		switch expr.Name {
		case "int", "int64", "float64":
			return "number"
		case "bool":
			return "boolean"
		case "Error", "Event", "File", "Image", "Node", "Report", "Request", "Response":
			return "Wire" + expr.Name // The DOM has types of these names.
		}
		return expr.Name
	}
	return "unknown"
}
