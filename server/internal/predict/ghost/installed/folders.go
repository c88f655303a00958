// Package installed finds the standard library and a project's dependencies on this machine, and
// reads a sample of their source. It runs no program and uses no network.
package installed

import (
	"cmp"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"snek/server/internal/jsonfile"
	"snek/server/internal/syntax"
)

const (
	maxManifestBytes = 4 << 20
	maxDependencies  = 200
)

// A Library is the installed source of one family of languages.
type Library struct {
	// Family is a syntax.Language's.
	Family string
	// Standard and Dependencies hold folders that exist.
	Standard, Dependencies []string
}

// IsEmpty reports whether nothing is installed.
func (l Library) IsEmpty() bool { return len(l.Standard)+len(l.Dependencies) == 0 }

// Equal reports whether two libraries have the same folders.
func (l Library) Equal(other Library) bool {
	return slices.Equal(l.Standard, other.Standard) && slices.Equal(l.Dependencies, other.Dependencies)
}

// Families lists the families whose libraries can be found.
var Families = []string{"go", "python", "rust", "javascript"}

// Find returns what is installed for a family, as seen from the project at root.
func Find(family, root string) Library {
	l := Library{Family: family}
	switch family {
	case "go":
		l.Standard, l.Dependencies = firstMatch(prefixes("go", os.Getenv("GOROOT")), "src/fmt/print.go", 2), goModules(root)
	case "python":
		l.Standard, l.Dependencies = firstMatch(prefixes("python3"), "lib/python3*/os.py", 1), pythonPackages(root)
	case "rust":
		l.Standard, l.Dependencies = rustLibrary(), crates(root)
	case "javascript":
		// Node.js has no library in source form, but the packages that come with it are written in the language.
		l.Standard, l.Dependencies = firstMatch(prefixes("node"), "lib/node_modules/*", 1), nodePackages(root)
	}
	l.Dependencies = slices.DeleteFunc(l.Dependencies, func(folder string) bool {
		info, err := os.Stat(folder)
		return err != nil || !info.IsDir()
	})
	l.Dependencies = l.Dependencies[:min(len(l.Dependencies), maxDependencies)]
	return l
}

// home returns the folder that a variable names, or else one in the user's home.
func home(variable, folder string) string {
	return cmp.Or(os.Getenv(variable), filepath.Join(os.Getenv("HOME"), folder))
}

// prefixes returns first, and then the folders in which the copies of a program on PATH are installed.
// For the stand-ins of a version manager, those are the folders of its versions.
func prefixes(program string, first ...string) []string {
	found := first
	for _, folder := range filepath.SplitList(os.Getenv("PATH")) {
		path, err := filepath.EvalSymlinks(filepath.Join(folder, program))
		switch {
		case err != nil:
		case filepath.Base(folder) == "shims":
			found = slices.Concat(found, newestFirst(filepath.Dir(folder), "versions/*"), newestFirst(filepath.Dir(folder), "installs/*/*"))
		default:
			found = append(found, filepath.Dir(filepath.Dir(path)))
		}
	}
	return slices.DeleteFunc(found, func(prefix string) bool { return !filepath.IsAbs(prefix) })
}

var digits = regexp.MustCompile(`\d+`)

// newestFirst returns the paths in a folder that match a pattern, those with the highest version numbers first.
func newestFirst(folder, pattern string) []string {
	version := func(name string) (numbers []int) {
		for _, s := range digits.FindAllString(name, -1) {
			n, _ := strconv.Atoi(s) // an overflow gives the largest number
			numbers = append(numbers, n)
		}
		return numbers
	}
	names, _ := fs.Glob(os.DirFS(folder), pattern) // a bad pattern matches nothing
	slices.SortStableFunc(names, func(a, b string) int { return slices.Compare(version(b), version(a)) })
	for i, name := range names {
		names[i] = filepath.Join(folder, name)
	}
	return names
}

// firstMatch returns the folder that is some levels above the first match of a pattern in one of the prefixes.
func firstMatch(prefixes []string, pattern string, levels int) []string {
	for _, prefix := range prefixes {
		if matches := newestFirst(prefix, pattern); len(matches) > 0 {
			for range levels {
				matches[0] = filepath.Dir(matches[0])
			}
			return matches[:1]
		}
	}
	return nil
}

// manifest returns the text of a file in root, or nothing.
func manifest(root, name string) string {
	content, _ := jsonfile.ReadText(filepath.Join(root, name), maxManifestBytes) // an unreadable one names no dependency
	return content
}

// within returns those of the folders that are in root once links are followed, since a cloned project's links may lead anywhere.
func within(root string, folders []string) (found []string) {
	resolvedRoot, _ := filepath.EvalSymlinks(root) // nothing is within a root that is missing
	for _, folder := range folders {
		resolved, err := filepath.EvalSymlinks(folder)
		if rel, _ := filepath.Rel(resolvedRoot, resolved); err == nil && filepath.IsLocal(rel) {
			found = append(found, filepath.Join(root, rel))
		}
	}
	return found
}

func goModules(root string) (folders []string) {
	file, err := modfile.ParseLax("go.mod", []byte(manifest(root, "go.mod")), nil)
	if err != nil {
		return nil
	}
	cache := cmp.Or(os.Getenv("GOMODCACHE"), filepath.Join(filepath.SplitList(home("GOPATH", "go"))[0], "pkg", "mod"))
	for _, required := range file.Require {
		path, pathErr := module.EscapePath(required.Mod.Path)
		version, versionErr := module.EscapeVersion(required.Mod.Version)
		if pathErr == nil && versionErr == nil && !required.Indirect {
			folders = append(folders, filepath.Join(cache, path+"@"+version))
		}
	}
	return folders
}

// pythonPackages returns the packages of the project's virtual environment. Those of the system belong to other projects.
func pythonPackages(root string) []string {
	const pattern = "lib/python3*/site-packages/*"
	packages := within(root, slices.Concat(newestFirst(root, ".venv/"+pattern), newestFirst(root, "venv/"+pattern)))
	if active := os.Getenv("VIRTUAL_ENV"); len(packages) == 0 && active != "" {
		packages = newestFirst(active, pattern)
	}
	return slices.DeleteFunc(packages, func(folder string) bool { return filepath.Ext(folder) != "" })
}

// rustLibrary returns the standard library's source, or else the pages that show it in the documentation, which is all that rustup installs unasked.
func rustLibrary() []string {
	toolchains := newestFirst(home("RUSTUP_HOME", ".rustup"), "toolchains/*")
	for _, prefix := range prefixes("rustc") {
		// The rustc on PATH may be rustup's stand-in, in a .cargo beside its .rustup.
		toolchains = slices.Concat(toolchains, []string{prefix}, newestFirst(filepath.Dir(prefix), ".rustup/toolchains/*"))
	}
	if source := firstMatch(toolchains, "lib/rustlib/src/rust/library/core", 1); source != nil {
		return source
	}
	return firstMatch(toolchains, "share/doc/rust/html/src/core", 1)
}

var lockedCrate = regexp.MustCompile(`(?m)^name = "([\w-]+)"\nversion = "([\w.+-]+)"\nsource`)

// crates returns the locked crates that Cargo.toml names, or all of them for a workspace that names none.
func crates(root string) []string {
	var named, all []string
	declared := manifest(root, "Cargo.toml")
	for _, registry := range newestFirst(home("CARGO_HOME", ".cargo"), "registry/src/*") {
		for _, crate := range lockedCrate.FindAllStringSubmatch(manifest(root, "Cargo.lock"), -1) {
			folder := filepath.Join(registry, crate[1]+"-"+crate[2])
			if all = append(all, folder); syntax.IndexWord(declared, crate[1], 0) >= 0 {
				named = append(named, folder)
			}
		}
	}
	if len(named) > 0 {
		return named
	}
	return all
}

func nodePackages(root string) (folders []string) {
	var file struct{ Dependencies, DevDependencies map[string]any }
	if jsonfile.Read(filepath.Join(root, "package.json"), maxManifestBytes, &file) != nil {
		return nil
	}
	for _, names := range []map[string]any{file.Dependencies, file.DevDependencies} {
		for _, name := range slices.Sorted(maps.Keys(names)) {
			folders = append(folders, filepath.Join(root, "node_modules", name))
		}
	}
	return within(root, folders)
}
