package text

import "strings"

// maxLeaf bounds the bytes that one edit copies.
const maxLeaf = 1024

// A node is an immutable, height-balanced rope. The nil node is empty.
type node struct {
	left, right *node
	leaf        string
	size        int
	newlines    int
	height      int // 0 for a leaf
}

func build(s string) *node {
	switch {
	case s == "":
		return nil
	case len(s) <= maxLeaf:
		return &node{leaf: s, size: len(s), newlines: strings.Count(s, "\n")}
	}
	return branch(build(s[:len(s)/2]), build(s[len(s)/2:]))
}

func branch(left, right *node) *node {
	return &node{
		left: left, right: right,
		size:     left.size + right.size,
		newlines: left.newlines + right.newlines,
		height:   max(left.height, right.height) + 1,
	}
}

// join concatenates two ropes of any heights.
func join(left, right *node) *node {
	switch {
	case left == nil:
		return right
	case right == nil:
		return left
	case left.height == 0 && right.height == 0 && left.size+right.size <= maxLeaf:
		return build(left.leaf + right.leaf)
	case left.height > right.height+1:
		return balanced(left.left, join(left.right, right))
	case right.height > left.height+1:
		return balanced(join(left, right.left), right.right)
	}
	return branch(left, right)
}

// balanced joins two ropes whose heights differ by at most two.
func balanced(left, right *node) *node {
	switch {
	case left.height > right.height+1:
		if inner := left.right; inner.height > left.left.height {
			return branch(branch(left.left, inner.left), branch(inner.right, right))
		}
		return branch(left.left, branch(left.right, right))
	case right.height > left.height+1:
		if inner := right.left; inner.height > right.right.height {
			return branch(branch(left, inner.left), branch(inner.right, right.right))
		}
		return branch(branch(left, right.left), right.right)
	}
	return branch(left, right)
}

func (n *node) replace(start, end int, s string) *node {
	switch {
	case n == nil:
		return build(s)
	case n.height == 0:
		return build(n.leaf[:start] + s + n.leaf[end:])
	case start == 0 && end == n.size:
		return build(s)
	}
	middle := n.left.size
	switch {
	case end <= middle:
		return join(n.left.replace(start, end, s), n.right)
	case start >= middle:
		return join(n.left, n.right.replace(start-middle, end-middle, s))
	}
	return join(n.left.replace(start, middle, s), n.right.replace(0, end-middle, ""))
}

// walk yields the pieces of a non-empty range in order, and reports whether to go on.
func (n *node) walk(start, end int, yield func(string) bool) bool {
	if n.height == 0 {
		return yield(n.leaf[start:end])
	}
	middle := n.left.size
	if start < middle && !n.left.walk(start, min(end, middle), yield) {
		return false
	}
	return end <= middle || n.right.walk(max(start-middle, 0), end-middle, yield)
}

// newlinesBefore counts the newlines in the first offset bytes.
func (n *node) newlinesBefore(offset int) int {
	count := 0
	for n.height > 0 {
		if offset <= n.left.size {
			n = n.left
			continue
		}
		count += n.left.newlines
		offset -= n.left.size
		n = n.right
	}
	return count + strings.Count(n.leaf[:offset], "\n")
}

// afterNewline returns the offset just past the nth newline, counting from 1.
func (n *node) afterNewline(nth int) int {
	offset := 0
	for n.height > 0 {
		if nth <= n.left.newlines {
			n = n.left
			continue
		}
		nth -= n.left.newlines
		offset += n.left.size
		n = n.right
	}
	at := 0
	for range nth {
		at += strings.IndexByte(n.leaf[at:], '\n') + 1
	}
	return offset + at
}
