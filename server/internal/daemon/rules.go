package daemon

import (
	"context"
	"encoding/json"
	"slices"
	"strings"

	"snek/server/internal/config"
	"snek/server/internal/privacy"
	"snek/server/internal/session"
)

// An origin is what an editor's exclusions depend on.
type origin struct{ home, configHome, options string }

// rules are what the workspace's own files and the user's say: settings, trust,
// exclusions and the session. The workspace's lock guards them.
type rules struct {
	gate     *privacy.Gate
	sessions *session.Store

	folder session.Folder
	files  session.SettingsFiles
	// origins holds every editor's so far, since all of them read the index and the pins.
	origins []origin
	privacy []config.Privacy
}

// A change says what a reading of the rules found to differ.
type change struct{ any, exclusions bool }

func (r *rules) admit(env map[string]string, options json.RawMessage) {
	if o := (origin{env["HOME"], env["XDG_CONFIG_HOME"], string(options)}); !slices.Contains(r.origins, o) {
		r.origins = append(r.origins, o)
	}
}

// read takes in the disk as it is now. ruleFileChanged reports a change to a file that the gate may not yet depend on.
func (r *rules) read(ctx context.Context, ruleFileChanged bool) (found change) {
	before := r.folder
	r.folder = session.Open(before.Root())
	outdated, distinct := ruleFileChanged || r.gate.Outdated(), r.readPrivacy()
	if outdated {
		r.gate.Reload()
	}
	found.exclusions = outdated || !slices.EqualFunc(distinct, r.privacy, samePatterns)
	found.any = r.files.Changed() || outdated || r.folder != before
	r.privacy = distinct

	filters := make([]privacy.Filter, len(distinct))
	for i, p := range distinct {
		filters[i] = privacy.NewFilter(p.Exclude, p.Allow)
	}
	found.any = r.sessions.Load(ctx, r.folder, filters) || found.any
	return found
}

func (r *rules) readPrivacy() (distinct []config.Privacy) {
	for _, o := range r.origins {
		settings, _ := r.files.Load(r.folder, map[string]string{"HOME": o.home, "XDG_CONFIG_HOME": o.configHome}, json.RawMessage(o.options))
		if !slices.ContainsFunc(distinct, func(p config.Privacy) bool { return samePatterns(p, settings.Privacy) }) {
			distinct = append(distinct, settings.Privacy)
		}
	}
	return distinct
}

func samePatterns(a, b config.Privacy) bool {
	return slices.Equal(a.Exclude, b.Exclude) && slices.Equal(a.Allow, b.Allow)
}

// strictFilters returns each editor's exclusions with none lifted, for what is collected unasked.
func (r *rules) strictFilters() []privacy.Filter {
	filters := make([]privacy.Filter, len(r.privacy))
	for i, p := range r.privacy {
		filters[i] = privacy.NewFilter(p.Exclude, nil)
	}
	return filters
}

// watched returns the files whose change calls for another reading.
func (r *rules) watched() []string {
	return slices.Concat(r.sessions.Files(), r.files.Files(r.folder), r.gate.Sources())
}

func (r *rules) sessionProblems() (problems []config.Problem) {
	for _, problem := range r.sessions.Snapshot().Problems {
		source, message, _ := strings.Cut(problem, ": ")
		problems = append(problems, config.Problem{Source: source, Message: message})
	}
	return problems
}
