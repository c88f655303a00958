package main

import (
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"go/ast"
	"go/build"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

// A call is to a function of another file, as the language's own tools see it.
type call struct {
	File string
	// Line counts from 1, and End is the offset in it at which the name ends.
	Line, End int
	// Heading is the first line of the definition.
	Heading string
}

//go:embed calls.py
var pythonLister string

func pythonCalls(root string) (calls []call, err error) {
	output, err := exec.Command("python3", "-c", pythonLister, root).Output()
	if err != nil {
		return nil, fmt.Errorf("list the calls with python3: %w", err)
	}
	return calls, json.Unmarshal(output, &calls)
}

// A module type-checks its own packages, and no others.
type module struct {
	root, name string
	files      *token.FileSet
	info       types.Info
	syntax     []*ast.File
	packages   map[string]*types.Package
}

var moduleLine = regexp.MustCompile(`(?m)^module\s+(\S+)`)

// Import implements types.Importer.
func (m *module) Import(path string) (*types.Package, error) {
	if checked := m.load(filepath.Join(m.root, strings.TrimPrefix(path, m.name))); checked != nil {
		return checked, nil
	}
	return nil, errors.New("not in this module")
}

func (m *module) load(folder string) *types.Package {
	if checked, seen := m.packages[folder]; seen {
		return checked
	}
	m.packages[folder] = nil
	found, err := build.ImportDir(folder, 0)
	if err != nil {
		return nil
	}
	var files []*ast.File
	for _, name := range found.GoFiles {
		if file, err := parser.ParseFile(m.files, filepath.Join(folder, name), nil, 0); err == nil {
			files = append(files, file)
		}
	}
	m.syntax = append(m.syntax, files...)
	// Missing imports make errors, which leave the other names resolved.
	m.packages[folder], _ = (&types.Config{Importer: m, Error: func(error) {}}).Check(folder, m.files, files, &m.info)
	return m.packages[folder]
}

func goCalls(root, goMod string) (calls []call, err error) {
	m := &module{root: root, files: token.NewFileSet(), packages: map[string]*types.Package{}}
	m.info.Uses = map[*ast.Ident]types.Object{}
	if match := moduleLine.FindStringSubmatch(goMod); match != nil {
		m.name = match[1] + "/"
	}
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && !strings.Contains(path, "testdata") {
			m.load(path)
		}
		return err
	})
	headings := map[token.Pos]string{}
	for _, file := range m.syntax {
		source, readErr := os.ReadFile(m.files.File(file.Pos()).Name())
		err = errors.Join(err, readErr)
		for _, declaration := range file.Decls {
			if function, ok := declaration.(*ast.FuncDecl); ok && readErr == nil {
				headings[function.Name.Pos()], _, _ = strings.Cut(string(source[m.files.Position(function.Pos()).Offset:]), "\n")
			}
		}
	}
	for _, file := range m.syntax {
		for node := range ast.Preorder(file) {
			name := calledName(node)
			if callee := m.info.Uses[name]; callee != nil && headings[callee.Pos()] != "" && m.files.File(callee.Pos()) != m.files.File(name.Pos()) {
				at := m.files.PositionFor(name.End(), false)
				calls = append(calls, call{File: at.Filename, Line: at.Line, End: at.Column - 1, Heading: headings[callee.Pos()]})
			}
		}
	}
	return calls, err
}

func calledName(node ast.Node) *ast.Ident {
	called, ok := node.(*ast.CallExpr)
	if !ok {
		return nil
	}
	if selector, ok := called.Fun.(*ast.SelectorExpr); ok {
		return selector.Sel
	}
	name, _ := called.Fun.(*ast.Ident)
	return name
}
