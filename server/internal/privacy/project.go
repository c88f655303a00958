package privacy

import (
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"snek/server/internal/config"
	"snek/server/internal/ignore"
	"snek/server/internal/jsonfile"
)

const (
	snekignoreName = ".snekignore"
	settingsName   = ".snek/config.json"
	maxSnekignore  = 256 << 10
)

var repositoryMarkers = []string{".git", ".hg", ".jj", ".svn"}

// IsRuleFile reports whether a change to a slash-separated path may change which files are excluded.
func IsRuleFile(relPath string) bool {
	name := filepath.Base(relPath)
	return name == ".gitignore" || name == snekignoreName || strings.HasSuffix(relPath, "/"+settingsName)
}

// folderRules are the exclusions that one folder sets for all that is below it.
type folderRules struct {
	snekignore ignore.List
	// exclude is the folder's own privacy.exclude. The workspace's comes with each editor's Filter.
	exclude patterns
	// unreadable says which of the two could not be understood.
	unreadable string
	// enclosing is set for the top of a project other than the workspace or one inside it.
	enclosing bool
}

var noRules = new(folderRules)

// judgeByProjects applies the exclusions of every folder above a file, but for the workspace's own.
// An enclosing project's .gitignore does not count: a home folder kept in git ignores every project.
func (r *reading) judgeByProjects(verdict *Verdict, absPath string, f Filter) {
	for dir, rel := range foldersOf(absPath) {
		rules := r.folder(dir)
		if rules == noRules || dir == r.root {
			continue
		}
		switch rel = strings.ToLower(rel); {
		case rules.snekignore.Matches(rel):
			verdict.add("matches "+filepath.Join(dir, snekignoreName), false)
		case rules.exclude.match(strings.ToLower(dir), rel), rules.enclosing && f.exclude.relative.Matches(rel):
			verdict.add(reasonExclude+", as a file of "+dir, false)
		}
		verdict.add(rules.unreadable, true)
	}
}

// foldersOf yields each folder above a clean absolute path, from the top, with the rest of the path.
func foldersOf(absPath string) iter.Seq2[string, string] {
	return func(yield func(string, string) bool) {
		for i := range len(absPath) {
			if absPath[i] == '/' && !yield(absPath[:max(i, 1)], absPath[i+1:]) {
				return
			}
		}
	}
}

func (r *reading) folder(dir string) *folderRules {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.folders[dir] == nil {
		r.folders[dir] = r.readFolder(dir)
	}
	return r.folders[dir]
}

func (r *reading) readFolder(dir string) *folderRules {
	snekignore, settings := filepath.Join(dir, snekignoreName), filepath.Join(dir, settingsName)
	hasSnekignore, hasSettings := exists(snekignore), exists(settings)
	rules := folderRules{enclosing: !isWithin(r.root, dir) && (hasSnekignore || hasSettings || isRepository(dir))}
	if !hasSnekignore && !hasSettings && !rules.enclosing && dir != r.root {
		return noRules
	}
	r.sources.add(snekignore)
	if hasSnekignore {
		source, err := jsonfile.ReadText(snekignore, maxSnekignore)
		if rules.snekignore = parseFolded(strings.Split(source, "\n")); err != nil {
			rules.unreadable = "cannot read .snekignore: " + err.Error()
		}
	}
	if dir != r.root {
		r.sources.add(settings)
		own, _ := config.Load(config.Sources{Workspace: dir}) // Only its privacy part matters here.
		if rules.exclude = parsePatterns(own.Privacy.Exclude); own.Privacy.Unclear != "" {
			rules.unreadable = own.Privacy.Unclear
		}
	}
	return &rules
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isRepository(dir string) bool {
	return slices.ContainsFunc(repositoryMarkers, func(marker string) bool { return exists(filepath.Join(dir, marker)) })
}

// isWithin reports whether a clean absolute path is dir or lies below it.
func isWithin(dir, path string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(dir, "/")+"/")
}
