package main

import (
	"context"
	"crypto/sha256"
	"encoding/gob"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"time"

	"snek/server/internal/config"
	"snek/server/internal/decode"
	"snek/server/internal/model"
	"snek/server/internal/provider/llamacpp"
)

// A recording is a decode.Server that keeps a llama-server's answers on disk, so that a later fit asks only what is new.
type recording struct {
	server  decode.Server
	pool    *model.Pool
	answers map[[sha256.Size]byte][]decode.Token
	file    *os.File
	encoder *gob.Encoder
	// requests counts those that reached the server.
	requests int
}

type recordedAnswer struct {
	Query  [sha256.Size]byte
	Tokens []decode.Token
}

// openRecording reads what earlier runs kept of the server's model. Each run adds a file.
func openRecording(ctx context.Context, url, cache string) (*recording, error) {
	r := &recording{pool: model.NewPool(), answers: map[[sha256.Size]byte][]decode.Token{}}
	client, err := r.pool.Client(config.Model{BaseURL: url, TimeoutMS: int(time.Hour.Milliseconds())}, model.Defaults{})
	if err != nil {
		return nil, err
	}
	props, err := client.Fetch(ctx, model.Request{Path: "/props"})
	if err != nil {
		return nil, err
	}
	prefix := path.Base(props.Get("model_path").Str) + "-"
	earlier, _ := filepath.Glob(filepath.Join(cache, prefix+"*"))
	for _, name := range earlier {
		file, err := os.Open(name)
		if err != nil {
			return nil, err
		}
		// A run that was interrupted leaves half an answer at the end.
		for decoder, answer := gob.NewDecoder(file), (recordedAnswer{}); decoder.Decode(&answer) == nil; answer = (recordedAnswer{}) {
			r.answers[answer.Query] = answer.Tokens
		}
		_ = file.Close()
	}
	if r.file, err = os.CreateTemp(cache, prefix); err != nil {
		return nil, err
	}
	r.server, r.encoder = &llamacpp.TokenServer{Client: client}, gob.NewEncoder(r.file)
	return r, nil
}

// NextTokens implements decode.Server. It gives no timings, so that the prompts do not depend on the machine.
func (r *recording) NextTokens(ctx context.Context, query decode.Query) (decode.Reply, error) {
	key := sha256.Sum256(fmt.Append(nil, query.Count, query.IDs, query.Text))
	tokens, known := r.answers[key]
	if !known {
		reply, err := r.server.NextTokens(ctx, query)
		if err != nil {
			return reply, err
		}
		tokens, r.answers[key], r.requests = reply.Tokens, reply.Tokens, r.requests+1
		if err := r.encoder.Encode(recordedAnswer{key, tokens}); err != nil {
			return reply, err
		}
	}
	return decode.Reply{Tokens: tokens, Cached: -1}, nil
}

func (r *recording) Close() {
	r.pool.Close()
	_ = r.file.Close() // Each write has been checked.
}
