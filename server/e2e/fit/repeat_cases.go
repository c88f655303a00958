package main

import (
	"os"
	"regexp"
	"strings"

	"snek/server/internal/eval/replay"
	"snek/server/internal/index"
	"snek/server/internal/predict"
	"snek/server/internal/predict/repeat"
	"snek/server/internal/text"
)

// In the predictor's test cases, «old¦new» is an edit that the user makes, and ‹N old¦new› one that is to be offered.
var userMark, offerMark = regexp.MustCompile(`«([^¦]*)¦([^»]*)»`), regexp.MustCompile(`‹\d+ ([^¦]*)¦([^›]*)›`)

// replayCases returns the options after the user's edits in each case of one file, and after each edit that follows.
func replayCases() (requests [][]repeat.Option, err error) {
	for _, name := range []string{"edits", "quiet", "renames"} {
		content, err := os.ReadFile("server/internal/predict/repeat/testdata/" + name + ".txt")
		if err != nil {
			return nil, err
		}
		for _, script := range strings.Split("\n"+string(content), "\n=== ")[1:] {
			if sections := strings.Split(script, "\n>>> "); len(sections) == 2 {
				path, marked, _ := strings.Cut(sections[1], "\n")
				requests = append(requests, replayCase(path, marked)...)
			}
		}
	}
	return requests, nil
}

func replayCase(path, marked string) [][]repeat.Option {
	before := offerMark.ReplaceAllString(userMark.ReplaceAllString(marked, "$1"), "$1")
	marked = userMark.ReplaceAllString(marked, "$2")
	edited, final := offerMark.ReplaceAllString(marked, "$1"), offerMark.ReplaceAllString(marked, "$2")
	req := predict.Request{File: text.File{URI: "file:///" + path, Path: path, Doc: text.New(before)}}
	for left := replay.LineChanges(before, edited); len(left) > 0; {
		left = makeChange(&req, left, 0)
	}
	return finishFile(repeat.New(index.New(index.Options{}), "/", nil), &req, replay.LineChanges(edited, final))
}
