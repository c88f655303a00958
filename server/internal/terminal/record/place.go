package record

import (
	"os"
	"strings"
)

const (
	maxMoves = 100
	// maxURL bounds the folder that every command repeats.
	maxURL = 1024
)

// A Place is where a shell is.
type Place struct{ Cwd, Hostname, Username string }

// IsRemote reports whether a host name is another machine's. It only compares names, and looks nothing up.
func IsRemote(hostname string) bool {
	own, _ := os.Hostname()
	own, hostname = strings.ToLower(own), strings.ToLower(hostname)
	short := func(name string) string { return strings.Split(name, ".")[0] }
	return hostname != "" && hostname != "localhost" && hostname != own && hostname != short(own) && short(hostname) != own
}

// move takes the URL of OSC 7. Shells leave all sorts of characters unescaped in it, so it is cut by hand.
func (r *Recorder) move(location string) {
	scheme, rest, _ := strings.Cut(location, "://")
	host, path, hasPath := strings.Cut(rest, "/")
	if !hasPath || scheme != "file" && scheme != "kitty-shell-cwd" {
		return
	}
	if scheme == "file" {
		path = unescape(path)
	}
	next := Place{Cwd: "/" + path, Hostname: host}
	if user, name, hasUser := strings.Cut(host, "@"); hasUser {
		next.Hostname, next.Username = name, unescape(user)
	} else if home := r.options.Place; home.Username != "" && !IsRemote(host) {
		next.Username = home.Username
	}
	if len(host)+len(path) > maxURL {
		next = Place{}
	}
	if next != r.place && next.Cwd != "" {
		r.moves = append(last(r.moves, maxMoves-1), CwdChange{
			OldCwd: orNull(r.place.Cwd), NewCwd: next.Cwd, Hostname: orNull(next.Hostname), Username: orNull(next.Username), Timestamp: r.now(),
		})
	}
	r.place = next
}
