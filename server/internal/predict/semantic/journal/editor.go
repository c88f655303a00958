package journal

import "snek/server/internal/langserver"

// An Editor is what the predictors that use language servers share: the way to the servers, and what has happened so far.
type Editor struct {
	Servers    langserver.Client
	Background *langserver.Background
	*Journal
	Diagnostics Diagnostics
}
