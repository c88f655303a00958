package privacy

import (
	"cmp"
	"net/url"
	"path"
	"regexp"
	"strings"
)

// A subject is what a document's URI stands for.
type subject struct {
	// name is shown to models.
	name string
	// file is the path on this machine whose text the document may hold, or empty.
	file string
	// isFile is set when the document is that file itself, and not a view of it.
	isFile bool
	// virtual is the path in a URI that is not a file's. Where its project begins is not known.
	virtual string
	// unknown is set when the document may hold the text of any file.
	unknown bool
}

// gitObject splits the URLs that fugitive, gitsigns and diffview give to a file at a revision
// into the repository's folder, the submodule or worktree within .git, and the file's path.
var gitObject = regexp.MustCompile(
	`^(.*?)/\.git(?:/(modules|worktrees)/(.+?))?(?://[^/:]*(?::\d)?[:/]|/(?:[0-9a-f]{7,64}|:\d:)/|/(?::\d|[^/:]+):)(.+)$`)

func subjectOf(root, uri string) subject {
	parsed, err := url.Parse(uri)
	if err != nil {
		// A plugin's URL comes as it was written, so a percent sign may stand for itself.
		scheme, rest, _ := strings.Cut(uri, "://")
		parsed = &url.URL{Scheme: scheme, Path: rest}
	}
	where := cmp.Or(parsed.Path, parsed.Opaque)
	switch match := gitObject.FindStringSubmatch(where); {
	case parsed.Scheme == "file" && where != "":
		return subject{name: path.Base(where), isFile: true, file: where, unknown: err != nil}
	case parsed.Scheme == "untitled" && parsed.Path == "", where == "" && parsed.Host == "":
		return subject{name: "untitled"}
	case match != nil:
		repository, file := match[1], match[4]
		switch match[2] {
		case "modules":
			repository = path.Join(repository, match[3])
		case "worktrees":
			repository = root
		}
		return subject{name: path.Base(file), file: path.Join(repository, file), virtual: file}
	case strings.Contains(where+"/", "/.git/"):
		return subject{name: path.Base(where), unknown: true} // a whole commit, or the index
	}
	// "::" parts an archive from its member. With no third slash, a relative path begins where the host would.
	where = strings.ReplaceAll(parsed.Host+where, "::", "/")
	return subject{name: path.Base(where), file: where, virtual: strings.TrimLeft(where, "/")}
}

// judgeVirtual tries every tail of a path, since any of its folders may be the top of a project.
func (r *reading) judgeVirtual(verdict *Verdict, virtual string, f Filter) {
	for rel := strings.ToLower(virtual); rel != ""; _, rel, _ = strings.Cut(rel, "/") {
		if r.folder(r.root).snekignore.Matches(rel) {
			verdict.add(reasonSnekignore, false)
		} else if f.exclude.match("", rel) {
			verdict.add(reasonExclude, false)
		}
	}
}
