package privacy

import (
	"context"
	"path/filepath"
	"strings"
	"sync/atomic"

	"snek/server/internal/config"
)

// Rules are one editor's exclusions at one moment: its settings, with the gate's
// rule files. They judge documents, and are safe for concurrent use.
type Rules struct {
	gate    *Gate
	reading *reading
	filter  Filter
	// unclear says which settings could not be understood.
	unclear string
	revoked atomic.Bool
}

// Rules returns the rules that hold now for an editor with these settings.
func (g *Gate) Rules(settings config.Privacy) *Rules {
	return &Rules{gate: g, reading: g.current.Load(), filter: NewFilter(settings.Exclude, settings.Allow), unclear: settings.Unclear}
}

// Revoke ends the rules, when the editor has newer ones.
func (r *Rules) Revoke() { r.revoked.Store(true) }

// Current reports whether the rules still hold: they are not revoked, and the gate has not been reloaded.
func (r *Rules) Current() bool { return !r.revoked.Load() && r.gate.current.Load() == r.reading }

// Judged reports whether a verdict is the one that these rules gave the document at uri.
func (r *Rules) Judged(uri string, verdict Verdict) bool {
	return verdict.rules == r && verdict.uri == uri
}

// Clears reports whether a verdict lets a model have the document at uri.
func (r *Rules) Clears(uri string, verdict Verdict) bool {
	return r.Judged(uri, verdict) && verdict.Excluded == ""
}

// Excludes is Gate.Excludes for this editor.
func (r *Rules) Excludes(relPath string) bool { return r.gate.Excludes(relPath, r.filter) }

// Check is Gate.Check for this editor.
func (r *Rules) Check(ctx context.Context, absPath string) Verdict {
	return r.gate.Check(ctx, absPath, r.filter)
}

// Screen applies to a document all rules but git's, and so runs no program. Its verdict clears nothing.
func (r *Rules) Screen(uri string) Verdict {
	s := subjectOf(r.reading.root, uri)
	var ofFile Verdict
	if s.file != "" {
		ofFile, _ = r.reading.judgeNames(s.file, r.filter)
	}
	verdict := r.ofDocument(r.reading, s, ofFile)
	verdict.add(reasonUnchecked, true)
	return verdict
}

// Judge gives documents their verdicts, from the disk and git as they are now, and adds
// each rule file that it depends on to the gate's Sources. It may take as long as git does.
func (r *Rules) Judge(ctx context.Context, uris []string) []Verdict {
	ctx, cancel := context.WithTimeout(ctx, gitTimeout)
	defer cancel()
	fresh := newReading(r.reading.root, r.reading.sources)
	fresh.sources.addGit(ctx, fresh.root)
	subjects := make([]subject, len(uris))
	var files []string
	for i, uri := range uris {
		s := subjectOf(fresh.root, uri)
		if subjects[i] = s; s.file != "" {
			files = append(files, s.file)
		}
		if filepath.IsAbs(s.file) {
			fresh.follow(ctx, filepath.Dir(Resolve(s.file)))
		}
	}
	ofFiles, verdicts := fresh.check(ctx, files, r.filter), make([]Verdict, len(uris))
	for i, s := range subjects {
		var ofFile Verdict
		if s.file != "" {
			ofFile, ofFiles = ofFiles[0], ofFiles[1:]
		}
		verdicts[i] = r.ofDocument(fresh, s, ofFile)
		verdicts[i].rules, verdicts[i].uri = r, uris[i]
	}
	return verdicts
}

// follow adds to the sources the places where a new rule file would bear on a folder's files.
// It leaves out /tmp and its like, where other programs would keep waking the daemon.
func (r *reading) follow(ctx context.Context, dir string) {
	for above := range foldersOf(dir + "/") {
		if isWithin(r.root, above) || !isTemporaryFolder(above) {
			r.sources.add(filepath.Join(above, snekignoreName))
			if above != r.root { // The workspace's own settings come with each editor's Filter.
				r.sources.add(filepath.Join(above, settingsName))
			}
		}
	}
	r.sources.addGit(ctx, dir)
}

// ofDocument extends the verdict on a file to a document that is, or stands for, that file.
func (r *Rules) ofDocument(from *reading, s subject, verdict Verdict) Verdict {
	if !s.isFile {
		verdict.Path, verdict.Outside = s.name, true
		from.judgeVirtual(&verdict, s.virtual, r.filter)
	}
	verdict.add(r.unclear, true)
	verdict.add(from.folder(from.root).unreadable, true)
	if s.unknown {
		verdict.add(reasonNoFile, true)
	}
	if filepath.IsAbs(s.file) && isTemporary(from.root, Resolve(s.file)) && !r.allows(from, s.file) {
		verdict.add(reasonTemporary, true)
	}
	return verdict
}

func (r *Rules) allows(from *reading, absPath string) bool {
	return r.filter.allow.match(from.folded(locate(from.root, absPath))) ||
		r.filter.allow.match("", strings.ToLower(strings.TrimLeft(absPath, "/")))
}
