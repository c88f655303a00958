package harness

import (
	"testing"
	"time"
)

const (
	// patience is long, for a loaded machine. Only a failing test waits it out.
	patience = 30 * time.Second
	poll     = 10 * time.Millisecond
)

// Eventually waits until a condition holds. What completes the sentence "never happened: ...".
func Eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	if !await(holds) {
		t.Fatalf("never happened: %s", what)
	}
}

// Becomes waits until get returns want.
func Becomes[T comparable](t testing.TB, what string, want T, get func() T) {
	t.Helper()
	var got T
	if !await(func() bool { got = get(); return got == want }) {
		t.Fatalf("%s: got %#v, want %#v", what, got, want)
	}
}

func await(holds func() bool) bool {
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(poll) {
		if time.Now().After(deadline) {
			return false
		}
	}
	return true
}

// Check fails the test on an error.
func Check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
