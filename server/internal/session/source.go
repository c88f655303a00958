package session

import (
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"snek/server/internal/jsonfile"
	"snek/server/internal/privacy"
)

const maxSourceBytes = 2 << 20

var (
	errMissing = errors.New("the file is missing")
	errOutside = errors.New("a file outside the workspace is not read until you run `snek trust` in this workspace")

	uriScheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*:`)
)

// A source is a pinned file at one moment.
type source struct {
	info fs.FileInfo
	// lines are masked, which takes the whole file: part of a key is not recognised.
	lines []string
}

// readSource returns known itself if the file looks unchanged. Known may be nil.
func readSource(path string, known *source) (*source, error) {
	info, err := os.Stat(path)
	if err == nil && known != nil && os.SameFile(info, known.info) && info.Size() == known.info.Size() && info.ModTime().Equal(known.info.ModTime()) {
		return known, nil
	}
	content, readErr := jsonfile.ReadText(path, maxSourceBytes)
	switch {
	case readErr != nil && !errors.Is(readErr, fs.ErrNotExist):
		return nil, readErr
	case readErr != nil || err != nil:
		return nil, errMissing
	}
	return &source{info: info, lines: splitLines(privacy.Mask(content))}, nil
}

func (s *source) code(at span) string { return strings.Join(at.of(s.lines), "\n") + "\n" }

// pathOf returns the absolute path that a stored uri names: a file: URI, an absolute path, or one relative to the workspace.
func (f Folder) pathOf(uri string) (string, error) {
	switch {
	case uri == "":
		return "", errors.New("it has no uri")
	case filepath.IsAbs(uri):
		return filepath.Clean(uri), nil
	case !uriScheme.MatchString(uri):
		unescaped, err := url.PathUnescape(uri)
		if err != nil {
			unescaped = uri
		}
		return firstPresent(filepath.Join(f.root, uri), filepath.Join(f.root, strings.ReplaceAll(unescaped, `\`, "/"))), nil
	}
	// By hand people leave "#", "?" and "%" unescaped, and a file's URI has no other use for them.
	scheme, rest, _ := strings.Cut(uri, ":")
	if after, hasHost := strings.CutPrefix(rest, "//"); hasHost {
		rest = strings.TrimPrefix(after, "localhost")
	}
	if !strings.EqualFold(scheme, "file") || !filepath.IsAbs(rest) {
		return "", errors.New("its uri must be file:///PATH, or a path relative to the workspace")
	}
	if unescaped, err := url.PathUnescape(rest); err == nil {
		rest = unescaped
	}
	return filepath.Clean(rest), nil
}

// firstPresent returns plain unless only the other spelling exists.
func firstPresent(plain, other string) string {
	if _, err := os.Lstat(plain); err != nil && other != plain {
		if _, err := os.Lstat(other); err == nil {
			return other
		}
	}
	return plain
}

func fileURI(path string) string { return (&url.URL{Scheme: "file", Path: path}).String() }

// nameOf returns a path relative to the workspace, or the absolute path of a file outside it.
func (f Folder) nameOf(path string) string {
	spelling := path
	if !within(f.root, spelling) {
		spelling = privacy.Resolve(path) // It may lead through a link to the workspace.
	}
	if rel, err := filepath.Rel(f.root, spelling); err == nil && filepath.IsLocal(rel) {
		return rel
	}
	return path
}

// sharedURI names a file in a way that holds in every clone, if it is in the workspace.
func (f Folder) sharedURI(path string) string {
	switch name := f.nameOf(path); {
	case filepath.IsAbs(name):
		return fileURI(path)
	case uriScheme.MatchString(name):
		return "./" + name
	default:
		return name
	}
}
