package mockmodel

import (
	"cmp"
	"encoding/json"
	"io"
	"net/http"
	"strconv"
	"strings"
	"time"
)

// A Reply is the script for one answer. The zero Reply is an empty, finished text.
type Reply struct {
	// Text is sent as one event, together with the finish reason.
	Text string
	// Chunks replaces Text with one event each; the finish reason follows on its own.
	Chunks []string
	// Finish is the finish reason; the default is "stop".
	Finish string
	// Tool, in a chat, makes the text the arguments of a call to this tool.
	Tool string

	// Delay runs from the request's arrival to the first byte, and Gap between events.
	Delay, Gap time.Duration
	// Linger is the wait between the finish reason and the end of the body.
	Linger time.Duration
	// Release, when set, holds back each event after the first until it yields a value or is closed.
	Release <-chan struct{}

	// Status defaults to 200. Any other comes with Text as its error message.
	Status int
	Header map[string]string
	// Raw replaces the whole body, for garbage and for other wire shapes.
	Raw string

	// Hang sends any text without a finish reason, then waits until the client leaves.
	Hang bool
	// Cut sends any text without a finish reason, then drops the connection.
	Cut bool
}

type object = map[string]any

func encode(value object) string {
	raw, _ := json.Marshal(value) // only strings and numbers reach here
	return string(raw)
}

// An exchange plays one Reply.
type exchange struct {
	w             http.ResponseWriter
	req           Request
	reply         Reply
	gone, closing <-chan struct{}
}

// play reports whether the body ended in good order.
func (x exchange) play() bool {
	reply := x.reply
	if !x.sleep(reply.Delay - time.Since(x.req.At)) {
		return false
	}
	status := cmp.Or(reply.Status, http.StatusOK)
	streamed := x.req.Body["stream"] == true && status == http.StatusOK
	header := x.w.Header()
	header.Set("Content-Type", "application/json")
	if streamed {
		header.Set("Content-Type", "text/event-stream")
	}
	for name, value := range reply.Header {
		header.Set(name, value)
	}
	x.w.WriteHeader(status)

	finish := cmp.Or(reply.Finish, "stop")
	switch {
	case reply.Raw != "":
		x.send(reply.Raw)
	case status != http.StatusOK:
		x.send(encode(object{"error": object{"message": cmp.Or(reply.Text, "scripted failure")}}))
	case streamed:
		if !x.stream(finish) {
			return false
		}
	case !reply.Hang && !reply.Cut:
		x.send(x.choice("message", reply.Text+strings.Join(reply.Chunks, ""), finish))
	}
	if reply.Hang {
		return x.await(nil)
	}
	return !reply.Cut
}

func (x exchange) stream(finish string) bool {
	reply := x.reply
	chunks, last := reply.Chunks, reply.Text
	broken := reply.Hang || reply.Cut
	if broken && len(chunks) == 0 && last != "" {
		chunks = []string{last}
	}
	for i, chunk := range chunks {
		if i > 0 && !x.pause() {
			return false
		}
		x.send("data: " + x.choice("delta", chunk, nil) + "\n\n")
	}
	if broken {
		return true
	}
	if len(chunks) > 0 {
		if last = ""; !x.pause() {
			return false
		}
	}
	x.send("data: " + x.choice("delta", last, finish) + "\n\n")
	x.sleep(reply.Linger) // the reply is already whole, so a client that leaves now has not cancelled it
	_, _ = io.WriteString(x.w, "data: [DONE]\n\n")
	return true
}

func (x exchange) choice(chatField, text string, finish any) string {
	choice := object{"index": 0, "finish_reason": finish}
	switch {
	case x.req.isChat() && x.reply.Tool != "":
		call := object{"index": 0, "type": "function", "function": object{"name": x.reply.Tool, "arguments": text}}
		choice[chatField] = object{"role": "assistant", "tool_calls": []object{call}}
	case x.req.isChat():
		choice[chatField] = object{"role": "assistant", "content": text}
	default:
		choice["text"] = text
	}
	return encode(object{"id": "reply-" + strconv.Itoa(x.req.Index), "model": x.req.Field("model"), "choices": []object{choice}})
}

// send ignores errors: a client that has left is noticed at the next wait.
func (x exchange) send(s string) {
	_, _ = io.WriteString(x.w, s)
	_ = http.NewResponseController(x.w).Flush()
}

func (x exchange) pause() bool {
	return x.sleep(x.reply.Gap) && (x.reply.Release == nil || x.await(x.reply.Release))
}

func (x exchange) sleep(d time.Duration) bool {
	if d <= 0 {
		return true
	}
	elapsed := make(chan struct{})
	defer time.AfterFunc(d, func() { close(elapsed) }).Stop()
	return x.await(elapsed)
}

// await reports whether ready came before the client left or the server closed.
func (x exchange) await(ready <-chan struct{}) bool {
	select {
	case <-ready:
		return true
	case <-x.gone:
	case <-x.closing:
	}
	return false
}
