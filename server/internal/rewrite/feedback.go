package rewrite

import (
	"context"

	"snek/server/internal/model"
)

// ClientVersion is what services that ask are told: the version of how snek uses them, not of the build.
const ClientVersion = "1.0.0"

// Tell posts feedback in the background, and forgets a failure. A nil client, which
// stands for a user who has not opted in, sends nothing.
func Tell(client *model.Client, path string, body any) {
	if client != nil {
		// The client's own deadline and back-off bound this, and closing its pool ends it.
		go func() { _, _ = client.Fetch(context.Background(), model.Request{Path: path, Body: body}) }()
	}
}
