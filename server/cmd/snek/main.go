// Command snek is the daemon and its command line.
package main

import (
	"os"

	"snek/server/internal/cli"
)

// version is set by the linker.
var version = "dev"

func main() { os.Exit(cli.Main(version)) }
