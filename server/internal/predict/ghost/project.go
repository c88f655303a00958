package ghost

import (
	"cmp"
	"hash/maphash"
	"slices"

	"snek/server/internal/index"
	"snek/server/internal/predict/ghost/ngram"
	"snek/server/internal/syntax"
	"snek/server/internal/text"
)

const (
	// projectBytes is how much of the project is counted for one family of languages, and maxCountedBytes how much of one file.
	projectBytes    = 2 << 20
	maxCountedBytes = 256 << 10
	// Counts are made again when one byte in staleRatio has changed, so that a save in a large project costs little
	// on average. An edit counts as its file's change in size, and as leastChange at least.
	staleRatio  = 200
	leastChange = 256
)

type projectCounts struct {
	model *ngram.Model
	// files are those that model counts, by path. The map is replaced and never changed.
	files map[string]fingerprint
	// seen is the last snapshot that files were checked against. counted and folder are what the last job started from.
	seen, counted *index.Snapshot
	folder        string
	// partial is set when the family has more text than is counted, so that the files near folder were chosen.
	partial, busy bool
}

type fingerprint struct {
	size int
	hash uint64
}

// project returns a family's latest counts, and starts to renew them if the index has changed. It is called with the lock held.
func (b *Background) project(family string, ix *index.Index, folder string) *ngram.Model {
	p, snapshot := b.projects[family], ix.Snapshot()
	if p == nil {
		p = &projectCounts{}
		b.projects[family] = p
	}
	if p.seen != snapshot {
		// A file that left the index may have been excluded, so nothing of it is offered while the rest is counted again.
		for path := range p.files {
			if _, ok := snapshot.Text(path); !ok {
				p.model, p.files, p.counted = nil, nil, nil
				break
			}
		}
		p.seen = snapshot
	}
	if !p.busy && !ix.Status().Building && (p.counted != snapshot || p.partial && p.folder != folder) {
		p.counted, p.folder, p.busy = snapshot, folder, true
		old := p.files
		b.jobs.Go(func() { b.countProject(p, family, snapshot, folder, old, ix.Pause) })
	}
	return p.model
}

func (b *Background) countProject(p *projectCounts, family string, snapshot *index.Snapshot, folder string, old map[string]fingerprint, pause func()) {
	b.countingProject.Lock()
	defer b.countingProject.Unlock()
	paths, partial := nearestFiles(snapshot, family, folder)
	texts, files, size, changed := make([]string, len(paths)), map[string]fingerprint{}, 0, 0
	for i, path := range paths {
		whole, _ := snapshot.Text(path)
		texts[i] = whole[:min(len(whole), maxCountedBytes)]
		now, before := fingerprint{len(texts[i]), maphash.String(b.seed, texts[i])}, old[path]
		if files[path], size = now, size+now.size; now != before {
			changed += max(now.size-before.size, before.size-now.size, leastChange)
		}
	}
	stale, counter := changed*staleRatio > size, ngram.Counter{Pause: pause}
	for i := 0; stale && i < len(paths) && b.ctx.Err() == nil; i++ {
		counter.Add(syntax.ByPath(paths[i]), texts[i], 0)
	}
	model := counter.Model()

	b.mu.Lock()
	defer b.mu.Unlock()
	if p.partial, p.busy = partial, false; stale {
		p.model, p.files, p.seen = model, files, nil
	}
}

// nearestFiles returns a family's files that are nearest to a folder, up to projectBytes, and whether that leaves any out.
func nearestFiles(snapshot *index.Snapshot, family, folder string) (paths []string, partial bool) {
	sizes := map[string]int{}
	for path, content := range snapshot.Files() {
		if syntax.ByPath(path).Family == family {
			paths, sizes[path] = append(paths, path), min(len(content), maxCountedBytes)
		}
	}
	folder += "/"
	slices.SortFunc(paths, func(a, b string) int {
		return cmp.Or(cmp.Compare(text.CommonPrefix(b, folder), text.CommonPrefix(a, folder)), cmp.Compare(a, b))
	})
	room := projectBytes
	for i, path := range paths {
		if room -= sizes[path]; room < 0 {
			return paths[:i], true
		}
	}
	return paths, false
}
