// Package endpoint finds, starts and reaches the one daemon of a workspace and
// build. The shim imports it, so its own imports stay small.
package endpoint

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// An Endpoint is where one daemon lives.
type Endpoint struct {
	// Root is the workspace, absolute and free of symbolic links.
	Root   string
	Socket string
	// Log is shared by every build that serves Root.
	Log string
	// binary is empty for an endpoint that Running found.
	binary string
}

const (
	workspaceDigits = 20
	buildDigits     = 12
	socketSuffix    = ".sock"
	socketNameLen   = workspaceDigits + len("-") + buildDigits + len(socketSuffix)
)

// For returns the endpoint at which daemonBinary serves root, and makes its socket's folder.
func For(root, daemonBinary string) (Endpoint, error) {
	root = resolve(root)
	if info, err := os.Stat(root); err != nil {
		return Endpoint{}, fmt.Errorf("cannot open the workspace: %w", err)
	} else if !info.IsDir() {
		return Endpoint{}, fmt.Errorf("the workspace %s is not a folder", root)
	}
	daemonBinary = resolve(daemonBinary)
	build, err := buildID(daemonBinary)
	if err != nil {
		return Endpoint{}, fmt.Errorf("cannot read the snek program: %w", err)
	}
	dir, err := socketDir()
	if err != nil {
		return Endpoint{}, err
	}
	socket := filepath.Join(dir, workspaceID(root)+"-"+build+socketSuffix)
	return Endpoint{Root: root, Socket: socket, Log: logPath(root), binary: daemonBinary}, nil
}

// Running returns the endpoints of every build that is serving root now. They can be dialled, but not started.
func Running(root string) ([]Endpoint, error) {
	root = resolve(root)
	var running []Endpoint
	for _, dir := range socketDirs() {
		if checkPrivate(dir) != nil {
			continue
		}
		entries, err := os.ReadDir(dir)
		if err != nil {
			return nil, err
		}
		prefix := workspaceID(root)
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), prefix) || !strings.HasSuffix(entry.Name(), socketSuffix) {
				continue
			}
			e := Endpoint{Root: root, Socket: filepath.Join(dir, entry.Name()), Log: logPath(root)}
			conn, err := e.Dial()
			if errors.Is(err, ErrNotRunning) {
				continue
			}
			if err == nil {
				_ = conn.Close()
			}
			running = append(running, e)
		}
	}
	return running, nil
}

// beside names one of the files that go with the socket.
func (e Endpoint) beside(suffix string) string {
	return strings.TrimSuffix(e.Socket, socketSuffix) + suffix
}

func workspaceID(root string) string {
	sum := sha256.Sum256([]byte(root))
	return hex.EncodeToString(sum[:])[:workspaceDigits]
}

// buildID hashes a program's size and its head, where Go's linker puts a hash
// of the whole. A copy, or a rebuild that changed nothing, is the same build.
func buildID(binary string) (string, error) {
	file, err := os.Open(binary)
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	head, err := io.ReadAll(io.LimitReader(file, 32<<10))
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(fmt.Append(head, info.Size()))
	return hex.EncodeToString(sum[:])[:buildDigits], nil
}

func logPath(root string) string {
	name := strings.TrimLeft(filepath.Base(root), "./")
	return filepath.Join(StateDir(), "logs", fmt.Sprintf("%.32s-%.12s.log", name, workspaceID(root)))
}
