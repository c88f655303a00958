package main

import (
	"net/http"
	"strings"
	"time"

	"snek/server/e2e/mockmodel"
	"snek/server/internal/provider/zeta"
)

// A healthy model follows probeCue with probeAnswer.
const probeCue, probeAnswer = " = ", "model_answer"

// debris is in failed replies only, and must reach no suggestion.
var debris = []string{"<fim_middle>", "<|", "NO_EDITS", "<html>", "half_a_li", "scripted failure"}

// healthy answers with ghost text, or rewrites a region so that its first line differs.
func healthy(request mockmodel.Request) mockmodel.Reply {
	if region, isRewrite := regionOf(request); isRewrite {
		if first, rest, found := strings.Cut(region, "\n"); found && !strings.HasSuffix(first, "# seen") {
			region = first + "  # seen\n" + rest
		}
		return mockmodel.Reply{Text: region}
	}
	if request.Index%4 == 0 && !strings.HasSuffix(request.BeforeCursor(), probeCue) {
		return mockmodel.Reply{Chunks: []string{"first_", "step()\n", "    second_step(\"é😀\")"}, Gap: time.Millisecond}
	}
	return mockmodel.Reply{Text: probeAnswer + "(1)"}
}

func regionOf(request mockmodel.Request) (region string, found bool) {
	_, region, found = strings.Cut(request.Prompt(), zeta.RegionStart)
	region, _, _ = strings.Cut(region, zeta.RegionEnd)
	return strings.ReplaceAll(region, zeta.Cursor, ""), found
}

func always(reply mockmodel.Reply) mockmodel.Handler {
	return func(mockmodel.Request) mockmodel.Reply { return reply }
}

// failures are the ways in which a model fails.
var failures = []mockmodel.Handler{
	always(mockmodel.Reply{Status: http.StatusTooManyRequests, Header: map[string]string{"Retry-After": "1"}}),
	always(mockmodel.Reply{Status: http.StatusInternalServerError}),
	always(mockmodel.Reply{Status: http.StatusServiceUnavailable}),
	always(mockmodel.Reply{Raw: "<html>\x00\xff not JSON"}),
	always(mockmodel.Reply{}),
	always(mockmodel.Reply{Hang: true}),
	always(mockmodel.Reply{Text: "half_a_li", Cut: true}),
	always(mockmodel.Reply{Text: strings.Repeat("long ", 400)}),
	forRewrites(mockmodel.Reply{Text: "NO_EDITS"}, mockmodel.Reply{Text: "xs)<fim_middle>"}),
	forRewrites(mockmodel.Reply{Text: "a = 1\nb = 2\nhalf_a_li", Finish: "length"}, mockmodel.Reply{Text: "a, b)", Finish: "length"}),
	// Answers overtake each other.
	func(request mockmodel.Request) mockmodel.Reply {
		reply := healthy(request)
		reply.Delay = time.Duration(10+request.Index%2*490) * time.Millisecond
		return reply
	},
}

func forRewrites(rewrite, ghost mockmodel.Reply) mockmodel.Handler {
	return func(request mockmodel.Request) mockmodel.Reply {
		if _, isRewrite := regionOf(request); isRewrite {
			return rewrite
		}
		return ghost
	}
}
