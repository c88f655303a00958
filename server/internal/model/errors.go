package model

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"slices"
	"strings"
	"syscall"
	"time"
)

var (
	// ErrMissingKey means that a hosted endpoint has no key. Nothing was sent.
	ErrMissingKey = errors.New("the model needs an API key: set SNEK_API_KEY")
	// ErrBackingOff comes wrapped together with the last failure. Nothing was sent.
	ErrBackingOff = errors.New("waiting to retry")
	// ErrNoSuffix means that the server refuses Body.Suffix. The first one starts no back-off.
	ErrNoSuffix = errors.New("the server takes no suffix field")
	// ErrOverflow means that the prompt does not fit the server's context.
	ErrOverflow = errors.New("the prompt is too long")
	// ErrUnsupported means that the server knows the request, but cannot serve it with its model.
	ErrUnsupported = errors.New("the server does not support the request")

	errClosed     = errors.New("the connections to model servers are closed")
	errGarbage    = errors.New("not a model's reply")
	errUnfinished = errors.New("no finish reason")
	errTooLong    = errors.New("reply too long")
)

// A failure's message is all our own words: a server's may quote the prompt or the key.
type failure struct {
	message string
	kind    error
	// shared is set when every client of the server would fail alike.
	shared     bool
	retryAfter time.Duration
	// status is the HTTP status of a refusal, or 0.
	status int
}

func (f *failure) Error() string { return f.message }
func (f *failure) Unwrap() error { return f.kind }

// isBadRequest reports whether the server refused the body for a reason that is not known.
func (f *failure) isBadRequest() bool {
	return f.kind == nil && (f.status == http.StatusBadRequest || f.status == http.StatusUnprocessableEntity)
}

func (f *failure) of(kind error) *failure {
	f.kind = kind
	return f
}

// editSettings turns the names of the main model's settings into those of the next-edit model's.
var editSettings = strings.NewReplacer("SNEK_", "SNEK_EDIT_", " model.", " edit.model.")

// advise words a message for the block of settings that this client came from.
func (c *Client) advise(message string) string {
	if c.forEdits {
		return editSettings.Replace(message)
	}
	return message
}

// outage describes a fault of the server, and misfit one of this client's settings.
func (c *Client) outage(format string, args ...any) *failure {
	f := c.misfit(format, args...)
	f.shared = true
	return f
}

func (c *Client) misfit(format string, args ...any) *failure {
	return &failure{message: c.Endpoint() + " " + c.advise(fmt.Sprintf(format, args...))}
}

func (c *Client) timedOut() *failure {
	return c.misfit("took over %v: check the server, or raise model.timeout_ms", c.timeout)
}

// explain names the cause of a failure to connect or to read.
func (c *Client) explain(err error) *failure {
	if f, ok := errors.AsType[*failure](err); ok {
		return f
	}
	switch {
	case errors.Is(err, syscall.ECONNREFUSED) && c.Local() && slices.Contains([]string{"8012", "8080", "9931"}, c.base.Port()):
		return c.outage("refused the connection: start the server, or check SNEK_API_BASE_URL; " +
			"llama.cpp listens on 8012 with a --fim preset, and otherwise on 9931 or 8080")
	case errors.Is(err, syscall.ECONNREFUSED):
		return c.outage("refused the connection: start the server, or check SNEK_API_BASE_URL")
	case isA[*net.DNSError](err):
		return c.outage("has an unknown host: check the network and SNEK_API_BASE_URL")
	case isA[*tls.CertificateVerificationError](err):
		return c.outage("has an untrusted certificate: check it, or name its authority in model.ca_file")
	case isA[tls.RecordHeaderError](err):
		return c.outage("does not speak HTTPS: use http:// in SNEK_API_BASE_URL")
	case errors.Is(err, errGarbage):
		return c.misfit("did not answer like a model server: check SNEK_API_BASE_URL")
	case errors.Is(err, errTooLong), isA[*http.MaxBytesError](err):
		return c.misfit("sent an oversized reply: lower model.max_tokens")
	case errors.Is(err, errUnfinished), errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF),
		errors.Is(err, syscall.ECONNRESET), errors.Is(err, syscall.EPIPE):
		return c.outage("broke off its reply: check the server's log")
	}
	return c.outage("cannot be reached: check the network and SNEK_API_BASE_URL")
}

func isA[E error](err error) bool {
	var target E
	return errors.As(err, &target)
}

// refused explains an error status, or with 200 an error inside a reply.
// The server's detail only chooses among our messages.
func (c *Client) refused(status int, detail string) *failure {
	detail = strings.ToLower(detail)
	says := func(phrases ...string) bool {
		return slices.ContainsFunc(phrases, func(phrase string) bool { return strings.Contains(detail, phrase) })
	}
	switch {
	case status == http.StatusUnauthorized && c.authorization == "":
		return c.misfit("needs a key (401): set SNEK_API_KEY")
	case status == http.StatusUnauthorized && c.base.Host == "api.mistral.ai":
		return c.misfit("refused the key (401): check SNEK_API_KEY; a key for Codestral alone needs SNEK_API_BASE_URL=https://codestral.mistral.ai/v1")
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return c.misfit("refused the key (%d): check SNEK_API_KEY", status)
	case status == http.StatusPaymentRequired, says("insufficient_quota"):
		return c.outage("wants payment (%d): check the account's credit", status)
	case status == http.StatusTooManyRequests:
		return c.outage("limits the request rate (429): wait, or raise completion.debounce_ms")
	case status/100 == 3:
		return c.misfit("redirects (%d): set SNEK_API_BASE_URL to the final address", status)
	case status == http.StatusNotFound && says("model"):
		return c.misfit("has no such model (404): check SNEK_MODEL")
	case status == http.StatusNotFound, status == http.StatusMethodNotAllowed:
		return c.misfit("has no such API (%d): check SNEK_API_BASE_URL, with its /v1, and SNEK_PROVIDER", status)
	case status == http.StatusRequestEntityTooLarge, says("context_size", "context size", "context_length", "context length"):
		return c.misfit("finds the prompt too long (%d): lower model.context_tokens", status).of(ErrOverflow)
	case says("suffix is not", "'suffix' is not", ": suffix", `"param":"suffix"`, `"suffix"]`, "support suffix", "support insert"):
		return c.misfit("takes no suffix field (%d): set model.format to the model's family", status).of(ErrNoSuffix)
	case status == http.StatusNotImplemented:
		return c.misfit("does not support this request (501): check SNEK_PROVIDER").of(ErrUnsupported)
	case says("loading model"):
		return c.outage("is still loading its model (%d): wait a moment", status)
	case status == http.StatusOK:
		return c.outage("reported an error in its reply: check the server's log")
	case status >= http.StatusInternalServerError, status == http.StatusRequestTimeout, status == http.StatusConflict:
		return c.outage("failed (%d): check the server's log", status)
	}
	return c.misfit("refused the request (%d): check SNEK_MODEL and SNEK_PROVIDER", status)
}
