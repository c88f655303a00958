package prompt

import "snek/server/internal/predict"

// Escape breaks up the control tokens in text that is already masked. Unescape reverses it.
func Escape(s string) string { return escape(s) }

// Head returns the whole runes in the first n bytes of s.
func Head(s string, n int) string { return head(s, max(n, 0)) }

// Tail is Head from the other end.
func Tail(s string, n int) string { return tail(s, n) }

// Snippets renders as much of the conventions and snippets as takes at most room bytes.
func Snippets(context predict.Context, room int, render func(predict.Snippet) string) string {
	parts, _ := fitContext(context, room, Layout{Snippet: render})
	return parts.Context
}
