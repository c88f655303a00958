package index

import (
	"cmp"
	"slices"
)

const (
	// segmentBytes trades the time of a search, which visits every segment, against that of a rebuild.
	segmentBytes = 4 << 20
	// maxSmallSegments is how many segments that hold a few saved files may pile up.
	maxSmallSegments = 4
)

// without returns the snapshot less the files that drop picks.
func (s *Snapshot) without(drop func(path string) bool) *Snapshot {
	next := &Snapshot{}
	for _, seg := range s.segments {
		dead := slices.Clone(seg.dead)
		for i, path := range seg.paths {
			dead[i] = dead[i] || drop(path)
		}
		if slices.Contains(dead, false) {
			next.segments = append(next.segments, segment{seg.table, dead})
		}
	}
	return next
}

// withoutPaths is without for a few files. It does not visit the others.
func (s *Snapshot) withoutPaths(paths []string) *Snapshot {
	next := &Snapshot{}
	for _, seg := range s.segments {
		isShared := true
		for _, path := range paths {
			if i, found := slices.BinarySearch(seg.paths, path); found && !seg.dead[i] {
				if isShared {
					seg.dead, isShared = slices.Clone(seg.dead), false
				}
				seg.dead[i] = true
			}
		}
		if isShared || slices.Contains(seg.dead, false) {
			next.segments = append(next.segments, seg)
		}
	}
	return next
}

// with returns the snapshot with files added, or replaced. See newTable for pause.
func (s *Snapshot) with(sources []source, pause func()) *Snapshot {
	added := newSegment(sources, pause)
	added.outline(pause)
	next := s.withoutPaths(added.paths)
	next.segments = append(next.segments, added)
	return next
}

// untidy returns files that are worth moving into a new segment, or none: those
// of a segment with much dead text, or of the smallest ones when there are too many.
func (s *Snapshot) untidy() []source {
	var small []segment
	for _, seg := range s.segments {
		if seg.liveBytes() < len(seg.text)*3/4 {
			return seg.sources()
		}
		if len(seg.text) < segmentBytes/2 {
			small = append(small, seg)
		}
	}
	if len(small) <= maxSmallSegments {
		return nil
	}
	slices.SortFunc(small, func(a, b segment) int { return cmp.Compare(len(a.text), len(b.text)) })
	return append(small[0].sources(), small[1].sources()...)
}

func (seg segment) sources() (live []source) {
	for i, path := range seg.paths {
		if !seg.dead[i] {
			live = append(live, source{path, seg.file(i)})
		}
	}
	return live
}

func (seg segment) liveBytes() (size int) {
	for i := range seg.paths {
		if !seg.dead[i] {
			size += len(seg.file(i)) + 1
		}
	}
	return size
}
