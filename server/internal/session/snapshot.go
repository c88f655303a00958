// Package session keeps a workspace's .snek folder: its sessions, with their
// conventions and pinned code. A Store follows the folder for the daemon, and a
// Folder changes it for the command line.
package session

// DefaultMaxTokens caps the reply when a session sets no limit of its own.
const DefaultMaxTokens = 1600

// The roles of a Message.
const (
	RoleSystem    = "system"
	RoleUser      = "user"
	RoleAssistant = "assistant"
)

// A Snapshot is the active session at one moment. Nothing in it may be changed.
// Only the code of its pins is masked.
type Snapshot struct {
	// ID is empty while the workspace has no session on disk.
	ID, Name string
	// Version rises with each change to the session's files.
	Version int
	// MaxTokens caps the reply. It is always positive.
	MaxTokens int
	Messages  []Message
	// Pins have passed the privacy gate.
	Pins []Pin
	// Problems say what was left out and why. They hold no code.
	Problems []string
}

// A Message is a convention, or a turn of an example conversation.
type Message struct {
	Role    string `json:"role"`
	Content string `json:"content"`
}

// A Pin is a range of lines that goes with every request.
type Pin struct {
	// URI is the file's absolute file: URI.
	URI string
	// Path is slash-separated and relative to the workspace, or the base name of a file outside it.
	Path                  string
	Language, Description string
	// StartLine and EndLine are where the code is now. They count from 0, and the end is exclusive.
	StartLine, EndLine int
	// Code is the lines as they are on disk, with LF line ends.
	Code string
}
