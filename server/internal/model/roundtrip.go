package model

import (
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"net/http"
	"time"

	"github.com/andybalholm/brotli"
)

// roundTrip makes one HTTP request, and turns a status that is no success into a failure. It follows no redirect.
func (c *Client) roundTrip(ctx context.Context, out outgoing) (*http.Response, error) {
	req, err := c.httpRequest(ctx, out)
	if err != nil {
		return nil, err
	}
	transport, err := c.server.transport()
	if err != nil {
		return nil, c.misfit("cannot be checked against model.ca_file: %v", err)
	}
	res, err := transport.RoundTrip(req)
	if isA[*tls.CertificateVerificationError](err) {
		c.server.disconnect() // The user may be about to mend the file.
	}
	if err != nil || res.StatusCode < http.StatusMultipleChoices {
		return res, err
	}
	// The status is the answer, so a body that stalls is not worth the whole deadline.
	defer time.AfterFunc(drainTime, func() { _ = res.Body.Close() }).Stop()
	detail, _ := io.ReadAll(io.LimitReader(res.Body, maxDrain))
	_ = res.Body.Close()
	f := c.refused(res.StatusCode, string(detail))
	f.status, f.retryAfter = res.StatusCode, retryAfter(res.Header, c.pool.now())
	if complaint := complaintIn(string(detail)); f.isBadRequest() && out.adapts != nil && out.adapts(complaint) {
		f.kind = errParameter
	} else if field := c.namedExtra(complaint); f.isBadRequest() && field != "" {
		f.message = c.misfit("refused the field %q (%d): check model.extra_body", field, f.status).message
	}
	return nil, f
}

func (c *Client) httpRequest(ctx context.Context, out outgoing) (*http.Request, error) {
	header, body := http.Header{"User-Agent": {"snek"}, "Accept": {"application/json, text/event-stream"}}, out.body
	if body != nil {
		header.Set("Content-Type", "application/json")
	}
	if body != nil && out.brotli {
		header.Set("Content-Encoding", "br")
		body = compress(body)
	}
	if c.authorization != "" {
		header.Set("Authorization", c.authorization)
	}
	// This unsent header lets net/http resend when the server has just closed an idle connection.
	header["Idempotency-Key"] = nil
	req, err := http.NewRequestWithContext(ctx, out.method, c.base.JoinPath(out.path).String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	req.Header, req.URL.RawQuery = header, c.query
	return req, nil
}

func compress(body []byte) []byte {
	var packed bytes.Buffer
	writer := brotli.NewWriterLevel(&packed, brotli.BestSpeed)
	_, _ = writer.Write(body) // writing to memory cannot fail
	_ = writer.Close()
	return packed.Bytes()
}
