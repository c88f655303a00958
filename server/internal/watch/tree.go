package watch

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// A role says why a path is followed. Each needs the events of those before it.
type role uint8

const (
	ancestor     role = iota // above something wanted
	fileParent               // directly above a wanted file
	wantedFile               // reported itself
	wantedFolder             // reported with its entries
)

// An interest is what the system is asked to tell of a path. Each includes those before it.
type interest uint8

const (
	inItself   interest = iota // it is moved or removed
	inEntries                  // entries come and go
	inContents                 // it or an entry is written
)

// A burst is the system's events of a short time.
type burst struct {
	// paths holds true for a path that may now be another file or none, and false for one that was only written.
	paths map[string]bool
	lost  bool
}

// A node is a path that is watched by the system, polled, or missing.
type node struct {
	path     string
	role     role
	parent   *node // nil for the root
	children map[*node]bool
	state
}

// state is what is known of the file that has a node's path now.
type state struct {
	// stamp is zero while the path is missing.
	stamp stamp
	// cost is the node's share of the budget, and 0 unless the system watches it.
	cost     int
	interest interest
	// denied is set when the path cannot be read, so that polling would show nothing either.
	denied bool
	// entries is the last listing of a wanted folder that is polled.
	entries map[string]stamp
}

func (s *state) exists() bool { return s.stamp != stamp{} }

// A tree keeps the wanted paths and all their ancestors under the best kind of watch available.
// A node's parent tells when the node is made, replaced or removed.
type tree struct {
	native *notifier // nil when the system has none to give
	bursts chan burst
	budget int // what is left for native watches
	report func(path string)
	nodes  map[string]*node
	// unsettled holds the nodes that were attached, or lost a child, since the last settle.
	unsettled []*node
	poller
}

func newTree(ctx context.Context, budget int, report func(path string)) *tree {
	t := &tree{bursts: make(chan burst), budget: budget, report: report, nodes: map[string]*node{}}
	t.polled = map[*node]bool{}
	var err error
	if t.native, err = newNotifier(ctx, t.bursts); err != nil {
		t.budget = 0
	}
	return t
}

func (t *tree) close() {
	if t.native != nil {
		t.native.close()
	}
}

func (t *tree) add(path string, r role) *node {
	n := t.nodes[path]
	if n == nil {
		n = &node{path: path, children: map[*node]bool{}}
		t.nodes[path] = n
	} else if r <= n.role {
		return n
	}
	n.role = r
	if dir := filepath.Dir(path); dir != path {
		above := ancestor
		if r == wantedFile {
			above = fileParent
		}
		n.parent = t.add(dir, above)
		n.parent.children[n] = true
	}
	t.detach(n)
	t.attach(n)
	for child := range n.children { // The new watch has missed what happened since the old one ended.
		t.check(child)
		t.schedule(child)
	}
	return n
}

func (t *tree) remove(path string) {
	n := t.nodes[path]
	if n == nil {
		return
	}
	n.role, n.entries = min(n.role, fileParent), nil
	for ; n != nil && n.role < wantedFile && len(n.children) == 0; n = n.parent {
		t.detach(n)
		delete(t.nodes, n.path)
		if n.parent != nil {
			delete(n.parent.children, n)
			t.unsettled = append(t.unsettled, n.parent)
		}
	}
}

// attach starts to follow whatever has the node's path.
func (t *tree) attach(n *node) {
	defer t.schedule(n)
	t.unsettled = append(t.unsettled, n)
	if n.stamp = stampOf(os.Stat(n.path)); !n.exists() {
		return
	}
	isDir := n.stamp.mode.IsDir()
	if cost := nativeCost(n.path, n.role, isDir); cost > 0 && cost <= t.budget {
		switch {
		case n.role == wantedFolder || !isDir:
			n.interest = inContents
		case n.role >= fileParent:
			n.interest = inEntries
		}
		err := t.native.add(n.path, n.interest)
		if err == nil {
			n.cost, t.budget = cost, t.budget-cost
			return
		}
		n.denied = errors.Is(err, fs.ErrPermission)
	}
	if n.role == wantedFolder {
		n.entries = list(n.path)
	}
}

// settle widens the watches of those ancestors that must tell of a child. The others are left deaf to their
// entries, since they may be as busy as /tmp. Call it after each change to the tree.
func (t *tree) settle() {
	for len(t.unsettled) > 0 {
		changed := t.unsettled[0]
		t.unsettled = t.unsettled[1:]
		for _, n := range []*node{changed, changed.parent} {
			if n == nil || n.parent == nil || n.parent.cost == 0 || n.parent.interest >= inEntries || t.nodes[n.path] != n || n.tellsOfItself() {
				continue
			}
			n.parent.interest = inEntries
			_ = t.native.add(n.parent.path, inEntries) // It fails if the folder has gone, which its own parent tells.
			t.check(n)
		}
	}
}

// tellsOfItself reports whether a node's own watch is enough. The system does not tell of the removal of a
// folder that some process is in, but only an empty folder can be removed.
func (n *node) tellsOfItself() bool {
	if info, err := os.Lstat(n.path); err != nil || !info.IsDir() || n.cost == 0 {
		return false
	}
	for child := range n.children {
		if child.exists() {
			return true
		}
	}
	return false
}

func (t *tree) detach(n *node) {
	if n.cost > 0 {
		t.native.remove(n.path)
		t.budget += n.cost
	}
	n.state = state{}
	delete(t.polled, n)
}

// renew follows whatever now has the node's path, and reports all that is wanted from there down.
func (t *tree) renew(n *node) {
	existed := n.exists()
	t.detach(n)
	if t.attach(n); !existed && !n.exists() {
		return
	}
	if n.role >= wantedFile {
		t.report(n.path)
	}
	if n.role == wantedFolder {
		for _, name := range readNames(n.path) {
			t.report(filepath.Join(n.path, name))
		}
	}
	for child := range n.children {
		t.renew(child)
	}
}

// take reports the system's events, and updates the watches after them.
func (t *tree) take(b burst) {
	if root := t.nodes["/"]; b.lost && root != nil {
		// A folder that was made again may have its old inode, so nothing else tells that its watch has ended.
		t.renew(root)
	}
	for path, replaced := range b.paths {
		n, parent := t.nodes[path], t.nodes[filepath.Dir(path)]
		if n != nil && n.role >= wantedFile || parent != nil && parent.role == wantedFolder {
			if replaced || n == nil || !n.stamp.mode.IsDir() {
				t.report(path)
			}
		}
		switch {
		case n != nil && replaced:
			t.renew(n)
		case n != nil && n.stamp.mode.IsDir(): // Its mode may have changed.
			t.check(n)
		case descriptorPerFile && replaced && parent != nil && parent.cost > 0:
			parent.cost++
			if t.budget--; t.budget < 0 {
				t.renew(parent)
			}
		}
	}
}

// check renews a node that is not as it was, and reports whether it did.
func (t *tree) check(n *node) bool {
	changed := stampOf(os.Stat(n.path)) != n.stamp
	if changed {
		t.renew(n)
	}
	return changed
}
