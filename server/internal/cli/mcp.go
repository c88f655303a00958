package cli

import (
	"context"
	"encoding/json"
	"time"

	"github.com/spf13/cobra"

	"snek/server/endpoint"
	"snek/server/internal/agent"
	"snek/server/internal/agent/mcpserver"
)

// toolTimeout leaves room for the privacy gate, which may wait for git.
const toolTimeout = 30 * time.Second

func init() { register((*app).mcpCommand) }

func (a *app) mcpCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "mcp", Short: "Let a coding agent read terminals, edits and conventions, over MCP", Args: cobra.NoArgs}
	localModel := cmd.Flags().Bool("local-model", false, "say that the agent's model runs on this machine, so that privacy.local_only admits it")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if _, err := a.endpoint("."); err != nil {
			return err
		}
		a.workspaceDir = a.workspace(".")
		return mcpserver.Run(cmd.Context(), a.version, func(ctx context.Context, q agent.Question) (answer json.RawMessage, err error) {
			ctx, cancel := context.WithTimeout(ctx, toolTimeout)
			defer cancel()
			conn, err := a.connectOrStart(ctx)
			if err != nil {
				return nil, err
			}
			c := newClient(ctx, conn, nil)
			defer c.close()
			q.Env, q.LocalModel = endpoint.NewHello().Env, *localModel
			err = c.call(ctx, agent.Method, q, &answer)
			return answer, err
		})
	}
	return cmd
}
