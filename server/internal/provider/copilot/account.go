package copilot

import (
	"context"
	"errors"
)

// A command is one of the server's own, which it wants back unchanged.
type command struct {
	Command   string `json:"command"`
	Arguments []any  `json:"arguments"`
}

// SignIn signs the server at path in to GitHub, and returns the user's name. Unless
// it already is, it passes show a code and the page to enter it on, and waits for that.
func SignIn(ctx context.Context, path string, show func(code, page string)) (string, error) {
	s, err := start(ctx, path)
	if err != nil {
		return "", err
	}
	defer s.close()
	var state struct {
		Status, User, UserCode, VerificationURI string
		Command                                 command
	}
	if err := s.call(ctx, "signIn", object{}, &state); err != nil || state.UserCode == "" && state.User != "" {
		return state.User, err
	}
	if state.UserCode == "" {
		return "", errors.New("the Copilot server gave no code to sign in with: update it")
	}
	show(state.UserCode, state.VerificationURI)
	if err := s.call(ctx, "workspace/executeCommand", state.Command, &state); err != nil {
		return "", err
	}
	if state.Status != "OK" {
		return "", errors.New("signing in failed: check that the account has Copilot, and try again")
	}
	return state.User, nil
}

// SignOut makes the server at path forget its account.
func SignOut(ctx context.Context, path string) error {
	s, err := start(ctx, path)
	if err != nil {
		return err
	}
	defer s.close()
	return s.call(ctx, "signOut", object{}, nil)
}
