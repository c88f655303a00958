package config

import "strings"

// nearest returns the setting that a mistyped or misplaced key most likely means.
func nearest(path string) field {
	var best field
	var bestCost float64
	for i, f := range fields {
		cost := 3*unlikeness(lastName(path), lastName(f.path)) + unlikeness(path, f.path)
		if i == 0 || cost < bestCost {
			best, bestCost = f, cost
		}
	}
	return best
}

func lastName(path string) string { return path[strings.LastIndexByte(path, '.')+1:] }

// unlikeness is 0 for equal strings, and 1 for those that share no letter in order.
func unlikeness(a, b string) float64 {
	shared := make([]int, len(b)+1)
	for i := range len(a) {
		diagonal := 0
		for j := range len(b) {
			next := max(shared[j], shared[j+1])
			if a[i] == b[j] {
				next = diagonal + 1
			}
			diagonal, shared[j+1] = shared[j+1], next
		}
	}
	return 1 - 2*float64(shared[len(b)])/float64(len(a)+len(b))
}

// nearestMember returns the setting most likely meant by a plain value given for a whole block.
func nearestMember(block field) field {
	var best field
	for _, f := range fields {
		name, inside := strings.CutPrefix(f.path, block.path+".")
		if inside && (best.path == "" || strings.HasPrefix(name, block.path)) {
			best = f
		}
	}
	return best
}
