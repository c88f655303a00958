package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os/exec"
	"strings"
	"time"

	"github.com/coder/websocket"

	"snek/server/e2e/sandbox"
)

const subscribers = 20

// secondsWithSubscribers times a terminal while WebSocket clients get a snapshot for each of its commands. One never reads.
func secondsWithSubscribers(ctx context.Context, box *sandbox.Sandbox, terminal *exec.Cmd, commands int) (float64, error) {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	server := box.Command(box.Program(sandbox.Snek), "term", "serve")
	stdout, err := server.StdoutPipe()
	if err := errors.Join(err, server.Start()); err != nil {
		return 0, err
	}
	defer func() { _, _ = server.Process.Kill(), server.Wait() }()
	url, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		return 0, err
	}
	results := make(chan error, subscribers)
	for i := range subscribers {
		conn, err := subscribeAt(ctx, strings.TrimSpace(url))
		if err != nil {
			return 0, err
		}
		defer func() { _ = conn.CloseNow() }()
		if i > 0 {
			go func() { results <- discardFrames(ctx, conn, commands) }()
		}
	}
	seconds, err := secondsFor(terminal)
	for range subscribers - 1 {
		err = errors.Join(err, <-results)
	}
	return seconds, err
}

// subscribeAt returns once the subscription is in force, which the answer to a later request shows.
func subscribeAt(ctx context.Context, url string) (*websocket.Conn, error) {
	conn, _, err := websocket.Dial(ctx, url, nil) //nolint:bodyclose // The library closes it.
	if err != nil {
		return nil, err
	}
	conn.SetReadLimit(-1)
	return conn, errors.Join(
		conn.Write(ctx, websocket.MessageText, []byte(`{"type":"subscribe","events":["snapshot"]}`)),
		conn.Write(ctx, websocket.MessageText, []byte(`{"type":"snapshot_request"}`)),
		discardFrames(ctx, conn, 1),
	)
}

func discardFrames(ctx context.Context, conn *websocket.Conn, count int) error {
	for range count {
		_, frame, err := conn.Reader(ctx)
		if err == nil {
			_, err = io.Copy(io.Discard, frame)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
