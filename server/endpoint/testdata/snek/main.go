// This stands in for `snek daemon --workspace-dir ROOT`. It notes each start in
// ROOT/starts, answers the ping, echoes what follows, and leaves when ROOT goes.
// The text of ROOT/fail makes it fail at once.
package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"syscall"
	"time"

	"snek/server/endpoint"
)

func check(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func main() {
	root := os.Args[3]
	starts, err := os.OpenFile(root+"/starts", os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	check(err)
	check(json.NewEncoder(starts).Encode(map[string]any{"PID": os.Getpid(), "Group": syscall.Getpgrp(), "Env": os.Environ()}))
	if reason, err := os.ReadFile(root + "/fail"); err == nil {
		check(fmt.Errorf("%s", reason))
	}
	self, err := os.Executable()
	check(err)
	e, err := endpoint.For(root, self)
	check(err)
	listener, err := e.Listen()
	check(err)
	go func() {
		for range time.Tick(20 * time.Millisecond) {
			_, err := os.Stat(root)
			check(err)
		}
	}()
	for {
		conn, err := listener.Accept()
		check(err)
		go echo(conn)
	}
}

func echo(conn net.Conn) {
	defer conn.Close()
	in := bufio.NewReader(conn)
	if _, err := in.ReadString('}'); err != nil {
		return
	}
	fmt.Fprint(conn, "Content-Length: 2\r\n\r\n{}")
	_, _ = io.Copy(conn, in)
	fmt.Fprint(conn, "goodbye")
}
