package config

import (
	"fmt"
	"regexp"
	"strings"
)

// namesPrivacy matches JSON that holds privacy settings, wherever they were put.
var namesPrivacy = regexp.MustCompile(`(?i)"(privacy[\w.]*|exclude|local_?only)"\s*:`)

func isPrivacy(path string) bool { return strings.HasPrefix(path, "privacy") }

func (l *layer) report(format string, args ...any) {
	switch {
	case len(l.problems) < maxProblems:
		l.problems = append(l.problems, Problem{Source: l.source, Message: fmt.Sprintf(format, args...)})
	case len(l.problems) == maxProblems:
		l.problems = append(l.problems, Problem{Source: l.source, Message: "further problems are not listed"})
	}
}

// reportAbout is report for a problem that may be about privacy.
func (l *layer) reportAbout(privacy bool, format string, args ...any) {
	if privacy && l.unclear == "" {
		l.reportUnclear(fmt.Sprintf(format, args...))
	} else {
		l.report(format, args...)
	}
}

// reportUnclear reports the layer's first problem that may hide a privacy setting, however many others came before it.
func (l *layer) reportUnclear(message string) {
	if l.unclear == "" {
		l.unclear = l.source + ": " + message
		l.problems = append(l.problems, Problem{Source: l.source, Message: message + " (no model is asked until this is mended)"})
	}
}

// fail reports that nothing of the source could be read.
func (l *layer) fail(message string) {
	l.lostURL = true
	l.reportUnclear(message)
	l.problems[len(l.problems)-1].Broken = true
}
