package terminal

import (
	"context"
	"fmt"
	"slices"

	"snek/server/internal/privacy"
)

const (
	maxTargets      = 20
	maxMessageRunes = 300
)

// examine finds a failed command's targets, and takes out of its text what must not reach a model.
func (failed run) examine(ctx context.Context, root string, excluder Excluder) Failure {
	output := newPassage(failed.command, failed.cwd, failed.output, root)
	excluded := judge(ctx, excluder, output)
	failure := Failure{ID: failed.id, Command: privacy.Mask(failed.command), Cwd: failed.cwd, ExitCode: failed.exitCode}
	var lines []string
	failure.Output, lines = output.redact(excluded)
	for _, ref := range output.refs {
		path, inside := within(root, ref.Path)
		isKnown := slices.ContainsFunc(failure.Targets, func(t Target) bool { return t.Path == path && t.Line == ref.Line })
		if inside && !excluded[ref.Path] && !isKnown && len(failure.Targets) < maxTargets {
			failure.Targets = append(failure.Targets, Target{path, ref.Line, ref.Column, fmt.Sprintf("%.*s", maxMessageRunes, ref.Message(lines))})
		}
	}
	return failure
}
