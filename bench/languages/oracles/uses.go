// Type-checks the files named on stdin, and prints what they declare and use. Modules from elsewhere are left unresolved.
package main

import (
	"bufio"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"path"
	"regexp"
	"strings"
)

var (
	fset     = token.NewFileSet()
	standard = importer.ForCompiler(fset, "source", nil)
	sources  = map[string][]*ast.File{}
	checked  = map[string]*types.Package{}
	info     = &types.Info{Uses: map[*ast.Ident]types.Object{}}
	module   = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)
)

type local struct{}

func (local) Import(name string) (*types.Package, error) {
	if pkg, ok := checked[name]; ok {
		return pkg, nil
	}
	if sources[name] == nil {
		if strings.Contains(strings.Split(name, "/")[0], ".") {
			return nil, errors.New("not in this repository")
		}
		return standard.Import(name)
	}
	// A package's own tests may import what imports it, so such a cycle sees the package without them.
	var plain []*ast.File
	for _, file := range sources[name] {
		if !strings.HasSuffix(fset.File(file.Pos()).Name(), "_test.go") {
			plain = append(plain, file)
		}
	}
	checked[name] = check(name, plain, local{})
	return checked[name], nil
}

// An external test sees its package with what the package's own test files add.
type withTests struct{ pkg *types.Package }

func (w withTests) Import(name string) (*types.Package, error) {
	if name == w.pkg.Path() {
		return w.pkg, nil
	}
	return local{}.Import(name)
}

func check(name string, files []*ast.File, from types.Importer) *types.Package {
	pkg, _ := (&types.Config{Importer: from, Error: func(error) {}}).Check(name, fset, files, info)
	return pkg
}

func importPath(folder string) string {
	if text, err := os.ReadFile(path.Join(folder, "go.mod")); err == nil && module.Match(text) {
		return string(module.FindSubmatch(text)[1])
	}
	if folder == "." {
		return ""
	}
	return importPath(path.Dir(folder)) + "/" + path.Base(folder)
}

// Declarations are matched by position, since a package is checked once without its tests and once with them.
func declarations(pkg *types.Package, into map[token.Pos]string) {
	for _, name := range pkg.Scope().Names() {
		object := pkg.Scope().Lookup(name)
		into[object.Pos()] = name
		typeName, isType := object.(*types.TypeName)
		named, isNamed := object.Type().(*types.Named)
		if !isType || !isNamed || typeName.IsAlias() {
			continue
		}
		for method := range named.Methods() {
			into[method.Pos()] = name + "." + method.Name()
		}
		if contract, ok := named.Underlying().(*types.Interface); ok {
			for method := range contract.ExplicitMethods() {
				if _, known := into[method.Pos()]; !known {
					into[method.Pos()] = name + "." + method.Name()
				}
			}
		}
	}
}

func main() {
	if err := os.Chdir(os.Args[1]); err != nil {
		panic(err)
	}
	external := map[string][]*ast.File{}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		name := lines.Text()
		if built, _ := build.Default.MatchFile(path.Split(name)); !built {
			continue
		}
		file, err := parser.ParseFile(fset, name, nil, 0)
		if err != nil {
			continue
		}
		fmt.Printf("file\t%s\n", name)
		group, pkg := sources, importPath(path.Dir(name))
		if strings.HasSuffix(file.Name.Name, "_test") {
			group = external
		}
		group[pkg] = append(group[pkg], file)
	}
	declared := map[token.Pos]string{}
	whole := map[string]*types.Package{}
	for name, files := range sources {
		whole[name] = check(name, files, local{})
		declarations(whole[name], declared)
	}
	for name, files := range external {
		if whole[name] != nil {
			check(name+"_test", files, withTests{whole[name]})
		}
		check(name+"_test", files, local{})
	}
	for at, name := range declared {
		if at.IsValid() {
			fmt.Printf("declares\t%s\t%s\n", fset.File(at).Name(), name)
		}
	}
	for use, object := range info.Uses {
		if name, ok := declared[object.Pos()]; ok && object.Pos().IsValid() {
			at := fset.PositionFor(use.Pos(), false)
			fmt.Printf("uses\t%s\t%s\t%s\t%d\n", fset.File(object.Pos()).Name(), name, at.Filename, at.Line)
		}
	}
}
