package refs

import (
	"os"
	"path/filepath"
	"strings"

	"snek/server/internal/jsonfile"
)

const maxGoMod = 1 << 20

// folders knows what a relative name may be relative to.
type folders struct {
	// upward holds the command's folder and those above it in the workspace. Cargo counts from its own root.
	upward []string
	// entered holds the folders that make is in.
	entered []string
	// packages holds, for each line, the folder of the Go package whose tests printed it.
	packages []string
}

func newFolders(lines []string, cwd, root string) *folders {
	f := &folders{upward: []string{cwd}, packages: make([]string, len(lines))}
	if dir, err := filepath.EvalSymlinks(cwd); err == nil {
		for f.upward[0] = dir; len(dir) > len(root); f.upward = append(f.upward, dir) {
			dir = filepath.Dir(dir)
		}
	}
	// go test names a file without its folder, and the package after the package's output.
	module, moduleDir := goModule(f.upward)
	for row, dir := len(lines)-1, ""; row >= 0 && module != ""; row-- {
		if words := strings.Fields(lines[row]); len(words) > 1 && (words[0] == "FAIL" || words[0] == "ok") {
			if below, ok := strings.CutPrefix(words[1]+"/", module+"/"); ok {
				dir = filepath.Join(moduleDir, below)
			}
		}
		// Test messages are indented. The compiler's are not, and count from the command's folder.
		if strings.HasPrefix(lines[row], " ") {
			f.packages[row] = dir
		}
	}
	return f
}

func goModule(upward []string) (name, dir string) {
	for _, dir := range upward {
		content, _ := jsonfile.ReadText(filepath.Join(dir, "go.mod"), maxGoMod)
		for line := range strings.Lines(content) {
			if words := strings.Fields(line); len(words) > 1 && words[0] == "module" {
				return strings.Trim(words[1], `"`), dir
			}
		}
	}
	return "", ""
}

// follow notes the changes of folder that make and ninja announce.
func (f *folders) follow(line string) {
	if _, dir, ok := strings.Cut(line, ": Entering directory "); ok {
		if dir = strings.Trim(dir, "`'‘’"); !filepath.IsAbs(dir) {
			dir = filepath.Join(f.upward[0], dir)
		}
		f.entered = append(f.entered, dir)
	} else if strings.Contains(line, ": Leaving directory ") && len(f.entered) > 0 {
		f.entered = f.entered[:len(f.entered)-1]
	}
}

// resolve returns the path of the first of names that is a file, or "".
func (f *folders) resolve(names []string, row int) string {
	var dirs []string
	if f.packages[row] != "" {
		dirs = append(dirs, f.packages[row])
	}
	dirs = append(append(dirs, f.entered[max(len(f.entered)-1, 0):]...), f.upward...)
	for _, dir := range dirs {
		for _, path := range names {
			if !filepath.IsAbs(path) {
				path = filepath.Join(dir, path)
			}
			if IsFile(path) {
				return filepath.Clean(path)
			}
		}
	}
	return ""
}

// IsFile reports whether a path leads to a regular file.
func IsFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
