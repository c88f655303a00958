package config

import (
	"slices"
	"strconv"
)

// dropRaisedBudgets removes what would let snek spend more than the user's own settings do.
func (l *layer) dropRaisedBudgets(own *Settings) {
	l.values = slices.DeleteFunc(l.values, func(a assignment) bool {
		value, isNumber := a.value.(int)
		if !isNumber || !a.field.raisesBudget(int(a.field.in(own).Int()), value) {
			return false
		}
		l.report("%s %s, as it raises a budget", a.field.path, trustAdvice)
		return true
	})
}

// raisesBudget reports whether changing a number from old to value lets snek spend more.
func (f field) raisesBudget(old, value int) bool {
	if value == old {
		return false
	}
	if bound, err := strconv.Atoi(f.tag.Get("auto")); err == nil {
		switch auto, _ := strconv.Atoi(f.tag.Get("min")); auto {
		case value:
			return true
		case old:
			old = bound
		}
	}
	if f.tag.Get("trust") == "to lower" {
		return value < old
	}
	return value > old
}
