package cli

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"snek/server/internal/session"
	"snek/server/internal/text"
)

func init() { register((*app).chatCommand) }

func (a *app) chatCommand() *cobra.Command {
	return group("chat", "Tell models your conventions", a.chatAddCommand(), a.chatListCommand(), a.chatRemoveCommand(), a.chatClearCommand())
}

type listedMessage struct {
	Number int `json:"number"`
	session.Message
	Problem string `json:"problem,omitempty"`
}

func (a *app) chatAddCommand() *cobra.Command {
	var role string
	cmd := &cobra.Command{
		Use: "add TEXT", Short: "Add a message that goes with every model request",
		Long: "Add a message that goes with every model request. A TEXT of - is read from standard input.\n" +
			"Put -- before a TEXT that begins with a dash.",
		Example: "  snek chat add 'Wrap errors with fmt.Errorf and %w.'\n  snek chat add --role system - < STYLE.md",
		Args:    cobra.MinimumNArgs(1), ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			added := listedMessage{Message: session.Message{Role: strings.ToLower(role), Content: strings.Join(args, " ")}}
			if added.Content == "-" && cmd.ArgsLenAtDash() != 0 {
				if added.Content, err = readMessage(cmd.InOrStdin()); err != nil {
					return err
				}
			}
			folder, err := a.sessionFolder(cmd.Context())
			if err != nil {
				return err
			}
			if added.Number, err = folder.AddMessage(cmd.Context(), added.Message); err != nil {
				return err
			}
			return a.print(cmd, added, func(out io.Writer) { fmt.Fprintln(out, "added message", added.Number) })
		},
	}
	roles := []cobra.Completion{session.RoleUser, session.RoleSystem, session.RoleAssistant}
	cmd.Flags().StringVar(&role, "role", session.RoleUser, "who speaks: "+strings.Join(roles, ", "))
	_ = cmd.RegisterFlagCompletionFunc("role", cobra.FixedCompletions(roles, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func readMessage(in io.Reader) (string, error) {
	raw, err := io.ReadAll(io.LimitReader(in, session.MaxMessageBytes+1))
	if err != nil {
		return "", err
	}
	if len(raw) > session.MaxMessageBytes {
		return "", fmt.Errorf("the message is over the limit of %d KiB", session.MaxMessageBytes>>10)
	}
	content, isText := text.Decode(raw)
	if !isText || strings.Contains(content, text.Opaque) {
		return "", errors.New("standard input is not text in UTF-8 or UTF-16")
	}
	return strings.TrimRight(content, "\n"), nil
}

func (a *app) messages() ([]listedMessage, error) {
	folder, err := a.folder()
	if err != nil {
		return nil, err
	}
	messages, err := folder.Messages()
	listed := make([]listedMessage, len(messages))
	for i, message := range messages {
		listed[i] = listedMessage{Number: i + 1, Message: message}
		if err := message.Check(); err != nil {
			listed[i].Problem = "left out: " + err.Error()
		}
	}
	return listed, err
}

func (a *app) chatListCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", Aliases: []string{"ls"}, Short: "List the session's messages", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			messages, err := a.messages()
			if err != nil {
				return err
			}
			return a.print(cmd, messages, func(out io.Writer) {
				if len(messages) == 0 {
					fmt.Fprintln(cmd.ErrOrStderr(), "no messages: add one with `snek chat add`")
				}
				for _, m := range messages {
					lines := strings.Split(strings.ReplaceAll(m.Content, "\t", "    "), "\n")
					if m.Problem != "" {
						lines = append(lines, "! "+m.Problem)
					}
					head := fmt.Sprintf("%3d  %-9s", m.Number, oneLine(m.Role))
					for _, line := range lines {
						fmt.Fprintf(out, "%-14s  %s\n", head, oneLine(line))
						head = ""
					}
				}
			})
		},
	}
}

func (a *app) chatRemoveCommand() *cobra.Command {
	return &cobra.Command{
		Use: "rm NUMBER...", Aliases: []string{"remove"}, Short: "Remove messages, by their numbers in the list", Args: cobra.MinimumNArgs(1),
		ValidArgsFunction: func(*cobra.Command, []string, string) (numbers []cobra.Completion, _ cobra.ShellCompDirective) {
			messages, _ := a.messages()
			for _, m := range messages {
				numbers = append(numbers, cobra.CompletionWithDesc(strconv.Itoa(m.Number), fmt.Sprintf("%.60s", oneLine(m.Content))))
			}
			return numbers, cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			folder, err := a.folder()
			if err != nil {
				return err
			}
			numbers := make([]int, len(args))
			for i, arg := range args {
				if numbers[i], err = strconv.Atoi(arg); err != nil {
					return fmt.Errorf("%q is not a message's number: see `snek chat list`", arg)
				}
			}
			removed, err := folder.RemoveMessages(cmd.Context(), numbers)
			if err != nil {
				return err
			}
			return a.printRemoved(cmd, removed, "message")
		},
	}
}

func (a *app) chatClearCommand() *cobra.Command {
	return &cobra.Command{
		Use: "clear", Short: "Remove all of the session's messages", Args: cobra.NoArgs, ValidArgsFunction: cobra.NoFileCompletions,
		RunE: func(cmd *cobra.Command, _ []string) error {
			folder, err := a.folder()
			if err != nil {
				return err
			}
			removed, err := folder.ClearMessages(cmd.Context())
			if err != nil {
				return err
			}
			return a.printRemoved(cmd, removed, "message")
		},
	}
}

func (a *app) printRemoved(cmd *cobra.Command, removed int, noun string) error {
	return a.print(cmd, map[string]int{"removed": removed}, func(out io.Writer) { fmt.Fprintln(out, "removed", counted(removed, noun)) })
}
