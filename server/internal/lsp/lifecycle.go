package lsp

import (
	"encoding/json"

	"github.com/sourcegraph/jsonrpc2"

	"snek/server/endpoint"
)

type initializeParams struct {
	ClientInfo struct {
		Name string `json:"name"`
	} `json:"clientInfo"`
	// Capabilities stays raw: one odd value among hundreds must not refuse the editor.
	Capabilities json.RawMessage `json:"capabilities"`
	Options      json.RawMessage `json:"initializationOptions"`
}

func hello(c *Connection, params endpoint.Hello) (any, error) {
	c.env = params.Env
	return nil, nil
}

func initialize(c *Connection, params initializeParams) (any, error) {
	if c.client != nil {
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidRequest, Message: "initialize was already sent"}
	}
	c.client = newClient(c, params)
	return map[string]any{
		"serverInfo":   map[string]string{"name": "snek", "version": c.workspace.Version},
		"capabilities": c.client.serverCapabilities(),
	}, nil
}

func shutdown(*Connection, json.RawMessage) (any, error) { return nil, nil }

// exit closes this connection. The daemon stays for the other editors.
func exit(c *Connection, _ json.RawMessage) (any, error) { return nil, c.rpc.Close() }

func cancelRequest(c *Connection, params struct {
	ID jsonrpc2.ID `json:"id"`
},
) (any, error) {
	c.requests.cancel(params.ID)
	return nil, nil
}
