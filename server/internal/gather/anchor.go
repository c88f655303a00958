package gather

import "snek/server/internal/text"

// The Anchor moves once the cursor is anchorBytes away from it. An Anchor that no request has
// used is in no server's cache yet, so it is free to follow the cursor more closely.
const (
	anchorBytes       = 800
	unusedAnchorBytes = 120
	minAnchorBytes    = 16
)

// An Anchor is the text and cursor as they were when the user arrived in this part of a file. A source that
// searches from the Anchor instead of the cursor finds the same from key to key, which keeps a server's cache valid.
type Anchor struct {
	text.File
	Cursor int
	// others counts the other open files and latest is the text of the most recent one. A change in either moves the Anchor.
	others int
	latest text.Doc
}

func newAnchor(q *Query) Anchor {
	anchor := Anchor{File: q.File, Cursor: q.Cursor, others: len(q.Others)}
	if len(q.Others) > 0 {
		anchor.latest = q.Others[0].Doc
	}
	return anchor
}

// isValidAt reports whether the Anchor may stay where it is. A nil Anchor may not.
func (a *Anchor) isValidAt(now Anchor, used bool) bool {
	if a == nil || a.URI != now.URI || a.others != now.others || a.latest != now.latest {
		return false
	}
	// In a short file a little typing changes which context is relevant, so the Anchor moves sooner.
	reach := min(anchorBytes, max(a.Doc.Len()/2, minAnchorBytes))
	if !used {
		reach = min(reach, unusedAnchorBytes)
	}
	return distance(a.Cursor, now.Cursor) < reach && distance(a.Doc.Len(), now.Doc.Len()) < reach
}

func distance(a, b int) int { return max(a-b, b-a) }
