package model

import (
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"snek/server/e2e/mockmodel"
	"snek/server/internal/config"
)

var manualCall = Call{Path: call.Path, Body: call.Body, Manual: true}

func TestOutageBacksOffAndRecovers(t *testing.T) {
	r := start(t, mockmodel.Reply{Status: 503})
	c := r.client(config.Model{})
	for range 300 {
		if _, err := ask(c); err == nil || !strings.Contains(err.Error(), "503") {
			t.Fatalf("got %v", err)
		}
		r.pass(100 * time.Millisecond)
	}
	// In 30 s: pauses of 0.25, 0.5, 1 and 2 s, then 4 s each.
	if n := r.mock.Counts().Requests; n != 11 {
		t.Errorf("%d requests", n)
	}
	r.answer(mockmodel.Reply{})
	r.pass(maxPause)
	for range 2 {
		if _, err := ask(c); err != nil {
			t.Fatal(err)
		}
	}
}

func TestManualCallEndsAPause(t *testing.T) {
	r := start(t, mockmodel.Reply{Status: 500})
	c := r.client(config.Model{})
	_, _ = ask(c)
	r.answer(mockmodel.Reply{})
	if _, err := ask(c); !errors.Is(err, ErrBackingOff) {
		t.Fatalf("got %v", err)
	}
	for _, next := range []Call{manualCall, call} {
		if _, err := c.Stream(t.Context(), next, always); err != nil {
			t.Fatal(err)
		}
	}
}

func TestRetryAfterHoldsEveryEditor(t *testing.T) {
	r := start(t, mockmodel.Reply{Status: 429, Header: map[string]string{"Retry-After": "30"}})
	_, _ = ask(r.client(config.Model{}))
	r.answer(mockmodel.Reply{})
	r.pass(29 * time.Second)
	other := r.client(config.Model{BaseURL: r.mock.URL + "/"})
	if _, err := other.Stream(t.Context(), manualCall, always); !errors.Is(err, ErrBackingOff) || r.mock.Counts().Requests != 1 {
		t.Fatalf("got %v, %+v", err, r.mock.Counts())
	}
	r.pass(time.Second)
	if _, err := ask(other); err != nil {
		t.Fatal(err)
	}
}

func TestWrongKeyHoldsOnlyItsEditor(t *testing.T) {
	r := start(t, mockmodel.Reply{Status: 401})
	wrong := r.client(config.Model{APIKey: "wrong"})
	_, _ = ask(wrong)
	r.answer(mockmodel.Reply{})
	if _, err := ask(r.client(config.Model{APIKey: testKey})); err != nil {
		t.Error(err)
	}
	if _, err := ask(wrong); !errors.Is(err, ErrBackingOff) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyARepeatedSuffixRefusalBacksOff(t *testing.T) {
	c := start(t, mockmodel.Reply{Status: 400, Text: "m does not support insert"}).client(config.Model{})
	for i, held := range []bool{false, false, true} {
		if _, err := ask(c); !errors.Is(err, ErrNoSuffix) || errors.Is(err, ErrBackingOff) != held {
			t.Errorf("call %d: got %v", i, err)
		}
	}
}

func TestRetryAfterForms(t *testing.T) {
	now := time.Unix(1e9, 0).UTC()
	for value, want := range map[string]time.Duration{
		"1.5": 1500 * time.Millisecond, "-1": 0, "NaN": 0, "soon": 0, "1e300": maxRetryAfter,
		now.Add(time.Minute).Format(http.TimeFormat): time.Minute,
	} {
		if got := retryAfter(http.Header{"Retry-After": {value}}, now); got != want {
			t.Errorf("%q: got %v", value, got)
		}
	}
	if got := retryAfter(http.Header{"Retry-After": {"9"}, "Retry-After-Ms": {"250"}}, now); got != 250*time.Millisecond {
		t.Errorf("got %v", got)
	}
}
